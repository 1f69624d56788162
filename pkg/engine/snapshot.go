package engine

import (
	"slices"

	"github.com/approachsim/approachsim/pkg/game"
)

// measureFunc measures a copy of a match's running sums. It may be called on any
// goroutine, while the match continues.
type measureFunc func(withBenchmark bool) (Checkpoint, error)

// snapshot is the state of an unfinished match. It replaces the match's result
// when the match does not stop within Batch.StopTimeout.
type snapshot struct {
	run *Run
	// measure gives the round after the run's last checkpoint; nil if there is none.
	measure measureFunc
}

// measureLastRound stores the run with one more checkpoint: first without the
// benchmark, which can be slow or fail, and then with it.
func (s snapshot) measureLastRound(store func(*Run)) {
	// The earlier checkpoints must survive a panic, which no caller could recover here.
	defer func() { _ = recover() }()
	if s.measure == nil {
		return
	}
	for _, withBenchmark := range []bool{false, true} {
		if checkpoint, err := s.measure(withBenchmark); err == nil {
			run := *s.run
			run.Checkpoints = append(slices.Clip(run.Checkpoints), checkpoint)
			store(&run)
		}
	}
}

func (d *twoPlayerRun) copyState(round int) measureFunc {
	state := *d
	state.totals, state.round.Mix = d.totals.CloneForMean(), slices.Clone(d.round.Mix)
	if d.lifted != nil {
		state.lifted = &liftedSums{expected: d.lifted.expected.CloneForMean(), actual: d.lifted.actual.CloneForMean()}
	}
	report := d.getAgentReport(round)
	return func(withBenchmark bool) (Checkpoint, error) {
		measured, agent := state, storedReporter{report: report}
		if !withBenchmark {
			measured.problem, agent.report.RegretBound = state.problem.WithoutBenchmark(), nil
		}
		measured.agent = agent
		return measured.measureRound(round)
	}
}

// storedReporter replaces the agent in a copy of a twoPlayerRun, which is never played.
type storedReporter struct {
	game.Player
	report game.Report
}

// GetReport copies the fields that measureRound modifies.
func (s storedReporter) GetReport(int) game.Report {
	report := s.report
	report.TargetAverage = slices.Clone(report.TargetAverage)
	if report.SteeringNorm != nil {
		report.SteeringNorm = new(*report.SteeringNorm)
	}
	return report
}

func (e *groupRun) copyState(round int) measureFunc {
	state := &groupRun{
		Group: e.Group, mixed: e.mixed, constantSum: e.constantSum,
		products: &productSum{Sum: e.products.CloneForMean()}, jointActionCounts: slices.Clone(e.jointActionCounts),
	}
	for k, mix := range e.mixes {
		state.mixes = append(state.mixes, slices.Clone(mix))
		state.players = append(state.players, groupPlayer{weightedMixSum: e.players[k].weightedMixSum.CloneForMean()})
	}
	return func(bool) (Checkpoint, error) {
		state.evaluator = state.Game.NewUtilityEvaluator()
		return state.measureRound(round)
	}
}
