package strategies_test

import (
	"fmt"
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/approachsim/approachsim/internal/fixture"
	"github.com/approachsim/approachsim/pkg/engine"
	"github.com/approachsim/approachsim/pkg/opponents"
	"github.com/approachsim/approachsim/pkg/strategies"
	"github.com/approachsim/approachsim/pkg/target"
)

var approachers = []fixture.Named[engine.Contestant]{
	{Name: "blackwell", Value: strategies.Blackwell{}},
	{Name: "response-based", Value: strategies.ResponseBased{}},
}

// assertBoundsHold plays an agent against every opponent, with and without draws.
func assertBoundsHold(t *testing.T, seed uint64, agent engine.Contestant, problems []fixture.Named[*target.Problem]) {
	t.Helper()
	for _, p := range problems {
		for i, opponent := range fixture.ListOpponents(fixture.NewRand(seed), p.Value) {
			run := playUnclamped(t, engine.Match{
				Problem: p.Value, Agent: agent, Opponent: opponent.Value,
				Rounds: 200, Seed: seed, Mixed: (int(seed)+i)%2 == 0,
			})
			if err := checkTheoremBounds(run); err != nil {
				t.Errorf("seed %d, %s, against %s: %v", seed, p.Name, opponent.Name, err)
			}
		}
	}
}

func TestTheorems3And4AtEveryRound(t *testing.T) {
	for _, agent := range approachers {
		t.Run(agent.Name, func(t *testing.T) {
			t.Parallel()
			for seed := range uint64(6) {
				assertBoundsHold(t, seed, agent.Value, append(listSetProblems(seed), listRegretProblems(seed)...))
			}
		})
	}
}

// The search needs the player itself, which playUnclamped wraps. So it is run first, and its actions are replayed.
func TestTheorems3And4AgainstWorstCase(t *testing.T) {
	for _, agent := range approachers {
		t.Run(agent.Name, func(t *testing.T) {
			t.Parallel()
			for _, p := range append(listSetProblems(7), listRegretProblems(7)...) {
				var actions []int
				m := engine.Match{Problem: p.Value, Agent: agent.Value, Opponent: opponents.WorstCase{Effort: 0.05}, Rounds: 200}
				m.Trace = func(s *engine.Step) error {
					actions = append(actions, s.OpponentAction-1)
					return nil
				}
				if run := fixture.Must(engine.Play(t.Context(), m)); *run.WorstCase != "heuristic" {
					t.Errorf("%s: the search is %s; expected heuristic", p.Name, *run.WorstCase)
				}
				m.Opponent, m.Trace = opponents.Sequence{Actions: actions}, nil
				if err := checkTheoremBounds(playUnclamped(t, m)); err != nil {
					t.Errorf("%s: %v", p.Name, err)
				}
			}
		})
	}
}

// The theorem tests mean something only if their targets are hard to reach.
func TestUniformPlayFailsTheSameTargets(t *testing.T) {
	failures, rounds := map[string]int{}, 3000
	for seed := range uint64(6) {
		for _, p := range append(listSetProblems(seed), listRegretProblems(seed)...) {
			run := playUnclamped(t, engine.Match{
				Problem: p.Value, Agent: strategies.Fixed{}, Opponent: opponents.Adversary{},
				Rounds: rounds, Checkpoints: []int{},
			})
			failures[p.Name] += 0
			if *getLastCheckpoint(run).Distance > *run.Span/math.Sqrt(float64(rounds)) {
				failures[p.Name]++
			}
		}
	}
	for name, count := range failures {
		if count < 5 {
			t.Errorf("uniform play broke ρ/√n on only %d of 6 %s targets", count, name)
		}
	}
}

func TestRegretMatchingBound(t *testing.T) {
	for seed := range uint64(8) {
		problems := listRegretProblems(seed)
		assertBoundsHold(t, seed, strategies.RegretMatching{}, problems[:1])
		for _, p := range problems[2:] {
			run := playUnclamped(t, engine.Match{Problem: p.Value, Agent: strategies.RegretMatching{}, Opponent: opponents.Adversary{}, Rounds: 200})
			for _, c := range run.Checkpoints {
				if *c.Distance > *c.Bound || *c.Regret > *c.RegretBound {
					t.Fatalf("seed %d, %s, round %d: distance %g of %g, regret %g of %g",
						seed, p.Name, c.Round, *c.Distance, *c.Bound, *c.Regret, *c.RegretBound)
				}
			}
		}
	}
}

func TestRegretMatchingHasNoBoundOnASet(t *testing.T) {
	p := fixture.NewScalarPayoffs([][]float64{{1, 0}, {0, 1}}).PoseProblem(target.Point{At: []float64{0.5}})
	c := getLastCheckpoint(playUnclamped(t, engine.Match{Problem: p, Agent: strategies.RegretMatching{}, Opponent: opponents.Adversary{}, Rounds: 100}))
	if c.Bound != nil || *c.RegretBound != 0.1 {
		t.Errorf("bound %v, regret bound %g; expected none, and G/√n = 0.1", c.Bound, *c.RegretBound)
	}
}

// Each round of Algorithm 1 is checked against the paper's steps, from the trace alone.
func TestResponseBasedFollowsAlgorithm1(t *testing.T) {
	const n, d = 4, 3
	r := fixture.DrawAntisymmetric(fixture.NewRand(3), n, d)
	steering := make([]float64, d)
	check := func(s *engine.Step) error {
		target := r.ComputeReward(s.Response, s.FictitiousMix)
		if floats.Norm(target, 2) > 1e-10 {
			return fmt.Errorf("the response reaches %v, not the origin", target)
		}
		if s.Round > 1 {
			lambda := floats.ScaleTo(make([]float64, d), 1/float64(s.Round-1), steering)
			if !floats.EqualApprox(lambda, s.Direction, 1e-9) {
				return fmt.Errorf("direction %v, expected %v", s.Direction, lambda)
			}
			for a := range n {
				for b := range n {
					secured := floats.Dot(lambda, r.ComputeReward(s.Mix, fixture.NewUnitVector(n, b)))
					conceded := floats.Dot(lambda, r.ComputeReward(fixture.NewUnitVector(n, a), s.FictitiousMix))
					if secured < conceded-1e-9 {
						return fmt.Errorf("(p, q*) is no saddle point: %g < %g", secured, conceded)
					}
				}
			}
		}
		floats.Add(steering, target)
		floats.Sub(steering, r.ComputeReward(s.Mix, fixture.NewUnitVector(n, s.OpponentAction-1)))
		return nil
	}
	run := playUnclamped(t, engine.Match{
		Problem: r.PoseProblem(target.Point{At: make([]float64, d)}), Agent: strategies.ResponseBased{},
		Opponent: opponents.Fixed{}, Rounds: 300, Trace: check,
	})
	if actual, expected := *getLastCheckpoint(run).Steering, floats.Norm(steering, 2)/300; math.Abs(actual-expected) > 1e-10 || *run.Solves != 299 {
		t.Errorf("steering %g after %d solves, expected %g after 299", actual, *run.Solves, expected)
	}
}

func TestBlackwellOnRegretsIsRegretMatching(t *testing.T) {
	p := fixture.DrawPayoffs(fixture.NewRand(1), 5, 4, 1).PoseProblem(target.NoRegret{})
	uniform := p.Game.Agent.NewUniformMix()
	match := engine.Match{Problem: p, Agent: strategies.Blackwell{IdleMix: uniform}, Opponent: opponents.Fixed{}, Rounds: 200}
	blackwell := playUnclamped(t, match)
	match.Agent = strategies.RegretMatching{}
	for i, c := range playUnclamped(t, match).Checkpoints {
		if actual := blackwell.Checkpoints[i].Mix; !floats.EqualApprox(actual, c.Mix, 1e-9) {
			t.Fatalf("round %d: %v, expected %v", c.Round, actual, c.Mix)
		}
	}
}

// Theorem 6: the actual distance passes bound_95 after round n in at most 5% of runs.
func TestTheorem6Frequency(t *testing.T) {
	const runs, from, rounds = 100, 100, 1000
	box := fixture.NewQueuesPayoffs().PoseProblem(target.Box{Max: []float64{0.25, 0.25}})
	regrets := fixture.NewScalarPayoffs([][]float64{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}).PoseProblem(target.NoRegret{})
	for _, m := range []engine.Match{
		{Problem: box, Agent: strategies.Blackwell{Feedback: strategies.Actual}},
		{Problem: box, Agent: strategies.ResponseBased{Feedback: strategies.Actual}},
		{Problem: regrets, Agent: strategies.RegretMatching{Feedback: strategies.Actual}},
	} {
		m.Opponent, m.Rounds, m.Checkpoints = opponents.Adversary{}, rounds, engine.ListStepCheckpoints(from, rounds)
		over, meanSquare := 0, 0.0
		for m.Replication = 1; m.Replication <= runs; m.Replication++ {
			run := playUnclamped(t, m)
			first := run.Checkpoints[0]
			if expected := *run.Span * math.Sqrt(40.0/from); first.Bound != nil || math.Abs(*first.Bound95-expected) > 1e-15 {
				t.Fatalf("%T: bound %v and bound_95 %g; expected none and %g", m.Agent, first.Bound, *first.Bound95, expected)
			}
			worst := 0.0
			for _, c := range run.Checkpoints {
				worst = max(worst, *c.ActualDistance)
				if c.Steering != nil && *c.ActualDistance > *c.Steering {
					t.Fatalf("actual distance %g is over the steering %g", *c.ActualDistance, *c.Steering)
				}
			}
			if worst > *first.Bound95 {
				over++
			}
			meanSquare += math.Pow(*getLastCheckpoint(run).ActualDistance / *run.Span, 2) / runs
		}
		// The theorem's first step, E d² ≤ ρ²/n, is much the sharper test.
		if over > runs/20 || meanSquare > 1.0/rounds {
			t.Errorf("%T: %d of %d runs passed the level; E(d/ρ)² = %g", m.Agent, over, runs, meanSquare)
		}
	}
}

func TestWitnessEndsTheBound(t *testing.T) {
	r := fixture.NewQueuesPayoffs()
	p := r.PoseProblem(target.Box{Max: []float64{0.2, 0.2}})
	for _, agent := range approachers {
		run := playUnclamped(t, engine.Match{Problem: p, Agent: agent.Value, Opponent: opponents.Adversary{}, Rounds: 20000, Checkpoints: []int{1}})
		gap := math.Sqrt2 / 20
		if run.Witness == nil || *run.Approachable || !floats.EqualApprox(run.Witness, []float64{0.5, 0.5}, 1e-9) || math.Abs(*run.WitnessGap-gap) > 1e-9 {
			t.Fatalf("%s: witness %v", agent.Name, run.Witness)
		}
		if c := getLastCheckpoint(run); c.Bound != nil || math.Abs(*c.Distance-gap) > 0.01 {
			t.Errorf("%s: bound %v, distance %g; expected none, and about %g", agent.Name, c.Bound, *c.Distance, gap)
		}
	}
}

// The uniform mix has a response here, so only play can find the witness.
func TestHalfspaceAtAndUnderTheValue(t *testing.T) {
	r := fixture.NewScalarPayoffs([][]float64{{3, 0, -3}, {0, 3, -4}, {0, 0, 1}})
	for _, agent := range approachers {
		for _, excess := range []float64{0, 1e-6} {
			p := r.PoseProblem(target.Halfspace{Normal: []float64{-1}, Offset: -0.25 - excess})
			run := playUnclamped(t, engine.Match{Problem: p, Agent: agent.Value, Opponent: opponents.Adversary{}, Rounds: 200})
			if excess == 0 {
				if err := checkTheoremBounds(run); err != nil {
					t.Errorf("%s: %v", agent.Name, err)
				}
				continue
			}
			if run.Witness == nil || math.Abs(*run.WitnessGap-excess) > 1e-12 {
				t.Fatalf("%s: witness %v", agent.Name, run.Witness)
			}
			for _, c := range run.Checkpoints {
				if (c.Bound != nil) != (c.Round < *run.WitnessRound) {
					t.Fatalf("%s: round %d has bound %v, with a witness in round %d", agent.Name, c.Round, c.Bound, *run.WitnessRound)
				}
			}
		}
	}
}

func TestUnitsChangeNoVerdict(t *testing.T) {
	for _, units := range [][2]float64{{1e-9, 0}, {1e9, 0}, {1, 1e6}, {1.0 / 3, -1e6}, {1e-90, 0}, {1e90, 0}} {
		scale, shift := units[0], units[1]
		for _, agent := range approachers {
			for _, side := range []float64{0.25, 0.2499} {
				limit := scale*side + shift
				p := fixture.NewQueuesPayoffs().ScaleAndShift(scale, shift).PoseProblem(target.Box{Max: []float64{limit, limit}})
				run := playUnclamped(t, engine.Match{Problem: p, Agent: agent.Value, Opponent: opponents.Adversary{}, Rounds: 500})
				if err := checkTheoremBounds(run); (err == nil) != (side == 0.25) {
					t.Errorf("%s, units %v, side %g: %v", agent.Name, units, side, err)
				}
			}
			match := engine.Match{Agent: agent.Value, Opponent: opponents.Fixed{}, Rounds: 50}
			r := fixture.DrawPayoffs(fixture.NewRand(2), 3, 3, 1)
			match.Problem = r.PoseProblem(target.NoRegret{Graph: true})
			expected := *getLastCheckpoint(playUnclamped(t, match)).Regret
			match.Problem = r.ScaleAndShift(scale, shift).PoseProblem(target.NoRegret{Graph: true})
			if actual := *getLastCheckpoint(playUnclamped(t, match)).Regret / scale; math.Abs(actual-expected) > 1e-6 {
				t.Errorf("%s, units %v: regret %g, expected %g", agent.Name, units, actual, expected)
			}
		}
	}
}

func TestConstantGameHasSpanZero(t *testing.T) {
	r := fixture.BuildPayoffs(2, 3, 2, func(_, _, k int) float64 { return 0.1 * float64(k+1) })
	for _, agent := range approachers {
		run := playClamped(t, engine.Match{
			Problem: r.PoseProblem(target.Halfspace{Normal: []float64{1, 1}, Offset: 0.3}),
			Agent:   agent.Value, Opponent: opponents.Adversary{}, Rounds: 20,
		})
		if err := checkTheoremBounds(run); err != nil || *run.Span != 0 {
			t.Errorf("%s: span %g, %v", agent.Name, *run.Span, err)
		}
	}
}

func TestInitialAndIdleMixes(t *testing.T) {
	initial, idle := []float64{0.9, 0.1}, []float64{0.3, 0.7}
	p := fixture.NewQueuesPayoffs().PoseProblem(target.Box{Max: []float64{1, 1}})
	for _, c := range []struct {
		agent  strategies.Blackwell
		second []float64
	}{{strategies.Blackwell{Initial: initial}, initial}, {strategies.Blackwell{Initial: initial, IdleMix: idle}, idle}} {
		run := playUnclamped(t, engine.Match{Problem: p, Agent: c.agent, Opponent: opponents.Fixed{}, Rounds: 2})
		if !floats.Equal(run.Checkpoints[0].Mix, initial) || !floats.Equal(getLastCheckpoint(run).Mix, c.second) || *run.Solves != 0 {
			t.Errorf("mixes %v then %v, with %d solves", run.Checkpoints[0].Mix, getLastCheckpoint(run).Mix, *run.Solves)
		}
	}
}
