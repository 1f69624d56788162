package target_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/approachsim/approachsim/internal/fixture"
	"github.com/approachsim/approachsim/pkg/game"
	"github.com/approachsim/approachsim/pkg/target"
)

// The limits on payoffs allow these units for whole numbers up to 4.
var extremeUnits = []float64{1, 1e-100, 0.25e100}

// drawSkewedMix has weights of 0, and of every size down to 1e-24.
func drawSkewedMix(rng *rand.Rand, size int) []float64 {
	mix := fixture.DrawMix(rng, size)
	for a := range mix {
		mix[a] *= []float64{0, 1, 1, math.Pow(10, -float64(rng.IntN(25)))}[rng.IntN(4)]
	}
	mix[rng.IntN(size)]++
	floats.Scale(1/floats.Sum(mix), mix)
	return mix
}

// checkEvaluator plays skewed mixes, and compares the evaluator's choice with the distance that
// each action would give. It also tests the RewardSet on those rewards.
func checkEvaluator(t *testing.T, seed uint64, p *target.Problem, lifted fixture.Payoffs, unit float64) {
	t.Helper()
	rng, oracle, n := fixture.NewRand(seed), p.NewOracle(), p.Game.Opponent.Size
	evaluator, rewardSet, total := p.NewMoveEvaluator(), p.Vector.NewRewardSet(), make([]float64, p.Vector.Dim())
	for round := 1.0; round <= 40; round++ {
		mix, distances := drawSkewedMix(rng, p.Game.Agent.Size), make([]float64, n)
		rewardSet.SetMix(mix)
		for b, square := range rewardSet.ComputeSquaredDistances(total) {
			next := lifted.ComputeReward(mix, fixture.NewUnitVector(n, b))
			if expected := floats.Distance(total, next, 2) / unit; !(math.Abs(square/unit/unit-expected*expected) <= 1e-11*(1+expected*expected)) {
				t.Fatalf("seed %d, round %g: the outlook gives %g, expected %g", seed, round, square/unit/unit, expected*expected)
			}
			floats.Add(next, total)
			floats.Scale(1/round, next)
			distances[b] = fixture.Must(oracle.(target.Projector).Project(make([]float64, len(next)), next))
		}
		move := fixture.Must(evaluator.FindWorstMove(mix))
		if !(distances[move.Action] >= slices.Max(distances)-1e-11*unit) {
			t.Fatalf("seed %d, round %g: action %d of %v", seed, round, move.Action, distances)
		}
		if rng.IntN(2) == 0 {
			move = p.Game.Opponent.Pure(rng.IntN(n))
		}
		reward := lifted.ComputeReward(mix, move.Mix)
		floats.Add(total, reward)
		evaluator.Observe(&game.Round{Mix: mix, Opponent: move, Expected: reward})
	}
}

// drawIntegerPayoffs are full of ties and repeated actions. No coordinate is constant.
func drawIntegerPayoffs(rng *rand.Rand, d int, unit float64) fixture.Payoffs {
	r := fixture.BuildPayoffs(2+rng.IntN(5), 1+rng.IntN(6), d, func(a, b, _ int) float64 {
		if b == 0 && a < 2 {
			return float64(2 * a)
		}
		return float64(rng.IntN(3))
	})
	return r.ScaleAndShift(unit, 0)
}

func TestSwapsEvaluatorMatchesBruteForce(t *testing.T) {
	for seed := range uint64(150) {
		unit := extremeUnits[seed%3]
		u := drawIntegerPayoffs(fixture.NewRand(seed), 1, unit)
		m := len(u)
		swaps := fixture.BuildPayoffs(m, len(u[0]), m*m, func(a, b, k int) float64 {
			return fixture.NewUnitVector(m, a)[k/m] * (u[k%m][b][0] - u[a][b][0])
		})
		checkEvaluator(t, seed, u.PoseProblem(target.InternalRegret{}), swaps, unit)
	}
}

func TestDistanceEvaluatorMatchesBruteForce(t *testing.T) {
	for seed := range uint64(150) {
		rng, unit := fixture.NewRand(seed), extremeUnits[seed%3]
		d := 1 + rng.IntN(4)
		r := drawIntegerPayoffs(rng, d, unit)
		var polytope target.Polytope
		var hull target.Hull
		for _, row := range drawIntegerPayoffs(rng, d, 1).ScaleAndShift(1, -1)[0] {
			// Each face through (1, …, 1)/2 has a second one: the same, opposite, or nearly parallel.
			twin := floats.ScaleTo(make([]float64, d), float64(1-2*rng.IntN(2)), row)
			if slices.Equal(twin, row) {
				twin[0] += []float64{0, 1e-12, 1e-6}[rng.IntN(3)]
			}
			polytope.A, polytope.B = append(polytope.A, row, twin), append(polytope.B, unit*floats.Sum(row), unit*floats.Sum(twin))
			point := floats.ScaleTo(make([]float64, d), unit, row)
			hull.Points = append(hull.Points, point, point)
		}
		floats.Scale(0.5, polytope.B)
		checkEvaluator(t, seed, r.PoseProblem(polytope), r, unit)
		checkEvaluator(t, seed, r.PoseProblem(hull), r, unit)
	}
}
