package solver

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
)

// Each program has variables that sum to at most 1, and rows whose entries span 15 decades.
func TestUnitBoundedLPIsOptimalUnscaled(t *testing.T) {
	r, failureCount := rand.New(rand.NewPCG(31, 32)), 0
	for trial := range 40_000 {
		m, n := 1+r.IntN(4), 2+r.IntN(5)
		drawIllScaled := func(count int) []float64 {
			x := drawNormals(r, count, 1)
			for k := range x {
				x[k] *= math.Pow(10, -float64(r.IntN(2)*r.IntN(16))) * float64(min(r.IntN(3), 1))
			}
			return x
		}
		c, a, b := drawIllScaled(n), append(drawIllScaled(m*n), slices.Repeat([]float64{1}, n)...), append(make([]float64, m), 1)
		s, err := NewUnitBoundedLP(m+1, n).Maximize(c, a, b)
		if err != nil {
			failureCount++
			continue
		}
		// By weak duality, the optimum is at most the largest reduced cost, or 0.
		priced, violation := slices.Clone(c), floats.Sum(s.X)-1
		rounding := 0.0
		for i, row := range slices.Collect(slices.Chunk(a[:m*n], n)) {
			floats.AddScaled(priced, -s.Dual[i], row)
			violation, rounding = max(violation, floats.Dot(row, s.X)), rounding+1e-14*s.Dual[i]*floats.Norm(row, 1)
		}
		if shortfall := max(floats.Max(priced), 0) - floats.Dot(c, s.X); violation > 3e-9 || shortfall > 1e-6+rounding {
			t.Errorf("trial %d: an excess of %g, and a shortfall of %g", trial, violation, shortfall)
		}
	}
	if failureCount > 4 {
		t.Errorf("%d programs were not solved", failureCount)
	}
}

// The program is max x₁ + 2x₂ with x₂ ≤ x₁ and x₁ + x₂ ≤ 1, of value 3/2.
func TestIsOptimalUnscaledRejectsNonOptima(t *testing.T) {
	c, a, b, lp := []float64{1, 2}, []float64{-1, 1, 1, 1}, []float64{0, 1}, NewUnitBoundedLP(2, 2)
	if _, err := lp.Maximize(c, a, b); err != nil {
		t.Fatal(err)
	}
	for _, candidate := range []struct {
		name      string
		x, y      []float64
		isOptimal bool
	}{
		{"the optimum", []float64{0.5, 0.5}, []float64{0.5, 1.5}, true},
		{"a point outside", []float64{0.5 - 1e-8, 0.5 + 1e-8}, []float64{0.5, 1.5}, false},
		{"a lesser point", []float64{0.5 + 1e-6, 0.5 - 1e-6}, []float64{0.5, 1.5}, false},
		{"prices that miss a column", []float64{1, 0}, []float64{0, 1}, false},
	} {
		if actual := lp.isOptimalUnscaled(LPSolution{floats.Dot(c, candidate.x), candidate.x, candidate.y}, c, b); actual != candidate.isOptimal {
			t.Errorf("%s: optimal is %v", candidate.name, actual)
		}
	}
}
