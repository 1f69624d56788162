package scenario

import (
	"fmt"
	"slices"

	"github.com/approachsim/approachsim/internal/catalog"
	"github.com/approachsim/approachsim/internal/csvtable"
	"github.com/approachsim/approachsim/internal/textio"
)

// workload totals the size of an experiment, point by point.
type workload struct {
	seriesCount, runCount, checkpointCount, numberCount, cellCount, dataCellCount int
	datasets                                                                      []*catalog.Dataset
}

// addPoint adds a point with the given number of strategies, and refuses it if the total is past a limit.
func (w *workload) addPoint(s *Scenario, strategyCount int) error {
	numbersPerCheckpoint, noun := s.countRecordedNumbers()
	runCount := strategyCount * s.About.Replications
	w.seriesCount += strategyCount
	w.runCount += runCount
	w.checkpointCount += runCount * (len(s.checkpoints) + 1)
	w.numberCount += runCount * len(s.checkpoints) * numbersPerCheckpoint
	w.cellCount += s.countCells()
	if data := s.setup.Data; data != nil && !slices.Contains(w.datasets, data) {
		w.datasets = append(w.datasets, data)
		w.dataCellCount += data.NumberCount
	}
	sizes := textio.FormatCount(w.runCount, "run") + " × " + textio.FormatCount(len(s.checkpoints), "checkpoint")
	switch {
	case w.seriesCount > maxSeries:
		return fmt.Errorf("strategies × combinations are past the limit of %d for a sweep", maxSeries)
	case w.runCount > maxRuns:
		return fmt.Errorf("%d runs or more are past the limit of %d; ask for fewer replications, strategies or varied values", w.runCount, maxRuns)
	case w.checkpointCount > maxTotalCheckpoints:
		return s.sizeKey.Errorf("%s are past the limit of %d checkpoints in all, with one more for each run", sizes, maxTotalCheckpoints)
	case w.numberCount > maxRecordedNumbers:
		return s.sizeKey.Errorf("%s × %d %s are past the limit of %d recorded figures", sizes, numbersPerCheckpoint, noun, maxRecordedNumbers)
	case w.cellCount > maxSweepCells:
		return fmt.Errorf("the games of the sweep are past the limit of %d numbers in all", maxSweepCells)
	case w.dataCellCount > csvtable.MaxDataValues:
		return fmt.Errorf("the data of the sweep are past the limit of %d numbers in all", csvtable.MaxDataValues)
	}
	return nil
}

// countRecordedNumbers returns the size of a checkpoint, and a description of what it counts.
func (s *Scenario) countRecordedNumbers() (int, string) {
	if s.Multi != nil {
		return s.Multi.CountJointActions(), "joint actions"
	}
	return s.Game.Agent.Size + s.Game.Opponent.Size + s.Game.Dim, "actions and coordinates"
}

// countCells counts the numbers that the game stores.
func (s *Scenario) countCells() int {
	switch {
	case s.Multi != nil:
		return s.Multi.CountJointActions() * len(s.Multi.Actions)
	case s.Game.IsLoadBalancing():
		return s.Game.Dim
	}
	return s.Game.Agent.Size * s.Game.Opponent.Size * s.Game.Dim
}
