// Package reporttest builds small results for tests.
package reporttest

import (
	"encoding/json/jsontext"
	"strings"
	"testing"

	"github.com/approachsim/approachsim/pkg/engine"
	"github.com/approachsim/approachsim/pkg/report"
	"github.com/approachsim/approachsim/pkg/scenario"
)

// QueuesAbout describes the scenario of NewResult.
var QueuesAbout = scenario.About{
	Game: "2×2, 2 coordinates", Target: "box", Opponent: "adversary", Strategies: []string{"blackwell"},
	Actions:         []string{"serve-a", "serve-b"},
	OpponentActions: []string{"burst-a", "burst-b"},
	Coordinates:     []string{"queue-a", "queue-b"},
	Rounds:          100, Seed: 1, Play: "sampled",
}

// NewRun makes a run with the given distances at rounds 1, 10, 100, ..., and a
// bound of 1/2 at each.
func NewRun(strategy string, replication int, distances ...float64) report.Run {
	run := engine.Run{Strategy: strategy, Opponent: "adversary", Replication: replication, Span: new(2.0), SpanExact: new(true)}
	round := 1
	for _, distance := range distances {
		run.Checkpoints = append(run.Checkpoints, engine.Checkpoint{Round: round, Approach: &engine.Approach{
			Distance: new(distance), Bound: new(0.5),
			Average: []float64{distance, 0.75}, Mix: []float64{0.125, 0.875},
			AgentFrequency: []float64{0.5, 0.5}, OpponentFrequency: []float64{1, 0},
		}})
		round *= 10
	}
	return report.Run{Run: run}
}

func NewResult(runs ...report.Run) *report.Result {
	return &report.Result{FormatVersion: report.FormatVersion, Scenario: jsontext.Value(`{"seed":1}`), About: QueuesAbout, Runs: runs}
}

// AssertContains checks that text contains each phrase, after collapsing its whitespace.
func AssertContains(t *testing.T, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(strings.Join(strings.Fields(text), " "), phrase) {
			t.Errorf("missing %q in:\n%s", phrase, text)
		}
	}
}

// NewReplications makes a run that ends at each of the distances.
func NewReplications(strategy string, distances ...float64) (runs []report.Run) {
	for i, distance := range distances {
		runs = append(runs, NewRun(strategy, i+1, distance))
	}
	return runs
}
