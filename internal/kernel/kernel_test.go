package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// makeIntegers returns values small enough that sums are exact in any order.
func makeIntegers(r *rand.Rand, n int) []float64 {
	x := make([]float64, n)
	for i := range x {
		x[i] = float64(r.IntN(9) - 4)
	}
	return x
}

func assertApproxEqual(t *testing.T, label string, actual []float64, expected ...float64) {
	t.Helper()
	if !floats.EqualApprox(actual, expected, 1e-14) {
		t.Errorf("%s: actual %v, expected %v", label, actual, expected)
	}
}

func TestVectorKernelsMatchGonum(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for n := 1; n < 70; n++ {
		x, y, expected := makeIntegers(r, n), makeIntegers(r, n), make([]float64, n)
		difference := floats.SubTo(expected, x, y)
		assertApproxEqual(t, "Dot, Sum and SquaredDistance", []float64{Dot(x, y), Sum(x), SquaredDistance(x, y)},
			floats.Dot(x, y), floats.Sum(x), floats.Dot(difference, difference))
		assertApproxEqual(t, "extremes", []float64{Max(x), Min(x), float64(ArgMax(x)), float64(ArgMin(x))},
			floats.Max(x), floats.Min(x), float64(floats.MaxIdx(x)), float64(floats.MinIdx(x)))

		floats.AddScaledTo(expected, y, 3, x)
		Axpy(y, 3, x)
		assertApproxEqual(t, "Axpy", y, expected...)
		Scale(y, -2, x)
		assertApproxEqual(t, "Scale", y, floats.ScaleTo(expected, -2, x)...)

		x[0] = 1
		for i, v := range x {
			expected[i] = max(v, 0)
		}
		sum := ComputePositivePart(y, x)
		assertApproxEqual(t, "PositivePart", append(y, sum), append(expected, floats.Sum(expected))...)
		Normalize(x, 0.5)
		assertApproxEqual(t, "Normalize", x, floats.ScaleTo(expected, 1/sum, expected)...)
	}
}

func TestMatrixKernelsMatchGonum(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for n := 1; n < 70; n++ {
		m := 1 + r.IntN(9)
		matrix, x, weights := makeIntegers(r, m*n), makeIntegers(r, n), makeIntegers(r, m)
		a, byRow, low, high := mat.NewDense(m, n, matrix), make([]float64, m), make([]float64, n), make([]float64, n)

		var product, combination mat.VecDense
		product.MulVec(a, mat.NewVecDense(n, x))
		DotRows(byRow, matrix, x)
		assertApproxEqual(t, "DotRows", byRow, product.RawVector().Data...)

		rescaled := make([]float64, m*(n+1))
		RescaleColumns(rescaled, n+1, matrix, x, 4, m)
		FindColumnBounds(low, high, matrix, m)
		for j := range n {
			column := mat.Col(nil, j, a)
			assertApproxEqual(t, "ColumnBounds", []float64{low[j], high[j]}, floats.Min(column), floats.Max(column))
			floats.AddConst(-x[j], column)
			floats.Scale(0.25, column)
			assertApproxEqual(t, "RescaleColumns", mat.Col(nil, j, mat.NewDense(m, n+1, rescaled)), column...)
		}

		weights[0] = 0
		combination.MulVec(a.T(), mat.NewVecDense(m, weights))
		matrix[0] = math.NaN()
		CombineRows(x, weights, matrix)
		assertApproxEqual(t, "CombineRows", x, combination.RawVector().Data...)
	}
}

func TestSampleIndexSkipsZeroWeights(t *testing.T) {
	weights := []float64{0, 0.25, 0, 0.75 - 1e-12, 0}
	for u, expected := range map[float64]int{0: 1, 0.2499: 1, 0.25: 3, 0.9: 3, 1 - 0x1p-53: 3} {
		if actual := SampleIndex(weights, u); actual != expected {
			t.Errorf("SampleIndex at %v: actual %d, expected %d", u, actual, expected)
		}
	}
}

func TestExchangeSolvesForTheEnteringVariable(t *testing.T) {
	// Maximise 3x + 5y where s = 4 − 2x − y and t = 9 − x − 3y; x replaces s.
	tableau := NewTableau(2, 2)
	copy(tableau.Cells, []float64{2, 1, 0, 0, 1, 3})
	copy(tableau.RHS, []float64{4, 9})
	copy(tableau.Cost, []float64{3, 5})
	tableau.GatherColumn(0)
	tableau.ExchangeVariables(0, 0)
	assertApproxEqual(t, "cells", tableau.Cells[:8], 0.5, 0.5, 0, 0, -0.5, 2.5, 0, 0)
	assertApproxEqual(t, "rhs, cost and norms", slices.Concat(tableau.RHS, tableau.Cost, tableau.Norms),
		2, 7, 0, 0, -1.5, 3.5, 0, 0, 1.5, 7.5, 1, 1)
}

func TestPivotSelection(t *testing.T) {
	norms := []float64{1, 100, 2, 1}
	for _, c := range []struct {
		name             string
		actual, expected int
	}{
		{"the steepest edge, not the largest cost", FindSteepestEdge([]float64{-9, 5, 1, 0.5}, norms, 1e-9), 2},
		{"no cost above the floor", FindSteepestEdge([]float64{-9, 1e-10, 0, 0}, norms, 1e-9), -1},
		{"the least ratio", FindBlockingRow([]float64{1, 6, 1, 0}, []float64{1, 4, 2, -1}, 1e-9, 1e-9), 2},
		{"the larger pivot of a near tie", FindBlockingRow([]float64{0, 1e-10, 1, 0}, []float64{1e-3, 1, 5, 0}, 1e-9, 1e-9), 1},
		{"no rate above the floor", FindBlockingRow([]float64{0, 1, 1, 0}, []float64{1e-10, -1, 0, 0}, 1e-9, 1e-9), -1},
	} {
		if c.actual != c.expected {
			t.Errorf("%s: actual %d, expected %d", c.name, c.actual, c.expected)
		}
	}
}
