package strategies_test

import (
	"math"
	"testing"

	"github.com/approachsim/approachsim/internal/fixture"
	"github.com/approachsim/approachsim/pkg/engine"
	"github.com/approachsim/approachsim/pkg/opponents"
	"github.com/approachsim/approachsim/pkg/strategies"
	"github.com/approachsim/approachsim/pkg/target"
)

var solvingAgents = []engine.Contestant{
	strategies.Blackwell{}, strategies.OnlineGradient{}, strategies.Potential{}, strategies.Potential{Exponential: true},
	strategies.ResponseBased{}, strategies.ResponseBased{Idle: true}, strategies.ResponseBased{Unbounded: true},
	strategies.ResponseBased{Lazy: 0.5}, strategies.ResponseBased{Opportunistic: true}, strategies.Calibrated{},
}

// Every mix is maximin, as the first column is 0. Against the uniform opponent the uniform
// mix earns (0.25, 0.25), and a pure action stays at least 0.2 from each target.
func TestTiedMixesReachTheTarget(t *testing.T) {
	payoffs := fixture.Payoffs{{{0, 0}, {1, 0}}, {{0, 0}, {0, 1}}}
	for _, set := range []target.Target{
		target.Box{Min: []float64{0.2, 0.2}},
		target.Polytope{A: [][]float64{{-1, 0}, {0, -1}, {-1, -1}}, B: []float64{-0.2, -0.2, -0.45}},
		target.Point{At: []float64{0.25, 0.25}},
	} {
		for _, agent := range solvingAgents {
			run := playUnclamped(t, engine.Match{Problem: payoffs.PoseProblem(set), Agent: agent, Opponent: opponents.Fixed{}, Rounds: 5000, Checkpoints: []int{}})
			if distance := *getLastCheckpoint(run).Distance; distance > 0.025 {
				t.Errorf("%T, %#v: distance %g, expected about 0", set, agent, distance)
			}
		}
	}
}

// Payoffs of 0, 1 and 2 make ties frequent.
func TestTieBreakingKeepsTheBounds(t *testing.T) {
	for seed := range uint64(4) {
		rng := fixture.NewRand(seed)
		payoffs := fixture.BuildPayoffs(4, 3, 1, func(_, _, _ int) float64 { return math.Floor(3 * rng.Float64()) })
		var problems []fixture.Named[*target.Problem]
		for _, goal := range []target.Target{target.NoRegret{}, target.NoRegret{Graph: true}, target.InternalRegret{}} {
			problems = append(problems, fixture.Named[*target.Problem]{Name: "ties", Value: payoffs.PoseProblem(goal)})
		}
		for _, agent := range approachers {
			assertBoundsHold(t, seed, agent.Value, problems)
		}
	}
}

func TestTieBreakingAllocatesNothingPerRound(t *testing.T) {
	// Only the mean of the last two actions dominates the first, which takes the linear program.
	payoffs := fixture.Payoffs{{{0, 0}, {1, 1}, {1, 1}}, {{0, 0}, {3, 3}, {0, 0}}, {{0, 0}, {0, 0}, {3, 3}}}
	p := payoffs.PoseProblem(target.Box{Min: []float64{2, 2}})
	for _, agent := range solvingAgents {
		countAllocations := func(rounds int) float64 {
			match := engine.Match{Problem: p, Agent: agent, Opponent: opponents.Fixed{}, Rounds: rounds, Checkpoints: []int{}}
			return testing.AllocsPerRun(1, func() { playClamped(t, match) })
		}
		if extra := countAllocations(1200) - countAllocations(200); extra > 20 {
			t.Errorf("%#v: %g allocations in 1000 more rounds", agent, extra)
		}
	}
}

// The second column is so rare that the forecast is often the first, against which the actions tie.
func TestCalibratedAvoidsDominatedResponse(t *testing.T) {
	payoffs := fixture.NewScalarPayoffs([][]float64{{0, -1}, {0, 0}})
	for _, goal := range []target.Target{target.NoRegret{}, target.NoRegret{Graph: true}, target.InternalRegret{}, target.Box{Min: []float64{0}}} {
		match := engine.Match{
			Problem: payoffs.PoseProblem(goal), Agent: strategies.Calibrated{},
			Opponent: opponents.Fixed{Mix: []float64{0.99, 0.01}}, Rounds: 1000, Checkpoints: []int{},
		}
		if frequency := getLastCheckpoint(playUnclamped(t, match)).AgentFrequency[0]; frequency > 1e-6 {
			t.Errorf("%#v: the dominated action has frequency %g", goal, frequency)
		}
	}
}

// A distance that is small beside ρ still gives a direction.
func TestHugeCoordinateKeepsNoStaleMix(t *testing.T) {
	p := fixture.Payoffs{{{0, 1}, {1e15, 1}}, {{0, 0}, {1e15, 0}}}.PoseProblem(target.Box{Max: []float64{math.Inf(1), 0.1}})
	for _, agent := range []engine.Contestant{strategies.Blackwell{}, strategies.Potential{}} {
		c := getLastCheckpoint(playUnclamped(t, engine.Match{Problem: p, Agent: agent, Opponent: opponents.Fixed{}, Rounds: 100, Checkpoints: []int{}}))
		if c.Average[1] > 0.1+1e-12 {
			t.Errorf("%T: coordinate 2 averages %g, expected at most 0.1", agent, c.Average[1])
		}
	}
}
