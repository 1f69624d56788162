package strategies_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/approachsim/approachsim/internal/fixture"
	"github.com/approachsim/approachsim/pkg/engine"
	"github.com/approachsim/approachsim/pkg/game"
	"github.com/approachsim/approachsim/pkg/opponents"
	"github.com/approachsim/approachsim/pkg/strategies"
	"github.com/approachsim/approachsim/pkg/target"
)

func newCube(size int, low, high float64) game.ActionSet {
	return game.ActionSet{Low: slices.Repeat([]float64{low}, size), High: slices.Repeat([]float64{high}, size)}
}

func newSimplex(size int) game.ActionSet {
	space := game.NewSpace(size)
	return game.ActionSet{Points: space.ListVertices(size)}
}

// listBoxProblems poses every kind of target with a box on one side or both. The
// response x = y reaches the origin of an antisymmetric game.
func listBoxProblems(seed uint64, size int) (problems []fixture.Named[*target.Problem]) {
	rng := fixture.NewRand(seed)
	add := func(name string, agent, opponent game.ActionSet, r fixture.Payoffs, t target.Target) {
		problems = append(problems, fixture.Named[*target.Problem]{Name: name, Value: fixture.Must(target.Pose(fixture.Must(game.Bilinear(agent, opponent, r)), t))})
	}
	box, positive, mixes, origin := newCube(size, -1, 2), newCube(size, 1, 2), newSimplex(size), []float64{0, 0}
	skew, scalar, pair := fixture.DrawAntisymmetric(rng, size, 2), fixture.DrawPayoffs(rng, size, size, 1).ScaleAndShift(2, -1), fixture.DrawPayoffs(rng, size, size, 2)
	add("point", box, box, skew, target.Point{At: origin})
	add("orthant", box, mixes, skew, target.Box{Max: origin})
	add("hull", box, box, skew, target.Hull{Points: [][]float64{{-1, 1}, {1, -1}}})
	add("constrained", box, box, skew, target.Constrained{Constraint: target.Box{Max: origin[:1]}})
	add("internal", mixes, box, scalar, target.InternalRegret{})
	for name, sides := range map[string][2]game.ActionSet{"box×box ": {positive, positive}, "box×list ": {positive, mixes}, "list×box ": {mixes, positive}} {
		add(name+"regrets", sides[0], sides[1], scalar, target.NoRegret{})
		add(name+"graph", sides[0], sides[1], scalar, target.NoRegret{Graph: true})
		add(name+"response", sides[0], sides[1], skew, target.BestResponses{Maximize: []float64{1, 2}})
		add(name+"ratio", sides[0], sides[1], pair, target.Ratio{})
		add(name+"cost", sides[0], sides[1], skew, target.GlobalCost{Norm: []float64{1, 2, math.Inf(1)}[seed%3], Center: []float64{0.3, -0.2}})
	}
	experts := fixture.Must(game.Experts(size, 10, 14)).ConvertToLosses()
	for _, t := range []target.Target{target.NoRegret{}, target.NoRegret{Graph: true}, target.InternalRegret{}} {
		problems = append(problems, fixture.Named[*target.Problem]{Name: "experts", Value: fixture.Must(target.Pose(experts, t))})
	}
	return problems
}

func TestBoundsHoldOnBoxes(t *testing.T) {
	for i, agent := range []engine.Contestant{
		strategies.Blackwell{}, strategies.ResponseBased{}, strategies.ResponseBased{Opportunistic: true, Lazy: 1, Unbounded: true},
		strategies.ResponseBased{Idle: true}, strategies.OnlineGradient{}, strategies.Potential{}, strategies.Potential{Exponential: true},
		strategies.RegretMatching{Predictive: true}, strategies.Hedge{}, strategies.InternalRegretMatching{}, strategies.Calibrated{Levels: 2},
	} {
		t.Run("", func(t *testing.T) {
			t.Parallel()
			bounded := 0
			// The larger boxes have too many corners for an exact span.
			for _, p := range slices.Concat(listBoxProblems(uint64(i), 3), listBoxProblems(uint64(i), 9)) {
				if _, err := agent.Start(p.Value, game.Seat{}); err != nil {
					continue
				}
				for _, opponent := range []opponents.Opponent{opponents.Adversary{}, opponents.Fixed{}} {
					run := playUnclamped(t, engine.Match{Problem: p.Value, Agent: agent, Opponent: opponent, Rounds: 400, Checkpoints: engine.ListLogSpacedCheckpoints(10, 400)})
					for _, c := range run.Checkpoints {
						if err := p.Value.Game.Agent.ValidateMix(c.Mix); err != nil || run.Witness != nil {
							t.Fatalf("%#v on %s: %v, witness %v", agent, p.Name, err, run.Witness)
						}
						for _, pair := range [][2]*float64{{c.Distance, c.Bound}, {c.Steering, c.Bound}, {c.Regret, c.RegretBound}} {
							if pair[0] != nil && pair[1] != nil {
								if bounded++; *pair[0] > *pair[1] {
									t.Fatalf("%#v on %s against %T, round %d: %g is over %g", agent, p.Name, opponent, c.Round, *pair[0], *pair[1])
								}
							}
						}
					}
				}
			}
			if bounded == 0 {
				t.Errorf("%#v had no bound on any box", agent)
			}
		})
	}
}

// A small box is the hull of its corners, which is a matrix game.
func TestBoxesAgreeWithTheirCorners(t *testing.T) {
	for seed := range uint64(12) {
		rng := fixture.NewRand(seed)
		r, box := fixture.DrawPayoffs(rng, 4, 3, 2), newCube(4, 0.5, 2)
		space := fixture.Must(game.NewBox(box.Low, box.High))
		direct, corners := fixture.Must(game.Bilinear(box, newSimplex(3), r)), fixture.Must(game.Bilinear(game.ActionSet{Points: space.ListVertices(16)}, newSimplex(3), r))
		q, inner := fixture.DrawMix(rng, 3), []float64{2 + rng.Float64(), 1 + 2*rng.Float64()}
		for _, goal := range []target.Target{
			target.Ratio{}, target.Constrained{Constraint: target.Box{Max: []float64{2}}},
			target.GlobalCost{Norm: 1, Center: inner}, target.GlobalCost{Norm: 2, Center: inner}, target.GlobalCost{Norm: math.Inf(1), Center: inner},
		} {
			actual, expected := fixture.Must(target.Pose(direct, goal)), fixture.Must(target.Pose(corners, goal))
			a, b := fixture.Must(actual.ComputeBenchmark(q)), fixture.Must(expected.ComputeBenchmark(q))
			if math.Abs(a.Hindsight-b.Hindsight) > 1e-9 || math.Abs(actual.Span-expected.Span) > 1e-12 || a.IsExact {
				t.Errorf("seed %d, %+v: hindsight %g and span %g, expected %g and %g", seed, goal, a.Hindsight, actual.Span, b.Hindsight, expected.Span)
			}
		}
		ball := target.Ball{Center: inner, Radius: 0.05}
		gap := func(g *game.Game) float64 {
			return fixture.Must(fixture.Must(target.Pose(g, ball)).NewOracle().Respond(make([]float64, g.Agent.Size), make([]float64, 2), q))
		}
		if math.Abs(gap(direct)-gap(corners)) > 1e-11 {
			t.Errorf("seed %d: gap %g, expected %g", seed, gap(direct), gap(corners))
		}
	}
}

func TestCheckOnBoxes(t *testing.T) {
	for _, size := range []int{3, 30} {
		g := fixture.Must(game.Bilinear(newCube(size, 0, 1), newCube(size, 1, 2), fixture.DrawPayoffs(fixture.NewRand(1), size, size, 1).ScaleAndShift(2, -0.9)))
		value := fixture.Must(g.FindSaddlePoint(nil)).Value
		for excess, expected := range map[float64]target.Verdict{0: target.Approachable, 0.01: target.NotApproachable} {
			d := fixture.Must(fixture.Must(target.Pose(g, target.Box{Min: []float64{value + excess}})).Check(t.Context(), 1e-6))
			if d.Verdict != expected || math.Abs(d.GapLower-excess) > 1e-9 || excess > 0 && len(d.Witness) != size {
				t.Errorf("size %d, excess %g: %+v", size, excess, d)
			}
		}
	}
}

func TestLoadBalancing(t *testing.T) {
	const machines = 40
	p := fixture.Must(target.Pose(fixture.Must(game.LoadBalancing(machines)), target.GlobalCost{Norm: math.Inf(1)}))
	if expected := math.Sqrt(machines + 2); math.Abs(p.Span-expected) > 1e-12 || *fixture.Must(p.GetSecurityLevel()) != 1.0/machines {
		t.Errorf("span %g, expected %g", p.Span, expected)
	}
	if err := checkTheoremBounds(playUnclamped(t, engine.Match{Problem: p, Agent: strategies.ResponseBased{}, Opponent: opponents.Adversary{}, Rounds: 300})); err != nil {
		t.Error(err)
	}
	loads, inverse := floats.Span(make([]float64, machines), 0.05, 1), 0.0
	for _, load := range loads {
		inverse += 1 / load
	}
	for _, agent := range []strategies.ResponseBased{{}, {Opportunistic: true}} {
		c := getLastCheckpoint(playUnclamped(t, engine.Match{Problem: p, Agent: agent, Opponent: opponents.Fixed{Mix: loads}, Rounds: 10_000, Checkpoints: []int{}}))
		// G and G* each change by at most the distance moved, so the regret is at most √2‖λ‖.
		allowed := min(math.Sqrt2**c.Steering, (1.0/machines-1/inverse)/2)
		if agent.Opportunistic {
			allowed = 0.001 / inverse
		}
		if math.Abs(*c.Hindsight-1/inverse) > 1e-14 || !*c.BenchmarkExact || *c.Regret > allowed {
			t.Errorf("%+v: makespan %g, hindsight %g; the best is %g", agent, *c.Outcome, *c.Hindsight, 1/inverse)
		}
	}
}

func TestLoadResponsesMatchTheGeneralOnes(t *testing.T) {
	dense := fixture.Must(game.Bilinear(newSimplex(4), newCube(4, 0, 1), fixture.BuildPayoffs(4, 4, 4, func(a, b, k int) float64 { return fixture.NewUnitVector(4, a)[b] * fixture.NewUnitVector(4, a)[k] })))
	for _, norm := range []float64{1, 2, math.Inf(1)} {
		for _, loads := range [][]float64{{0.2, 0.9, 0.5, 0.2}, {0.3, 0, 1, 0}} {
			hindsight := func(g *game.Game) float64 {
				return fixture.Must(fixture.Must(target.Pose(g, target.GlobalCost{Norm: norm})).ComputeBenchmark(loads)).Hindsight
			}
			if actual, expected := hindsight(fixture.Must(game.LoadBalancing(4))), hindsight(dense); math.Abs(actual-expected) > 1e-12 {
				t.Errorf("norm %g, loads %v: %g, expected %g", norm, loads, actual, expected)
			}
		}
	}
}

func TestScriptsOnABox(t *testing.T) {
	p := fixture.Must(target.Pose(fixture.Must(game.Experts(2, 0, 4)), target.NoRegret{}))
	points := []float64{0, 1, 4, 2}
	for _, c := range []struct {
		opponent opponents.Opponent
		expected []float64
	}{
		{opponents.Replay{Points: points}, []float64{2, 1.5}},
		{opponents.Markov{Points: points, Transition: [][]float64{{0, 1}, {1, 0}}}, []float64{2, 1.5}},
		{opponents.Fixed{}, []float64{2, 2}},
		{opponents.BestResponse{}, []float64{0, 0}},
		// Against the even mix, the worst that can happen is one expert earning all.
		{opponents.Adversary{}, []float64{4, 0}},
	} {
		run := playUnclamped(t, engine.Match{Problem: p, Agent: strategies.Fixed{}, Opponent: c.opponent, Rounds: 10_000, Checkpoints: []int{}})
		if actual := getLastCheckpoint(run).OpponentFrequency; floats.Distance(actual, c.expected, 2) > 0.05 {
			t.Errorf("%T averaged %v, expected %v", c.opponent, actual, c.expected)
		}
	}
}
