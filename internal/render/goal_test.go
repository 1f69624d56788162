package render

import (
	"strings"
	"testing"

	"github.com/approachsim/approachsim/internal/reporttest"
	"github.com/approachsim/approachsim/pkg/report"
	"github.com/approachsim/approachsim/pkg/target"
)

// newGoalResult is one checkpoint of a goal with no projection.
func newGoalResult(outcome string, isExact bool) *report.Result {
	run := reporttest.NewRun("response-based", 1, 0)
	c := run.Checkpoints[0].Approach
	c.Distance, c.Steering = nil, new(0.25)
	c.Outcome, c.Benchmark, c.BenchmarkExact, c.Hindsight, c.Regret = new(3.0), new(2.0), &isExact, new(1.5), new(1.0)
	r := reporttest.NewResult(run)
	r.About.Outcome, r.About.Lifted = outcome, true
	return r
}

func TestInexactBenchmarkInequalityDirection(t *testing.T) {
	reporttest.AssertContains(t, writeResult(t, Table, newGoalResult("cost", false)), "3.000 ≥ 2.000 1.500 ≤ 1.000", "only a bound")
	reporttest.AssertContains(t, writeResult(t, Table, newGoalResult("ratio", false)), "3.000 ≤ 2.000 1.500 ≤ 1.000", "only a bound")
	if text := writeResult(t, Table, newGoalResult("cost", true)); strings.ContainsAny(text, "≤≥") {
		t.Errorf("an exact benchmark is shown as a bound:\n%s", text)
	}
}

func TestRegretBoundRankingRequiresEqualOpponentFrequency(t *testing.T) {
	r, other := newGoalResult("cost", false), newGoalResult("cost", false).Runs[0]
	other.Strategy, other.Checkpoints[0].Regret = "blackwell", new(0.5)
	r.Runs = append(r.Runs, other)
	reporttest.AssertContains(t, writeResult(t, Table, r), "blackwell has the least regret")
	other.Checkpoints[0].OpponentFrequency = []float64{0, 1}
	if text := writeResult(t, Table, r); strings.Contains(text, "least") {
		t.Errorf("upper bounds are ranked:\n%s", text)
	}
}

func TestSteeringBoundsTheDistanceOnlyWithoutAWitness(t *testing.T) {
	r := newGoalResult("reward", true)
	reporttest.AssertContains(t, writeResult(t, Table, r), "The distance is at most 0.2500")
	run := &r.Runs[0]
	run.Witness, run.WitnessGap, run.WitnessRound, run.Checkpoints[0].Bound = []float64{1, 0}, new(1.0), new(1), nil
	reporttest.AssertContains(t, writeResult(t, Table, r), "The steering is 0.2500; no guarantee applies")
}

func TestSteeringAboveBoundIsReported(t *testing.T) {
	r := newGoalResult("reward", true)
	r.Runs[0].Checkpoints[0].Steering = new(0.75)
	reporttest.AssertContains(t, writeResult(t, Table, r), "above its bound in round 1")
}

func TestSeparationFailureIsInconclusive(t *testing.T) {
	run := reporttest.NewRun("blackwell", 1, 0.25)
	run.SeparationFailedRound = new(7)
	reporttest.AssertContains(t, writeResult(t, Table, reporttest.NewResult(run)), "In round 7, blackwell had no mix", "does not show")
}

func TestAnUndecidedCheckGivesBothBounds(t *testing.T) {
	d := Decision{About: reporttest.QueuesAbout, Verdict: target.Undecided, GapLower: 1e-7, GapUpper: 0.25, Reason: "time ran out"}
	reporttest.AssertContains(t, writeReport(t, Table, d), "undecided", "from 1.000e-07 to 0.2500", "Time ran out.")
}
