package solver

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
)

// computeExactValue returns the value of a game of two rows: the highest point of the
// columns' lower envelope, which is at an end or where two columns cross.
func computeExactValue(g testGame) float64 {
	getEntry := func(i, j int) *big.Rat { return new(big.Rat).SetFloat64(g.getPayoff(i, j)) }
	getSlope := func(j int) *big.Rat { return new(big.Rat).Sub(getEntry(1, j), getEntry(0, j)) }
	weights := []*big.Rat{new(big.Rat), big.NewRat(1, 1)}
	for j := range g.n {
		for k := range j {
			if divisor := new(big.Rat).Sub(getSlope(j), getSlope(k)); divisor.Sign() != 0 {
				weight := new(big.Rat).Sub(getEntry(0, k), getEntry(0, j))
				if weight.Quo(weight, divisor); weight.Sign() > 0 && weight.Cmp(weights[1]) < 0 {
					weights = append(weights, weight)
				}
			}
		}
	}
	value := math.Inf(-1)
	for _, weight := range weights {
		least := math.Inf(1)
		for j := range g.n {
			payoff := getSlope(j)
			rounded, _ := payoff.Add(payoff.Mul(payoff, weight), getEntry(0, j)).Float64()
			least = min(least, rounded)
		}
		value = max(value, least)
	}
	return value
}

// scatterPenalties replaces about a fraction of the cells by penalties of either sign.
func scatterPenalties(r *rand.Rand, g testGame, fraction, penalty float64) testGame {
	return makeGame(g.m, g.n, func(i, j int) float64 {
		if r.Float64() < fraction {
			return penalty * r.NormFloat64()
		}
		return g.getPayoff(i, j)
	})
}

func TestCertifiedValueMatchesRationalArithmetic(t *testing.T) {
	r := rand.New(rand.NewPCG(41, 42))
	for trial := range 600 {
		g := scatterPenalties(r, makeUniformGame(r, 2, 2+r.IntN(5)), 0.3, math.Pow(10, float64(3+trial%15)))
		s, err := SolveCertified(Domain{Size: g.m}, Domain{Size: g.n}, g.a, 0)
		if expected := computeExactValue(g); err != nil || !(math.Abs(s.Value-expected) <= 3e-11*math.Abs(expected)) {
			t.Fatalf("%v: value %v, error %v; expected %v", g, s.Value, err, expected)
		}
	}
}

func makeRandomDomain(r *rand.Rand, size int) Domain {
	if r.IntN(2) == 0 {
		return Domain{Size: size}
	}
	low := makeIntegerGame(r, 1, size, 5).a
	return Domain{size, low, makeGame(1, size, func(_, i int) float64 { return low[i] + float64(r.IntN(4)) }).a}
}

func TestBigFloatSimplexAgreesWithFloat64(t *testing.T) {
	r := rand.New(rand.NewPCG(43, 44))
	for _, kind := range gameKinds {
		for range 20 {
			g := kind.generate(r, 1+r.IntN(8), 1+r.IntN(8))
			row, column := makeRandomDomain(r, g.m), makeRandomDomain(r, g.n)
			reference := NewGameSolver(row, column)
			reference.SetPayoffs(g.a)
			expected, err := reference.Solve(1, nil)
			if err != nil {
				t.Fatal(err)
			}
			s, gap := solveBigFloat(row, column, g.a)
			if norm := floats.Norm(g.a, 1); !(gap <= 1e-40*norm && math.Abs(s.Value-expected.Value) <= 1e-8*norm) {
				t.Errorf("%s %v, sides %v and %v: value %v, gap %g; expected %v", kind.name, g, row, column, s.Value, gap, expected.Value)
			}
			if _, err := SolveCertified(row, column, g.a, 0); err != nil {
				t.Errorf("%s %v, sides %v and %v: %v", kind.name, g, row, column, err)
			}
		}
	}
}

// addPenalties prepends a row and a column that optimal play avoids. Some of their
// cells are penalties; the others are only slightly worse than the core's in [0, 1].
func addPenalties(r *rand.Rand, core testGame, penalty float64) testGame {
	fraction := []float64{0.5, 1}[r.IntN(2)]
	return makeGame(core.m+1, core.n+1, func(i, j int) float64 {
		excess := 1.0
		if r.Float64() < fraction {
			excess = penalty * (1 + r.Float64())
		}
		switch {
		case i == 0 && j == 0:
			return excess * r.NormFloat64()
		case i == 0:
			return -excess
		case j == 0:
			return 10 + excess
		}
		return core.getPayoff(i-1, j-1)
	})
}

func TestRefinedGameIgnoresUnusedPenalties(t *testing.T) {
	r := rand.New(rand.NewPCG(45, 46))
	for trial := range 200 {
		core := makeUniformGame(r, 1+r.IntN(12), 1+r.IntN(12))
		g := addPenalties(r, core, math.Pow(10, float64(6+trial%10)))
		refined, reference := NewRefinedGame(Domain{Size: g.m}, Domain{Size: g.n}, 1e-9), newLoadedSolver(core)
		refined.SetPayoffs(g.a)
		for range 4 {
			scale, offset := 0.5+r.Float64(), makeUniformGame(r, 1, g.n).a
			expected := mustSolveGame(t, reference, core, scale, offset[1:], 1e-11)
			s, err := refined.Solve(scale, offset)
			if err != nil || s.Row[0] != 0 || s.Column[0] != 0 {
				t.Fatalf("%v: solution %v, error %v", g, s, err)
			}
			gap, _ := computeRelativeGap(core, scale, offset[1:], &Solution{expected.Value, s.Row[1:], s.Column[1:]})
			if !(gap <= 1e-8 && math.Abs(s.Value-expected.Value) <= 1e-8) {
				t.Fatalf("%v: solution %v, gap %g; expected %v", g, s, gap, expected)
			}
		}
		if trial == 9 && testing.AllocsPerRun(5, func() { _, _ = refined.Solve(1, nil) }) > 0 {
			t.Error("a repeated refinement allocates")
		}
	}
}

// The game is too large for arbitrary precision, so clamping alone must solve it.
func TestLargeGameWithPenaltiesIsCertified(t *testing.T) {
	r := rand.New(rand.NewPCG(47, 48))
	tile := makeUniformGame(r, 9, 9)
	g := addPenalties(r, makeGame(470, 470, func(i, j int) float64 { return tile.getPayoff(i%9, j%9) }), 1e15)
	s, err := SolveCertified(Domain{Size: g.m}, Domain{Size: g.n}, g.a, 0)
	if expected := mustSolveGame(t, newLoadedSolver(tile), tile, 1, nil, 1e-13).Value; err != nil || math.Abs(s.Value-expected) > 1e-11 {
		t.Errorf("value %v, error %v; expected %v", s.Value, err, expected)
	}
}

// Each odd row would be best but for one penalty, which a weight of about 1/penalty deters.
func TestLargeGameWithScatteredPenaltiesIsCertified(t *testing.T) {
	r := rand.New(rand.NewPCG(49, 50))
	tile := makeUniformGame(r, 9, 9)
	expected := mustSolveGame(t, newLoadedSolver(tile), tile, 1, nil, 1e-13).Value
	for _, penalty := range []float64{1e12, 1e15} {
		g := makeGame(470, 470, func(i, j int) float64 {
			if i%2 == 1 && j == i {
				return -penalty
			}
			return tile.getPayoff(i%9, j%9) + float64(i%2)
		})
		s, err := SolveCertified(Domain{Size: g.m}, Domain{Size: g.n}, g.a, 0)
		if err != nil || math.Abs(s.Value-expected) > 1e3/penalty+1e-13 {
			t.Errorf("penalty %g: value %v, error %v; expected %v", penalty, s.Value, err, expected)
		}
	}
}

// Rows and columns are scaled over 30 decades, and the game is too large for arbitrary precision.
func TestUncertifiedValueIsAnError(t *testing.T) {
	tile := makeUniformGame(rand.New(rand.NewPCG(51, 52)), 30, 30)
	g := makeGame(470, 470, func(i, j int) float64 { return (tile.getPayoff(i%30, j%30) - 0.5) * math.Pow10(i%30+j%30) })
	s, err := SolveCertified(Domain{Size: g.m}, Domain{Size: g.n}, g.a, 0)
	if err != errValueUncertain {
		t.Errorf("value %v, error %v; expected %v", s.Value, err, errValueUncertain)
	}
}
