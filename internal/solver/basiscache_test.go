package solver

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// Each cached solution is compared with a new solver's, on games with and without ties, and on
// one with more bases than the cache holds.
func TestBasisCacheMatchesNewSolver(t *testing.T) {
	rng, cachedCount := rand.New(rand.NewPCG(8, 8)), 0
	for trial := range 40 {
		m, n, drawNumber := 1+rng.IntN(7), 1+rng.IntN(7), rng.NormFloat64
		if trial%2 == 0 {
			drawNumber = func() float64 { return float64(rng.IntN(3)) }
		}
		if trial == 1 {
			m, n = 12, 16
		}
		a, offset, g := make([]float64, m*n), make([]float64, n), NewMatrixGame(m, n)
		for i := range a {
			a[i] = drawNumber()
		}
		g.SetPayoffs(a)
		for range 3*g.cacheThreshold + 100 {
			for j := range offset {
				offset[j] = drawNumber() / 4
			}
			scale, reference := rng.NormFloat64(), NewMatrixGame(m, n)
			reference.SetPayoffs(a)
			actual, err := g.Solve(scale, offset)
			expected, _ := reference.Solve(scale, offset)
			if err != nil || math.Abs(actual.Value-expected.Value) > 1e-10 {
				t.Fatalf("trial %d: value %g, expected %g; %v", trial, actual.Value, expected.Value, err)
			}
		}
		if tableau := g.tableaus[0]; tableau != nil && tableau.cache != nil {
			cachedCount++
		}
	}
	if cachedCount < 25 {
		t.Errorf("only %d of 40 games kept their cache", cachedCount)
	}
}

// The payoffs change while a cache exists, have equal or nearly equal rows and columns, and
// have extreme scales. Each pair of mixes is tested against every action.
func TestBasisCacheSolvesDegenerateGames(t *testing.T) {
	rng, cachedCount := rand.New(rand.NewPCG(9, 9)), 0
	for trial := range 90 {
		m, n, unit := 1+rng.IntN(6), 1+rng.IntN(6), []float64{1, 1e-100, 1e100}[trial%3]
		g, a, offset := NewMatrixGame(m, n), make([]float64, m*n), make([]float64, n)
		for range 2 {
			noise := []float64{0, 1e-15, 1e-12, 1e-9, 1e-6}[rng.IntN(5)]
			for i := range a {
				a[i] = unit * (float64(rng.IntN(3)) + noise*rng.Float64())
			}
			copy(a[rng.IntN(m)*n:][:n], a)
			g.SetPayoffs(a)
			for range 3*g.cacheThreshold + 100 {
				scale := float64(rng.IntN(7) - 3)
				for j := range offset {
					offset[j] = unit * (float64(rng.IntN(3)) + noise*rng.Float64())
				}
				if g.getTableau(scale).cache != nil {
					cachedCount++
				}
				s, err := g.Solve(scale, offset)
				if err != nil {
					t.Fatalf("trial %d: %v", trial, err)
				}
				byRow, byColumn := make([]float64, m), make([]float64, n)
				for k, x := range a {
					byRow[k/n] += s.Column[k%n] * (scale*x + offset[k%n])
					byColumn[k%n] += s.Row[k/n] * (scale*x + offset[k%n])
				}
				if gap := max(slices.Max(byRow)-s.Value, s.Value-slices.Min(byColumn)); !(math.Abs(gap) <= 1e-8*unit) {
					t.Fatalf("trial %d: a gap of %g", trial, gap)
				}
			}
		}
	}
	if cachedCount < 10_000 {
		t.Errorf("only %d games used a cache", cachedCount)
	}
}
