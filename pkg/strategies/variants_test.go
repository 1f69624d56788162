package strategies_test

import (
	"fmt"
	"math"
	"slices"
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

func listVariants() (all []strategies.ResponseBased) {
	for bits := range 16 {
		all = append(all, strategies.ResponseBased{
			Idle: bits&1 != 0, Unbounded: bits&2 != 0, Opportunistic: bits&4 != 0, Lazy: float64(bits >> 3),
		})
	}
	return all
}

// checkedAgent checks a player's steering after every round, which spares a
// checkpoint's benchmark.
type checkedAgent struct {
	engine.Contestant
	check func(round int, r game.Report)
}

type checkedPlayer struct {
	game.Player
	check func(int, game.Report)
}

func (w checkedAgent) Start(p *target.Problem, seat game.Seat) (game.Player, error) {
	player, err := w.Contestant.Start(p, seat)
	return checkedPlayer{player, w.check}, err
}

func (w checkedPlayer) Observe(r *game.Round) {
	w.Player.Observe(r)
	w.check(r.Number, w.Player.(game.Reporter).GetReport(r.Number))
}

func TestTheorem4ForEveryVariantOnSets(t *testing.T) {
	for i, agent := range listVariants() {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			t.Parallel()
			seed := uint64(i)
			assertBoundsHold(t, seed, agent, append(listSetProblems(seed), listRegretProblems(seed)...))
		})
	}
}

func TestTheorem4ForEveryVariantOnGoals(t *testing.T) {
	agents := []engine.Contestant{strategies.Blackwell{}}
	for _, variant := range listVariants() {
		agents = append(agents, variant)
	}
	for i, agent := range agents {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			t.Parallel()
			rng := fixture.NewRand(uint64(i))
			for _, p := range fixture.DrawGoals(rng, 3, 3) {
				if variant, ok := agent.(strategies.ResponseBased); ok && variant.Idle && p.Value.IdleError != nil {
					continue
				}
				for _, opponent := range fixture.ListOpponents(rng, p.Value)[:2] {
					check := func(n int, r game.Report) {
						if r.Witness != nil || *r.SteeringNorm > p.Value.Span/math.Sqrt(float64(n))*(1+1e-12) {
							t.Fatalf("%+v, %s, against %s, round %d: steering %g, witness %v", agent, p.Name, opponent.Name, n, *r.SteeringNorm, r.Witness)
						}
					}
					run := playUnclamped(t, engine.Match{Problem: p.Value, Agent: checkedAgent{agent, check}, Opponent: opponent.Value, Rounds: 300, Checkpoints: []int{}})
					if getLastCheckpoint(run).Distance != nil {
						t.Fatalf("%s has a distance", p.Name)
					}
				}
			}
		})
	}
}

// Corollary 11 and Propositions 13 and 14: the average meets the envelope. Uniform
// play shows that it takes a strategy to do so.
func TestGoalsAreAttained(t *testing.T) {
	const rounds = 20_000
	agents := []engine.Contestant{
		strategies.Blackwell{}, strategies.ResponseBased{}, strategies.ResponseBased{Unbounded: true},
		strategies.ResponseBased{Opportunistic: true, Lazy: 0.2},
	}
	for _, p := range fixture.DrawGoals(fixture.NewRand(4), 3, 3)[:9] {
		t.Run(p.Name, func(t *testing.T) {
			t.Parallel()
			miss := func(agent engine.Contestant) float64 {
				worst := 0.0
				for _, opponent := range []opponents.Opponent{opponents.Fixed{Mix: []float64{0.1, 0.2, 0.7}}, opponents.Phases{Growth: 3, Phases: []opponents.Phase{
					{Rounds: 10, Opponent: opponents.Sequence{Actions: []int{0}}}, {Rounds: 10, Opponent: opponents.Sequence{Actions: []int{1, 1, 2}}},
				}}} {
					c := getLastCheckpoint(playUnclamped(t, engine.Match{Problem: p.Value, Agent: agent, Opponent: opponent, Rounds: rounds, Checkpoints: []int{}}))
					if worst = max(worst, *c.Regret); c.Violation != nil {
						worst = max(worst, *c.Violation)
					}
				}
				return worst
			}
			// Outcomes here change by about 1 or 2 for a unit of lifted distance.
			allowed := 2 * p.Value.Span / math.Sqrt(rounds)
			for _, agent := range agents {
				if actual := miss(agent); actual > allowed {
					t.Errorf("%+v misses the goal by %g", agent, actual)
				}
			}
			if actual := miss(strategies.Fixed{}); actual <= allowed {
				t.Errorf("uniform play misses the goal by only %g", actual)
			}
		})
	}
}

func TestGoalsDoNotDependOnUnits(t *testing.T) {
	r := fixture.DrawPayoffs(fixture.NewRand(9), 3, 3, 3).ScaleAndShift(1, 0.1)
	for _, cell := range r[0] {
		floats.Scale(0.3, cell)
	}
	in := func(d int, scale []float64) fixture.Payoffs {
		return fixture.BuildPayoffs(3, 3, d, func(a, b, k int) float64 { return scale[k] * r[a][b][k] })
	}
	outcomes := func(s []float64) (all []float64) {
		for unit, p := range map[int]*target.Problem{
			0: in(3, s).PoseProblem(target.Constrained{Constraint: target.Box{Max: []float64{0.4 * s[1], 0.45 * s[2]}}}),
			1: in(2, s).PoseProblem(target.Ratio{}),
			2: r.ScaleAndShift(s[0], 0).PoseProblem(target.GlobalCost{Norm: 1, Center: []float64{s[0], 0, s[0]}}),
		} {
			c := getLastCheckpoint(playUnclamped(t, engine.Match{Problem: p, Agent: strategies.ResponseBased{}, Opponent: opponents.Fixed{}, Rounds: 40, Checkpoints: []int{}}))
			size := []float64{s[0], s[0] / s[1], s[0]}[unit]
			all = append(all, *c.Outcome/size, *c.Hindsight/size, *c.Benchmark/size, *c.Steering)
		}
		slices.Sort(all)
		return all
	}
	expected := outcomes([]float64{1, 1, 1})
	for _, scale := range [][]float64{{1e-9, 1e9, 1e-9}, {1e9, 1e-9, 1}} {
		if actual := outcomes(scale); !floats.EqualApprox(actual, expected, 1e-5) {
			t.Errorf("in units %v: %v, expected %v", scale, actual, expected)
		}
	}
}

func TestVariantsChangePlay(t *testing.T) {
	looseTarget := fixture.NewQueuesPayoffs().PoseProblem(target.Box{Max: []float64{0.4, 0.4}})
	scalar := fixture.DrawPayoffs(fixture.NewRand(5), 10, 10, 1).PoseProblem(target.NoRegret{Graph: true})
	run := func(p *target.Problem, agent strategies.ResponseBased) *engine.Run {
		return playUnclamped(t, engine.Match{Problem: p, Agent: agent, Opponent: opponents.Fixed{}, Rounds: 5000, Checkpoints: []int{}})
	}
	if r := run(looseTarget, strategies.ResponseBased{Idle: true, IdleMix: []float64{0.5, 0.5}}); *r.Solves > 100 || *getLastCheckpoint(r).Steering != 0 {
		t.Errorf("idle: %d solves, steering %g", *r.Solves, *getLastCheckpoint(r).Steering)
	}
	if r := run(scalar, strategies.ResponseBased{Lazy: 0.9}); *r.Solves > 500 {
		t.Errorf("lazy: %d solves", *r.Solves)
	}
	if r := run(scalar, strategies.ResponseBased{Opportunistic: true}); *r.Solves > 500 || *getLastCheckpoint(r).Regret > 0.01 {
		t.Errorf("opportunistic: %d solves, regret %g", *r.Solves, *getLastCheckpoint(r).Regret)
	}
	// Aiming at the responses' 1/2 holds the plain algorithm back from the 1 on offer.
	floor := fixture.NewScalarPayoffs([][]float64{{0.5, 1}, {0, 0}}).PoseProblem(target.Box{Min: []float64{0.5}})
	m := engine.Match{Problem: floor, Opponent: opponents.Sequence{Actions: []int{1}}, Rounds: 1000, Agent: strategies.ResponseBased{Unbounded: true, Initial: []float64{1, 0}}}
	if c := getLastCheckpoint(playUnclamped(t, m)); c.Average[0] != 1 || *c.Steering != 0 {
		t.Errorf("unbounded: average %g, steering %g", c.Average[0], *c.Steering)
	}
}

func TestLazyWidensTheLevelUnderActualFeedback(t *testing.T) {
	m := engine.Match{
		Problem: fixture.NewQueuesPayoffs().PoseProblem(target.Box{Max: []float64{0.25, 0.25}}), Opponent: opponents.Adversary{},
		Agent: strategies.ResponseBased{Feedback: strategies.Actual, Lazy: 0.5, Idle: true, Unbounded: true}, Rounds: 1000, Checkpoints: engine.ListStepCheckpoints(50, 1000),
	}
	over := 0
	for m.Replication = 1; m.Replication <= 100; m.Replication++ {
		run := playUnclamped(t, m)
		level := *run.Checkpoints[0].Bound95
		if expected := (0.5 + math.Sqrt(40)) * math.Sqrt2 / math.Sqrt(50); math.Abs(level-expected) > 1e-15 {
			t.Fatalf("bound_95 %g, expected %g", level, expected)
		}
		if slices.ContainsFunc(run.Checkpoints, func(c engine.Checkpoint) bool { return *c.Steering > level || *c.ActualDistance > *c.Steering }) {
			over++
		}
	}
	if over > 5 {
		t.Errorf("%d of 100 runs passed the level", over)
	}
}

func TestRefusals(t *testing.T) {
	ratio := fixture.DrawPayoffs(fixture.NewRand(1), 2, 2, 2).ScaleAndShift(1, 1).PoseProblem(target.Ratio{})
	union := fixture.NewQueuesPayoffs().PoseProblem(target.Union{Of: []target.Set{target.Point{At: []float64{0, 0}}}})
	for expected, m := range map[string]engine.Match{
		"Proposition 13": {Problem: ratio, Agent: strategies.ResponseBased{Idle: true}},
		"at most 1":      {Problem: ratio, Agent: strategies.ResponseBased{Lazy: 1.5}},
		"convex":         {Problem: union, Agent: strategies.ResponseBased{}},
	} {
		if _, err := m.Agent.Start(m.Problem, game.Seat{}); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("actual %v, expected %q", err, expected)
		}
	}
}

// Blackwell's example of 1956: every mix has a response, yet separation fails.
func TestUnionThatIsNotApproachable(t *testing.T) {
	p := fixture.Payoffs{{{0, 0}, {0, 0}}, {{1, 0}, {1, 1}}}.PoseProblem(target.Union{Of: []target.Set{
		target.Hull{Points: [][]float64{{0.5, 0}, {0.5, 0.25}}}, target.Hull{Points: [][]float64{{1, 0.25}, {1, 1}}},
	}})
	run := playUnclamped(t, engine.Match{Problem: p, Agent: strategies.Blackwell{}, Opponent: opponents.Adversary{}, Rounds: 2000})
	if run.Witness != nil || run.SeparationFailedRound == nil || getLastCheckpoint(run).Bound != nil {
		t.Fatalf("witness %v, separation failed in round %v", run.Witness, run.SeparationFailedRound)
	}
	for _, c := range run.Checkpoints[:*run.SeparationFailedRound-1] {
		if *c.Distance > *c.Bound {
			t.Errorf("round %d: distance %g is over %g", c.Round, *c.Distance, *c.Bound)
		}
	}
	if d := fixture.Must(p.Check(t.Context(), 1e-6)); d.Verdict != target.Undecided {
		t.Errorf("verdict %s", d.Verdict)
	}
}

func TestUnionOfApproachableSetsKeepsTheBound(t *testing.T) {
	p := fixture.NewQueuesPayoffs().PoseProblem(target.Union{Of: []target.Set{
		target.Box{Max: []float64{0, math.Inf(1)}}, target.Box{Max: []float64{0.25, 0.25}}, target.Box{Max: []float64{math.Inf(1), 0}},
	}})
	assertBoundsHold(t, 1, strategies.Blackwell{}, []fixture.Named[*target.Problem]{{Name: "union", Value: p}})
}

func TestHugeRewardSetIsRefused(t *testing.T) {
	p := fixture.Must(target.Pose(fixture.Must(game.Experts(323, 0, 1)), target.InternalRegret{}))
	if _, err := (strategies.ResponseBased{Lazy: 1}).Start(p, game.Seat{}); err == nil || !strings.Contains(err.Error(), "the limit is 33554432") {
		t.Errorf("actual %v", err)
	}
}
