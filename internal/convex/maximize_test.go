package convex_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/approachsim/approachsim/internal/convex"
	"github.com/approachsim/approachsim/internal/kernel"
)

// forEachGridMix visits a grid on the mixes of three actions.
func forEachGridMix(visit func(mix []float64)) {
	const steps = 120
	for i := range steps + 1 {
		for j := range steps + 1 - i {
			visit([]float64{float64(i) / steps, float64(j) / steps, float64(steps-i-j) / steps})
		}
	}
}

func drawUniform(rng *rand.Rand, n int, scale float64) []float64 {
	x := make([]float64, n)
	for i := range x {
		x[i] = scale * rng.Float64()
	}
	return x
}

func TestMaximizeDominatesGridSearch(t *testing.T) {
	feasibleCount := 0
	for seed := range uint64(30) {
		rng := rand.New(rand.NewPCG(seed, 5))
		scale := math.Pow(1e9, float64(seed%3)-1)
		values, rows, inf := drawUniform(rng, 3, 1/scale), drawUniform(rng, 6, scale), math.Inf(1)
		var sets []convex.Set
		add := func(set convex.Set, err error) {
			if err != nil {
				t.Fatal(err)
			}
			sets = append(sets, set)
		}
		add(convex.NewHalfspace([]float64{1, 1}, scale))
		add(convex.NewBox([]float64{0.3 * scale, -inf}, []float64{0.6 * scale, 0.5 * scale}))
		add(convex.NewBall([]float64{0.5 * scale, 0.5 * scale}, 0.2*scale))
		add(convex.NewHull([][]float64{{0.2 * scale, 0.2 * scale}, {0.7 * scale, 0.3 * scale}, {0.5 * scale, 0.8 * scale}}))
		for i, set := range sets {
			mix, reward := make([]float64, 3), make([]float64, 2)
			distance := func(mix []float64) float64 {
				kernel.DotRows(reward, rows, mix)
				return set.Project(reward, reward)
			}
			feasible, err := convex.NewMaximizer(set, []float64{scale, scale}).Maximize(mix, values, rows)
			if err != nil || math.Abs(floats.Sum(mix)-1) > 1e-12 || floats.Min(mix) < 0 || feasible != (distance(mix) <= 1e-12*scale) {
				t.Fatalf("seed %d, set %d: mix %v, feasible %t, %v", seed, i, mix, feasible, err)
			}
			if feasible {
				feasibleCount++
			}
			forEachGridMix(func(other []float64) {
				if distance(other) == 0 && (!feasible || floats.Dot(values, other) > floats.Dot(values, mix)+1e-10/scale) {
					t.Fatalf("seed %d, set %d: %v is better than %v", seed, i, other, mix)
				}
			})
		}
	}
	if feasibleCount < 60 {
		t.Errorf("only %d programs were feasible", feasibleCount)
	}
}

// A singleton, in any representation, admits several feasible mixes.
func TestMaximizeOverSingleton(t *testing.T) {
	point, _ := convex.NewPoint([]float64{0.1})
	ball, _ := convex.NewBall([]float64{0.1}, 0)
	hull, _ := convex.NewHull([][]float64{{0.1}})
	for _, set := range []convex.Set{point, ball, hull} {
		mix := make([]float64, 3)
		feasible, err := convex.NewMaximizer(set, []float64{1}).Maximize(mix, []float64{1, 0, 2}, []float64{0, 0.1, 0.3})
		if err != nil || !feasible || !floats.EqualApprox(mix, []float64{2.0 / 3, 0, 1.0 / 3}, 1e-12) {
			t.Errorf("%T: mix %v, feasible %t, %v", set, mix, feasible, err)
		}
	}
}

func TestNormMinimizerDominatesGridSearch(t *testing.T) {
	for seed := range uint64(24) {
		rng := rand.New(rand.NewPCG(seed, 6))
		scale, dim := math.Pow(1e9, float64(seed%3)-1), 1+int(seed%4)
		center, rows := drawUniform(rng, dim, scale), drawUniform(rng, 3*dim, scale)
		for _, order := range []float64{1, 2, math.Inf(1)} {
			mix, reward := make([]float64, 3), make([]float64, dim)
			cost := func(mix []float64) float64 {
				kernel.DotRows(reward, rows, mix)
				return floats.Distance(reward, center, order)
			}
			length, err := convex.NewNormMinimizer(order, center).Minimize(mix, rows)
			if err != nil || math.Abs(floats.Sum(mix)-1) > 1e-12 || math.Abs(length-cost(mix)) > 1e-14*scale {
				t.Fatalf("seed %d, order %g: mix %v of length %g, %v", seed, order, mix, length, err)
			}
			forEachGridMix(func(other []float64) {
				if cost(other) < length-1e-11*scale {
					t.Fatalf("seed %d, order %g: %v is better than %v", seed, order, other, mix)
				}
			})
		}
	}
}
