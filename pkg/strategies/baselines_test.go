package strategies_test

import (
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/approachsim/approachsim/internal/fixture"
	"github.com/approachsim/approachsim/pkg/engine"
	"github.com/approachsim/approachsim/pkg/game"
	"github.com/approachsim/approachsim/pkg/opponents"
	"github.com/approachsim/approachsim/pkg/strategies"
	"github.com/approachsim/approachsim/pkg/target"
)

// The columns pay (3, 0, 1) and then (0, 2, 4), so Δ = 4; each mix is worked by hand.
func TestLearnersThirdMix(t *testing.T) {
	p := fixture.NewScalarPayoffs([][]float64{{3, 0}, {0, 2}, {1, 4}}).PoseProblem(target.NoRegret{})
	softmax := func(rate float64) []float64 {
		return []float64{math.Exp(3 * rate), math.Exp(2 * rate), math.Exp(5 * rate)}
	}
	for _, c := range []struct {
		agent   engine.Contestant
		weights []float64
	}{
		// Round 1's regrets are (5, −4, −1)/3. Action 1 is played next, with regrets (0, 2, 4).
		{strategies.RegretMatching{}, []float64{5, 2, 11}},
		{strategies.RegretMatching{Plus: true}, []float64{5, 6, 12}},
		{strategies.RegretMatching{Predictive: true}, []float64{5, 8, 23}},
		{strategies.RegretMatching{Plus: true, Predictive: true}, []float64{5, 12, 24}},
		{strategies.Hedge{Rate: 0.5}, softmax(0.5)},
		{strategies.Hedge{}, softmax(2 * math.Sqrt(math.Log(3)/3) / 4)},
		{strategies.Potential{Exponential: true, Rate: 0.5}, softmax(0.5)},
		{strategies.Potential{Power: 3}, []float64{25, 4, 121}},
		{strategies.FictitiousPlay{}, []float64{0, 0, 1}},
		// Rates, times 3: 1→2 3, 1→3 10, 2→1 3, 2→3 1, 3→1 2.
		{strategies.InternalRegretMatching{}, []float64{8, 6, 43}},
	} {
		run := playUnclamped(t, engine.Match{Problem: p, Agent: c.agent, Opponent: opponents.Sequence{Actions: []int{0, 1}}, Rounds: 3})
		if floats.Scale(1/floats.Sum(c.weights), c.weights); !floats.EqualApprox(getLastCheckpoint(run).Mix, c.weights, 1e-12) {
			t.Errorf("%#v played %v, expected %v", c.agent, getLastCheckpoint(run).Mix, c.weights)
		}
	}
}

func TestLearnerBounds(t *testing.T) {
	const n = 100
	scalar := fixture.NewScalarPayoffs([][]float64{{0, 5}, {3, 5}, {4, 4}}) // Δ = 4, G = 5
	regrets, internal := scalar.PoseProblem(target.NoRegret{}), scalar.PoseProblem(target.InternalRegret{})
	box := fixture.NewQueuesPayoffs().PoseProblem(target.Box{Max: []float64{0.25, 0.25}})
	hedge := 4 * math.Sqrt(math.Log(3)/n)
	for _, c := range []struct {
		problem *target.Problem
		agent   engine.Contestant
		bound   float64
	}{
		{regrets, strategies.RegretMatching{Plus: true}, 0.5},
		{regrets, strategies.RegretMatching{Predictive: true}, regrets.Span / 10},
		{regrets, strategies.Hedge{}, math.Sqrt(3) * hedge},
		{scalar.PoseProblem(target.NoRegret{Graph: true}), strategies.Hedge{}, hedge / 5},
		{regrets, strategies.InternalRegretMatching{}, math.Sqrt2 * 0.5},
		{internal, strategies.InternalRegretMatching{}, 0.5},
		{internal, strategies.RegretMatching{}, 0},
		{box, strategies.OnlineGradient{}, 0.4},
		{box, strategies.Potential{}, math.Hypot(0.75, 0.25) / 10},
		{box, strategies.Potential{Exponential: true}, math.Sqrt(2 * math.Log(2) / n)},
		{fixture.NewQueuesPayoffs().PoseProblem(target.Polytope{A: [][]float64{{1, 0}, {1, 1}}, B: []float64{1, 1}}), strategies.Potential{}, 0},
		{box, strategies.Calibrated{Levels: 5}, math.Sqrt2 * (2.0/16 + math.Sqrt(2*5.0/n))},
	} {
		actual := 0.0
		if bound := getLastCheckpoint(playUnclamped(t, engine.Match{Problem: c.problem, Agent: c.agent, Opponent: opponents.Adversary{}, Rounds: n})).Bound; bound != nil {
			actual = *bound
		}
		if math.Abs(actual-c.bound) > 1e-14 {
			t.Errorf("%#v on %T: bound %g, expected %g", c.agent, c.problem.Target, actual, c.bound)
		}
	}
}

// Their bounds are loose, so these are held to what uniform play cannot do.
func TestBaselinesApproachTightTargets(t *testing.T) {
	const rounds = 4000
	for seed := range uint64(3) {
		for _, p := range listSetProblems(seed) {
			for _, agent := range []engine.Contestant{
				strategies.OnlineGradient{}, strategies.Potential{Power: 4}, strategies.Potential{Exponential: true}, strategies.Calibrated{},
			} {
				if _, err := agent.Start(p.Value, game.Seat{}); err != nil {
					continue
				}
				m := engine.Match{Problem: p.Value, Agent: agent, Opponent: opponents.Adversary{}, Rounds: rounds, Checkpoints: engine.ListLogSpacedCheckpoints(20, rounds)}
				run := playUnclamped(t, m)
				for _, c := range run.Checkpoints {
					if run.Witness != nil || c.Bound != nil && *c.Distance > *c.Bound {
						t.Fatalf("seed %d, %#v on %s, round %d: distance %g, witness %v", seed, agent, p.Name, c.Round, *c.Distance, run.Witness)
					}
				}
				m.Agent = strategies.Fixed{}
				if actual, uniform := *getLastCheckpoint(run).Distance, *getLastCheckpoint(playUnclamped(t, m)).Distance; actual > uniform/2 {
					t.Errorf("seed %d, %#v on %s: distance %g, and uniform play's is %g", seed, agent, p.Name, actual, uniform)
				}
			}
		}
	}
}

func TestBaselinesFindWitnesses(t *testing.T) {
	p := fixture.NewScalarPayoffs([][]float64{{3, 0, -3}, {0, 3, -4}, {0, 0, 1}}).PoseProblem(target.Box{Min: []float64{0.5}})
	for _, agent := range []engine.Contestant{strategies.OnlineGradient{}, strategies.Potential{}, strategies.Potential{Exponential: true}, strategies.Calibrated{}} {
		run := playUnclamped(t, engine.Match{Problem: p, Agent: agent, Opponent: opponents.Fixed{Mix: []float64{0.35, 0.4, 0.25}}, Rounds: 3000, Checkpoints: []int{}})
		if run.Witness == nil || getLastCheckpoint(run).Bound != nil {
			t.Errorf("%#v: witness %v", agent, run.Witness)
		}
	}
}

func TestWeightsDoNotOverflow(t *testing.T) {
	for _, scale := range []float64{1e-90, 1, 1e90} {
		p := fixture.NewScalarPayoffs([][]float64{{113, 65, 112}, {141, 93, -56}, {120, 73, -76}}).ScaleAndShift(scale, 0).PoseProblem(target.NoRegret{})
		for _, agent := range []engine.Contestant{
			strategies.Hedge{Rate: 1e300}, strategies.Hedge{Rate: 1e-300}, strategies.Hedge{Rate: 1},
			strategies.Potential{Exponential: true, Rate: 1e300}, strategies.Potential{Power: 1e6},
		} {
			c := getLastCheckpoint(playUnclamped(t, engine.Match{Problem: p, Agent: agent, Opponent: opponents.Adversary{}, Rounds: 2000, Checkpoints: []int{}}))
			if !(math.Abs(floats.Sum(c.AgentFrequency)-1) < 1e-12) || c.Bound != nil && !(*c.Distance <= *c.Bound && *c.Bound <= math.MaxFloat64) {
				t.Errorf("%#v at scale %g: frequencies %v, distance %g", agent, scale, c.AgentFrequency, *c.Distance)
			}
		}
	}
}

func TestLargeGridIsRefusedWithItsSize(t *testing.T) {
	p := fixture.DrawPayoffs(fixture.NewRand(1), 2, 10, 1).PoseProblem(target.NoRegret{})
	if _, err := (strategies.Calibrated{Levels: 11}).Start(p, game.Seat{}); err == nil || !strings.Contains(err.Error(), "92378 forecasts; the limit is 20000") {
		t.Errorf("actual %v", err)
	}
}
