package target_test

import (
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/approachsim/approachsim/internal/fixture"
	"github.com/approachsim/approachsim/pkg/game"
	"github.com/approachsim/approachsim/pkg/target"
)

// The game of Mannor, Tsitsiklis and Yu (2009), in which hindsight is not attainable.
var constrainedGame = fixture.Payoffs{{{1, -1}, {1, 1}}, {{0, -1}, {-1, -1}}}

func newCostLimit(limit float64) target.Target {
	return target.Constrained{Constraint: target.Box{Max: []float64{limit}}}
}

func TestConstrainedBenchmarks(t *testing.T) {
	p := constrainedGame.PoseProblem(newCostLimit(0))
	for q, hindsight := range map[float64]float64{0.25: 1, 0.5: 1, 0.75: 5.0 / 12} {
		s := fixture.Must(p.ComputeBenchmark([]float64{1 - q, q}))
		if !s.IsExact || math.Abs(s.Value-(1-q)) > 1e-9 || math.Abs(s.Hindsight-hindsight) > 1e-12 {
			t.Errorf("at q = %g: %+v", q, s)
		}
		if score := p.ComputeScore([]float64{0.1, 0.3}, s); math.Abs(score.Regret-(0.9-q)) > 1e-9 || *score.Violation != 0.3 {
			t.Errorf("at q = %g: %+v", q, score)
		}
	}
	if d := fixture.Must(p.Check(t.Context(), 1e-6)); d.Verdict != target.Approachable || p.CheckFeasibility() != nil {
		t.Errorf("%+v; %v", d, p.CheckFeasibility())
	}
}

func TestInfeasibleConstraintNamesItsMix(t *testing.T) {
	// Each pure action has a response that costs 0, but the even mix costs 1/2.
	p := fixture.Payoffs{{{0, 0}, {0, 1000}}, {{1, 1000}, {0, 0}}}.PoseProblem(newCostLimit(400))
	d := fixture.Must(p.Check(t.Context(), 1e-6))
	if d.Verdict != target.NotApproachable || math.Abs(d.GapLower-100) > 1e-9 || !floats.EqualApprox(d.Witness, []float64{0.5, 0.5}, 1e-9) {
		t.Errorf("%+v", d)
	}
	if err := p.CheckFeasibility(); err == nil || !strings.Contains(err.Error(), "0.5 on action 1, 0.5 on action 2, the nearest costs miss it by 100") {
		t.Errorf("actual %v", err)
	}
	if s := fixture.Must(p.ComputeBenchmark(d.Witness)); !s.IsInfeasible {
		t.Errorf("a standard where nothing is feasible: %+v", s)
	}
}

func TestCheckQueues(t *testing.T) {
	check := func(side float64) target.Decision {
		return fixture.Must(fixture.NewQueuesPayoffs().PoseProblem(target.Box{Max: []float64{side, side}}).Check(t.Context(), 1e-6))
	}
	if d := check(0.25); d.Verdict != target.Approachable || d.Witness != nil {
		t.Errorf("%+v", d)
	}
	if d := check(0.2); d.Verdict != target.NotApproachable || math.Abs(d.GapLower-0.0707107) > 1e-7 || d.GapUpper-d.GapLower > d.Tolerance {
		t.Errorf("%+v", d)
	}
}

func TestCostsAreScoredDownwards(t *testing.T) {
	p := fixture.NewScalarPayoffs([][]float64{{3, -1}, {2, -4}}).PoseProblem(target.GlobalCost{Norm: 1})
	s := fixture.Must(p.ComputeBenchmark([]float64{0.5, 0.5}))
	// G* is 2 and 1 at the pure actions and 0 at the even mix, so its envelope is 3/2.
	if score := p.ComputeScore([]float64{-2}, s); s.Hindsight > 1e-15 || math.Abs(s.Value-1.5) > 1e-9 || score.Outcome != 2 || math.Abs(score.Regret-0.5) > 1e-9 {
		t.Errorf("%+v, %+v", s, score)
	}
}

func TestRatioNamesTheCell(t *testing.T) {
	g := fixture.Payoffs{{{1, 1}, {1, 2}}, {{1, 0}, {1, 1}}}.NewGame()
	g.Agent.Names = []string{"slow", "free"}
	if _, err := target.Pose(g, target.Ratio{}); err == nil || !strings.Contains(err.Error(), "row free, column 1 costs 0") {
		t.Errorf("actual %v", err)
	}
}

// A projection c of x on the graph is in it, and no response point is beyond c.
func TestRegretGraphProjection(t *testing.T) {
	for seed := range uint64(40) {
		rng := fixture.NewRand(seed)
		m, n := 1+rng.IntN(6), 1+rng.IntN(6)+40*int(seed%2)
		p := fixture.DrawPayoffs(rng, m, n, 1).PoseProblem(target.NoRegret{Graph: true})
		oracle := p.NewOracle()
		x, c, point, mix := append([]float64{rng.Float64() - 1}, fixture.DrawMix(rng, n)...), make([]float64, n+1), make([]float64, n+1), make([]float64, m)
		distance := fixture.Must(oracle.(target.Projector).Project(c, x))
		fixture.Must(oracle.Respond(mix, point, c[1:]))
		if math.Abs(distance-floats.Distance(x, c, 2)) > 1e-12 || math.Abs(floats.Sum(c[1:])-1) > 1e-12 || floats.Min(c[1:]) < -1e-12 || c[0] < point[0]-1e-12 {
			t.Fatalf("seed %d: %v is not in the set", seed, c)
		}
		floats.Sub(x, c)
		for range 200 {
			fixture.Must(oracle.Respond(mix, point, fixture.DrawMix(rng, n)))
			if floats.Sub(point, c); floats.Dot(point, x) > 1e-12 {
				t.Fatalf("seed %d: %v is not the nearest point", seed, c)
			}
		}
	}
}

func TestRewardSetsMatchLifts(t *testing.T) {
	rng := fixture.NewRand(3)
	scalar := fixture.DrawPayoffs(rng, 4, 3, 1)
	problems := []*target.Problem{scalar.PoseProblem(target.NoRegret{}), scalar.PoseProblem(target.NoRegret{Graph: true}), scalar.PoseProblem(target.InternalRegret{})}
	for _, goal := range fixture.DrawGoals(rng, 4, 3) {
		problems = append(problems, goal.Value)
	}
	for _, p := range problems {
		mix, x, rewardSet := fixture.DrawMix(rng, 4), fixture.DrawMix(rng, p.Vector.Dim()), p.Vector.NewRewardSet()
		rewardSet.SetMix(mix)
		for b, square := range rewardSet.ComputeSquaredDistances(x) {
			own, lifted, seen := make([]float64, p.Game.Dim), make([]float64, len(x)), make([]float64, len(x))
			for k := range own {
				own[k] = p.Game.GetColumns(make([]float64, 3*len(own)), game.Mixed(mix))[3*k+b]
			}
			p.Vector.Lift(lifted, mix, p.Game.Opponent.Pure(b), own)
			if rewardSet.GetReward(seen, b); !floats.EqualApprox(seen, lifted, 1e-13) || math.Abs(math.Sqrt(square)-floats.Distance(x, lifted, 2)) > 1e-12 {
				t.Errorf("%T, action %d: %v at %g, expected %v", p.Target, b, seen, square, lifted)
			}
		}
	}
}

// Written by its response alone, the ratio must steer exactly as the built-in one does.
func TestGoalByResponseAlone(t *testing.T) {
	r := fixture.DrawPayoffs(fixture.NewRand(6), 3, 3, 2).ScaleAndShift(1, 0.2)
	builtIn := r.PoseProblem(target.Ratio{})
	ratio := func(v []float64) float64 { return v[0] / v[1] }
	custom := r.PoseProblem(target.Goal{
		Respond: func(p, q []float64) error {
			ratios := make([]float64, len(p))
			for a := range p {
				ratios[a] = ratio(r.ComputeReward(fixture.NewUnitVector(3, a), q))
			}
			p[floats.MaxIdx(ratios)] = 1
			return nil
		},
		Cost: func(v []float64) float64 { return -ratio(v) },
	})
	for seed := range uint64(20) {
		q, actual, expected := fixture.DrawMix(fixture.NewRand(seed), 3), make([]float64, 5), make([]float64, 5)
		fixture.Must(custom.NewOracle().Respond(make([]float64, 3), actual, q))
		fixture.Must(builtIn.NewOracle().Respond(make([]float64, 3), expected, q))
		s := fixture.Must(custom.ComputeBenchmark(q))
		if !floats.EqualApprox(actual, expected, 1e-14) || s.IsExact || math.Abs(s.Hindsight+fixture.Must(builtIn.ComputeBenchmark(q)).Hindsight) > 1e-14 {
			t.Fatalf("seed %d: point %v, expected %v; %+v", seed, actual, expected, s)
		}
	}
	invalidGoal := r.PoseProblem(target.Goal{Respond: func(p, _ []float64) error { return nil }})
	if _, err := invalidGoal.NewOracle().Respond(make([]float64, 3), make([]float64, 5), fixture.NewUnitVector(3, 0)); err == nil || !strings.Contains(err.Error(), "sum to 1") {
		t.Errorf("actual %v", err)
	}
}

// With q in a box and u*(q) = max q, the nearest point lowers the coordinates above
// some level to it, and raises u to it.
func TestRegretGraphProjectionOnAWideBox(t *testing.T) {
	const n = 50
	oracle := fixture.Must(target.Pose(fixture.Must(game.Experts(n, 0, 4)), target.NoRegret{Graph: true})).NewOracle()
	x, actual, expected := make([]float64, 1+n), make([]float64, 1+n), make([]float64, 1+n)
	copy(x, []float64{0.1, 1, 0.7, 0.2, -0.5})
	copy(expected, []float64{0.6, 0.6, 0.6, 0.2})
	if fixture.Must(oracle.(target.Projector).Project(actual, x)); !floats.EqualApprox(actual, expected, 1e-14) {
		t.Errorf("actual %v, expected %v", actual, expected)
	}
}

func TestACentreTooFarForTheLiftedUnitsIsRefused(t *testing.T) {
	g := fixture.NewQueuesPayoffs().ScaleAndShift(1e-99, 0).NewGame()
	if _, err := target.Pose(g, target.GlobalCost{Norm: 2, Center: []float64{1e100, -1e100}}); err == nil {
		t.Error("its cost would overflow")
	}
}
