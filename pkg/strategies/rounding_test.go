package strategies_test

import (
	"math"
	"testing"

	"github.com/approachsim/approachsim/internal/fixture"
	"github.com/approachsim/approachsim/pkg/engine"
	"github.com/approachsim/approachsim/pkg/game"
	"github.com/approachsim/approachsim/pkg/opponents"
	"github.com/approachsim/approachsim/pkg/strategies"
	"github.com/approachsim/approachsim/pkg/target"
)

func TestLargeCoordinateHidesNoGapInSmallOne(t *testing.T) {
	p := fixture.Payoffs{{{0, 1e9}}, {{1e-6, 1e9}}}.PoseProblem(target.Box{Max: []float64{-5e-7, math.Inf(1)}})
	run := playUnclamped(t, engine.Match{Problem: p, Agent: strategies.ResponseBased{}, Opponent: opponents.Fixed{}, Rounds: 1000})
	if c := getLastCheckpoint(run); run.Witness == nil || c.Bound != nil || math.Abs(*c.Distance-5e-7) > 1e-9 {
		t.Errorf("witness %v, distance %g", run.Witness, *c.Distance)
	}
	if d := fixture.Must(p.Check(t.Context(), 1e-6)); d.Verdict != target.NotApproachable {
		t.Errorf("%+v", d)
	}
}

func TestRoundingNeverBreaksABoundOfZero(t *testing.T) {
	for _, matrix := range [][][]float64{{{0.4, 0.1}}, {{0.4, 0.1, 0.7}, {0.4, 0.1, 0.7}, {0.4, 0.1, 0.7}}, {{0.3}}, {{1e-310, 1}, {0, 1}}} {
		for _, goal := range []target.Target{target.NoRegret{}, target.NoRegret{Graph: true}, target.InternalRegret{}} {
			for _, agent := range []engine.Contestant{strategies.Blackwell{}, strategies.ResponseBased{Opportunistic: true}, strategies.Hedge{}, strategies.InternalRegretMatching{}} {
				for _, c := range playClamped(t, engine.Match{Problem: fixture.NewScalarPayoffs(matrix).PoseProblem(goal), Agent: agent, Opponent: opponents.Fixed{}, Rounds: 100}).Checkpoints {
					for _, pair := range [][2]*float64{{c.Distance, c.Bound}, {c.Steering, c.Bound}, {c.Regret, c.RegretBound}} {
						if pair[0] != nil && pair[1] != nil && !(*pair[0] <= *pair[1]) {
							t.Fatalf("%v, %T, %T, round %d: %g is over %g", matrix, goal, agent, c.Round, *pair[0], *pair[1])
						}
					}
				}
			}
		}
	}
}

func TestTightConstraintsAreMet(t *testing.T) {
	for _, c := range []struct {
		payoffs   fixture.Payoffs
		goal      target.Target
		benchmark float64
	}{
		{fixture.Payoffs{{{1, 0.1, 0.2}}, {{2, 0.1, 0.2}}}, target.Constrained{Constraint: target.Halfspace{Normal: []float64{1, 1}, Offset: 0.3}}, 2},
		{
			fixture.Payoffs{{{1.05e-8, 1.04e-8}}, {{1.05e-8, 1.01e-8}}, {{1.04e-8, 1.1e-8}}},
			target.Constrained{Constraint: target.Hull{Points: [][]float64{{1.04e-8}}}, RawUnits: true}, 1.05e-8,
		},
		{fixture.Payoffs{{{3e8, 4e8}}}, target.GlobalCost{Norm: 2}, 5e8},
	} {
		agent := strategies.ResponseBased{Unbounded: true, Opportunistic: true, Lazy: 1}
		run := playUnclamped(t, engine.Match{Problem: c.payoffs.PoseProblem(c.goal), Agent: agent, Opponent: opponents.Fixed{}, Rounds: 200, Checkpoints: []int{}})
		if actual := getLastCheckpoint(run).Benchmark; run.Witness != nil || actual == nil || math.Abs(*actual/c.benchmark-1) > 1e-9 {
			t.Errorf("%v: witness %v, benchmark %v", c.payoffs, run.Witness, actual)
		}
	}
}

func TestThinWedgeIsNoBox(t *testing.T) {
	p := fixture.Payoffs{{{0, 0}}, {{1, 0}}}.PoseProblem(target.Polytope{A: [][]float64{{1e-8, 1}, {1e-8, -1}}, B: []float64{0, 0}})
	if c := getLastCheckpoint(playUnclamped(t, engine.Match{Problem: p, Agent: strategies.Potential{}, Opponent: opponents.Fixed{}, Rounds: 10})); c.Bound != nil {
		t.Errorf("a bound of %g, at a distance of %g", *c.Bound, *c.Distance)
	}
}

func TestFalseBoundIsDetected(t *testing.T) {
	// Round 1 is at distance 1 = ρ from the target, so the true bound is tight.
	p := fixture.NewScalarPayoffs([][]float64{{0}, {1}}).PoseProblem(target.Point{At: []float64{1}})
	for _, c := range []struct {
		factor                    float64
		isValid, isWithinRounding bool
	}{{1, true, true}, {1 - 1e-11, false, true}, {1 - 1e-6, false, false}, {0.5, false, false}} {
		agent := reportEditor{strategies.Blackwell{Initial: []float64{1, 0}}, func(_ int, r *game.Report) { *r.Bound *= c.factor }}
		match := engine.Match{Problem: p, Agent: agent, Opponent: opponents.Fixed{}, Rounds: 5}
		if err := checkTheoremBounds(playUnclamped(t, match)); (err == nil) != c.isValid {
			t.Errorf("bound times %v, raw figures: error %v", c.factor, err)
		}
		// Only an excess beyond rounding error has to survive the clamp.
		if err := checkTheoremBounds(playClamped(t, match)); !c.isWithinRounding && err == nil {
			t.Errorf("bound times %v: the clamp hid the violation", c.factor)
		}
	}
}
