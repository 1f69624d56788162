package opponents_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/approachsim/approachsim/internal/fixture"
	"github.com/approachsim/approachsim/pkg/engine"
	"github.com/approachsim/approachsim/pkg/opponents"
	"github.com/approachsim/approachsim/pkg/strategies"
	"github.com/approachsim/approachsim/pkg/target"
)

var threeByThree = fixture.NewScalarPayoffs([][]float64{{3, 0, -3}, {0, 3, -4}, {0, 0, 1}})

// playAndListActions returns what each side played, counting from 0.
func playAndListActions(t *testing.T, m engine.Match) (agent, opponent []int) {
	m.Trace = func(s *engine.Step) error {
		agent, opponent = append(agent, s.Action-1), append(opponent, s.OpponentAction-1)
		return nil
	}
	fixture.Must(engine.Play(t.Context(), m))
	return agent, opponent
}

func newMatchAgainst(o opponents.Opponent, rounds int) engine.Match {
	return engine.Match{Problem: threeByThree.PoseProblem(target.NoRegret{}), Agent: strategies.Fixed{}, Opponent: o, Rounds: rounds}
}

func TestScripts(t *testing.T) {
	pure := func(b int) opponents.Opponent { return opponents.Fixed{Mix: fixture.NewUnitVector(3, b)} }
	for _, c := range []struct {
		opponent opponents.Opponent
		expected []int
	}{
		{opponents.Sequence{Actions: []int{2, 0}}, []int{2, 0, 2, 0, 2}},
		{opponents.Phases{Phases: []opponents.Phase{{2, pure(1)}, {1, pure(2)}}}, []int{1, 1, 2, 1, 1, 2}},
		{opponents.Phases{Phases: []opponents.Phase{{1, pure(0)}, {1, pure(2)}}, Growth: 2}, []int{0, 2, 2, 0, 0, 0, 0, 2}},
		{opponents.BestResponse{}, []int{2, 2}},
	} {
		if _, actual := playAndListActions(t, newMatchAgainst(c.opponent, len(c.expected))); !slices.Equal(actual, c.expected) {
			t.Errorf("%+v played %v, expected %v", c.opponent, actual, c.expected)
		}
	}
}

// Row 2 is never played, so its penalty must not make the two columns look tied.
func TestPenaltyDoesNotHideTheWorstAction(t *testing.T) {
	g := fixture.NewScalarPayoffs([][]float64{{1, 0}, {-1e15, -1e15}, {0, 1}})
	for _, goal := range []target.Target{target.NoRegret{}, target.InternalRegret{}} {
		for _, o := range []opponents.Opponent{opponents.BestResponse{}, opponents.Adversary{}} {
			m := engine.Match{Problem: g.PoseProblem(goal), Agent: strategies.Fixed{Mix: []float64{1, 0, 0}}, Opponent: o, Rounds: 2}
			if _, played := playAndListActions(t, m); !slices.Equal(played, []int{1, 1}) {
				t.Errorf("%T on %T played %v; expected [1 1]", o, goal, played)
			}
		}
	}
}

func TestMarkovFollowsItsRows(t *testing.T) {
	cycle := [][]float64{{0, 1, 0}, {0, 0, 1}, {1, 0, 0}}
	for _, givenAgent := range []bool{false, true} {
		agent, opponent := playAndListActions(t, newMatchAgainst(opponents.Markov{Transition: cycle, GivenAgent: givenAgent}, 50))
		given := opponent
		if givenAgent {
			given = agent
		}
		for i, b := range opponent[1:] {
			if b != (given[i]+1)%3 {
				t.Fatalf("round %d: played %d after %d", i+2, b, given[i])
			}
		}
	}
}

func TestFixedDrawsItsMix(t *testing.T) {
	const rounds = 100_000
	mix := []float64{0.13, 0, 0.87}
	run := fixture.Must(engine.Play(t.Context(), newMatchAgainst(opponents.Fixed{Mix: mix}, rounds)))
	for b, actual := range run.Checkpoints[len(run.Checkpoints)-1].OpponentFrequency {
		if math.Abs(actual-mix[b]) > 4*math.Sqrt(mix[b]*(1-mix[b])/rounds) {
			t.Errorf("action %d has frequency %g, expected %g", b+1, actual, mix[b])
		}
	}
}

// The adversary's choice is compared with every action's result, from definitions.
func TestAdversaryPicksTheWorstAction(t *testing.T) {
	const m, n = 5, 4
	for seed := range uint64(5) {
		rng := fixture.NewRand(seed)
		scalar, vector := fixture.DrawPayoffs(rng, m, n, 1), fixture.DrawPayoffs(rng, m, n, 3)
		regrets := fixture.BuildPayoffs(m, n, m, func(a, b, k int) float64 { return scalar[k][b][0] - scalar[a][b][0] })
		swaps := fixture.BuildPayoffs(m, n, m*(m-1), func(a, b, k int) float64 {
			if k/(m-1) != a {
				return 0
			}
			return regrets[a][b][(a+1+k%(m-1))%m]
		})
		// The distance from the negative orthant, or minus the depth inside it.
		orthant := func(x []float64) float64 {
			if floats.Max(x) <= 0 {
				return floats.Max(x)
			}
			sum := 0.0
			for _, v := range x {
				sum += max(v, 0) * max(v, 0)
			}
			return math.Sqrt(sum)
		}
		for name, c := range map[string]struct {
			problem *target.Problem
			rewards fixture.Payoffs
			harm    func([]float64) float64
		}{
			"regrets":  {scalar.PoseProblem(target.NoRegret{}), regrets, orthant},
			"graph":    {scalar.PoseProblem(target.NoRegret{Graph: true}), regrets, floats.Max},
			"internal": {scalar.PoseProblem(target.InternalRegret{}), swaps, orthant},
			"box":      {vector.PoseProblem(target.Box{Max: []float64{0.6, 0.6, 0.6}}), vector.ScaleAndShift(1, -0.6), orthant},
			"polytope": {vector.PoseProblem(target.Polytope{A: [][]float64{{2, 0, 0}, {0, 1, 0}, {0, 0, 1}}, B: []float64{1, 0.5, 0.5}}), vector.ScaleAndShift(1, -0.5), orthant},
			"point":    {vector.PoseProblem(target.Point{At: []float64{0.5, 0.5, 0.5}}), vector.ScaleAndShift(1, -0.5), func(x []float64) float64 { return floats.Norm(x, 2) }},
		} {
			total := make([]float64, len(c.rewards[0][0]))
			check := func(s *engine.Step) error {
				scores := make([]float64, n)
				for b := range scores {
					next := c.rewards.ComputeReward(s.Mix, fixture.NewUnitVector(n, b))
					floats.Add(next, total)
					scores[b] = c.harm(next)
				}
				if scores[s.OpponentAction-1] < floats.Max(scores)-1e-9 {
					t.Fatalf("seed %d, %s, round %d: played %d of %v", seed, name, s.Round, s.OpponentAction, scores)
				}
				floats.Add(total, c.rewards.ComputeReward(s.Mix, fixture.NewUnitVector(n, s.OpponentAction-1)))
				return nil
			}
			fixture.Must(engine.Play(t.Context(), engine.Match{
				Problem: c.problem, Agent: strategies.ResponseBased{}, Opponent: opponents.Adversary{}, Rounds: 200, Trace: check,
			}))
		}
	}
}

func TestTwoLearnersReachTheValue(t *testing.T) {
	m := newMatchAgainst(opponents.Learning{Learner: strategies.RegretMatching{}}, 40_000)
	m.Agent, m.Mixed = strategies.RegretMatching{}, true
	run := fixture.Must(engine.Play(t.Context(), m))
	// Each side's regret is at most G/√n, and G < 7 for both.
	if actual := *run.Checkpoints[len(run.Checkpoints)-1].Outcome; math.Abs(actual-0.25) > 7.0/200 {
		t.Errorf("average utility %g, expected about 1/4", actual)
	}
}

// Against column 1 the agent matches hindsight at no cost, which must not satisfy the adversary.
func TestAdversaryPushesTowardsAConstraint(t *testing.T) {
	r := fixture.Payoffs{{{1, -1}, {1, 1}}, {{0, -1}, {-1, -1}}}
	_, played := playAndListActions(t, engine.Match{
		Problem: r.PoseProblem(target.Constrained{Constraint: target.Box{Max: []float64{0}}}),
		Agent:   strategies.Fixed{Mix: []float64{1, 0}}, Opponent: opponents.Adversary{}, Rounds: 10, Checkpoints: []int{},
	})
	if slices.Contains(played, 0) {
		t.Errorf("played %v", played)
	}
}
