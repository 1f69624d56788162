package scenario

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"sort"

	"github.com/approachsim/approachsim/internal/config"
	"github.com/approachsim/approachsim/pkg/engine"
)

// Point is one choice of the varied values, and the scenario that it gives.
type Point struct {
	Varied map[string]json.RawMessage `json:"varied"`
	About  About                      `json:"about"`
}

// ListPoints returns the points of the sweep, or else the only one.
func (a About) ListPoints() []Point {
	if len(a.Sweep) > 0 {
		return a.Sweep
	}
	return []Point{{About: a}}
}

// CountRuns counts the runs of the whole experiment.
func (a About) CountRuns() (runs int) {
	for _, p := range a.ListPoints() {
		runs += len(p.About.Strategies) * p.About.Replications
	}
	return runs
}

// series is the replications of one strategy at one point.
type series struct {
	match  engine.Match
	varied map[string]json.RawMessage
	// firstRunIndex is the index of its first run in the experiment.
	firstRunIndex int
}

// GetMatch returns the i-th of About.CountRuns runs, from 0, and the values varied for it.
// The runs are in order of point, then strategy, then replication.
func (s *Scenario) GetMatch(i int) (engine.Match, map[string]json.RawMessage) {
	runSeries := &s.series[sort.Search(len(s.series), func(k int) bool { return s.series[k].firstRunIndex > i })-1]
	m := runSeries.match
	m.Replication = i - runSeries.firstRunIndex + 1
	return m, runSeries.varied
}

// ListLabels returns the label of each strategy at each point.
func (s *Scenario) ListLabels() (labels []string) {
	for _, entry := range s.series {
		labels = append(labels, entry.match.AgentLabel)
	}
	return labels
}

// Matches returns every run to play.
func (s *Scenario) Matches() []engine.Match {
	all := make([]engine.Match, s.About.CountRuns())
	for i := range all {
		all[i], _ = s.GetMatch(i)
	}
	return all
}

// joinPoints makes one scenario of the points of an experiment.
func joinPoints(points []*Scenario, sweepPoints []sweepPoint) (*Scenario, error) {
	s, runs := points[0], 0
	var sweep []Point
	for i, p := range points {
		if (p.Multi == nil) != (s.Multi == nil) {
			return nil, sweepPoints[i].addSweepContext(errors.New("a sweep cannot mix games of many players with an agent against an opponent"))
		}
		if len(p.About.PlotRounds) > 0 {
			p.recordKey("plot_checkpoints", p.About.PlotRounds)
		}
		var varied map[string]json.RawMessage
		if len(sweepPoints[i].varied) > 0 {
			varied = sweepPoints[i].varied.EncodeMembers()
			sweep = append(sweep, Point{varied, p.About})
		}
		for _, m := range p.matches {
			m.Checkpoints = p.checkpoints
			s.series = append(s.series, series{m, varied, runs})
			runs += p.About.Replications
		}
		for _, path := range p.Inputs {
			if !slices.Contains(s.Inputs, path) {
				s.Inputs = append(s.Inputs, path)
			}
		}
	}
	if s.About.Sweep = sweep; sweep != nil {
		s.recordKey("sweep", buildSweepEntries(points, sweepPoints))
	}
	return s, nil
}

// buildSweepEntries gives each point as the keys in which it differs from the first. The
// varied values alone are insufficient: defaults depend on them, and they may name files.
func buildSweepEntries(points []*Scenario, sweepPoints []sweepPoint) []any {
	firstMembers := points[0].filled.EncodeMembers()
	entries := make([]any, len(points))
	for i, p := range points {
		entry, pointMembers := config.Object{{Key: "varied", Value: sweepPoints[i].varied}}, p.filled.EncodeMembers()
		for _, key := range topKeys {
			if text, present := pointMembers[key]; !present && firstMembers[key] != nil {
				entry = append(entry, config.Member{Key: key, Value: nil})
			} else if !bytes.Equal(text, firstMembers[key]) {
				entry = append(entry, config.Member{Key: key, Value: text})
			}
		}
		entries[i] = entry
	}
	return entries
}
