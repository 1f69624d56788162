package solver

import (
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
)

func drawNormals(rng *rand.Rand, count int, scale float64) []float64 {
	x := make([]float64, count)
	for i := range x {
		x[i] = scale * rng.NormFloat64()
	}
	return x
}

// checkHullProjection projects x and tests the optimality conditions.
func checkHullProjection(t *testing.T, h *HullProjector, x, points []float64, scale float64) (weights []float64, distance float64) {
	t.Helper()
	dim := len(x)
	weights = make([]float64, len(points)/dim)
	nearest, combined := make([]float64, dim), make([]float64, dim)
	distance, err := h.Project(weights, nearest, x, points)
	if err != nil || floats.Min(weights) < 0 || max(floats.Sum(weights)-1, 1-floats.Sum(weights)) > 1e-14 {
		t.Fatalf("weights %v, error %v", weights, err)
	}
	direction := floats.SubTo(make([]float64, dim), x, nearest)
	for i, weight := range weights {
		point := points[i*dim:][:dim]
		floats.AddScaled(combined, weight, point)
		if projection := floats.Dot(direction, point) - floats.Dot(direction, nearest); projection > 1e-11*scale*scale {
			t.Fatalf("point %d lies %g further towards x", i, projection)
		}
	}
	if residual := floats.Distance(combined, nearest, 2); residual > 1e-12*scale {
		t.Fatalf("the weights miss the nearest point by %g", residual)
	}
	return weights, distance
}

func TestHullProjectorWarmStartsOnChangingHull(t *testing.T) {
	for _, dim := range []int{1, 3, 20, 100} {
		for _, scale := range []float64{1e-9, 1, 1e9} {
			rng, h := rand.New(rand.NewPCG(1, uint64(dim))), NewHullProjector(dim)
			var points []float64
			for round := range 60 {
				points = append(points, drawNormals(rng, 3*dim, scale)...)
				weights, _ := checkHullProjection(t, h, drawNormals(rng, dim, 0.1*scale), points, scale)
				kept := points[:0]
				for i, weight := range weights {
					if weight > 0 {
						kept = append(kept, points[i*dim:][:dim]...)
					}
				}
				// Stale warm-start indices must not affect the result.
				if points = kept; round%2 == 0 {
					h.SetWarmStart(slices.DeleteFunc(weights, func(w float64) bool { return w == 0 }))
				}
			}
		}
	}
}

func TestHullProjectorAcceptsPointsOfDegenerateHulls(t *testing.T) {
	for seed := range uint64(300) {
		rng := rand.New(rand.NewPCG(2, seed))
		dim, count := 2+rng.IntN(30), 1+rng.IntN(40)
		points, x := drawNormals(rng, dim*count, 1), make([]float64, dim)
		for i := range points {
			points[i] *= []float64{1, 1e-4, 1e-8, 1e-12, 0}[i%dim%5]
		}
		used := 1 + rng.IntN(count)
		for point := range slices.Chunk(points[:used*dim], dim) {
			floats.AddScaled(x, 1/float64(used), point)
		}
		if _, distance := checkHullProjection(t, NewHullProjector(dim), x, points, 1); distance > 1e-13 {
			t.Errorf("seed %d: a point of the hull is %g from it", seed, distance)
		}
	}
}

func BenchmarkHullProjector(b *testing.B) {
	const dim, count = 100, 150
	rng, h := rand.New(rand.NewPCG(3, 3)), NewHullProjector(dim)
	points, x, drift := drawNormals(rng, dim*count, 1), make([]float64, dim), drawNormals(rng, dim, 1e-6)
	weights, nearest := make([]float64, count), make([]float64, dim)
	for b.Loop() {
		floats.Add(x, drift)
		if _, err := h.Project(weights, nearest, x, points); err != nil {
			b.Fatal(err)
		}
	}
}
