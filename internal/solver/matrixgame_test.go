package solver

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/optimize/convex/lp"
)

// computeRelativeGap returns s's duality gap in the game scale·a + offset, relative to
// its range, or an error if s is not two mixes and a value between their bounds.
func computeRelativeGap(g testGame, scale float64, offset []float64, s *Solution) (float64, error) {
	for _, mix := range [][]float64{s.Row, s.Column} {
		if !(floats.Min(mix) >= 0 && math.Abs(floats.Sum(mix)-1) < 1e-13) {
			return 0, fmt.Errorf("%v is not a mix", mix)
		}
	}
	if offset == nil {
		offset = make([]float64, g.n)
	}
	// Measuring from the first payoff keeps a large shift from hiding the gap.
	origin := scale*g.a[0] + offset[0]
	shifted := makeGame(g.m, g.n, func(i, j int) float64 { return scale*(g.getPayoff(i, j)-g.a[0]) + (offset[j] - offset[0]) })
	byRow, byColumn := make([]float64, g.m), make([]float64, g.n)
	for k, v := range shifted.a {
		byRow[k/g.n] += v * s.Column[k%g.n]
		byColumn[k%g.n] += v * s.Row[k/g.n]
	}
	lower, upper, span := floats.Min(byColumn), floats.Max(byRow), floats.Max(shifted.a)-floats.Min(shifted.a)
	slack := 1e-13 * (span + math.Abs(scale*g.a[0]) + math.Abs(offset[0]))
	if value := s.Value - origin; !(lower-slack <= value && value <= upper+slack) {
		return 0, fmt.Errorf("value %g is outside [%g, %g]", s.Value, origin+lower, origin+upper)
	}
	if span == 0 {
		return 0, nil
	}
	return (upper - lower) / span, nil
}

func mustSolveGame(t *testing.T, solver *MatrixGame, g testGame, scale float64, offset []float64, limit float64) *Solution {
	t.Helper()
	s, err := solver.Solve(scale, offset)
	gap := 0.0
	if err == nil {
		gap, err = computeRelativeGap(g, scale, offset, s)
	}
	if err != nil || !(gap <= limit) {
		t.Fatalf("%d×%d at scale %g: gap %g, error %v", g.m, g.n, scale, gap, err)
	}
	return s
}

func newLoadedSolver(g testGame) *MatrixGame {
	solver := NewMatrixGame(g.m, g.n)
	solver.SetPayoffs(g.a)
	return solver
}

func TestKnownGames(t *testing.T) {
	for _, c := range []struct {
		game  testGame
		value float64
		mix   []float64
	}{
		{testGame{4, 4, []float64{0, 1, 0, -1, -1, 0, 1, 1, 0, -1, 0, 1, 1, -1, -1, 0}}, 0, nil},
		{testGame{4, 4, []float64{-100, 0, 0, -100, 0, 0, 0, -100, -100, 0, 0, 0, 0, 0, 0, -50}}, -100.0 / 3, nil},
		{testGame{3, 3, []float64{-1, -1, -1, 0, 0, 0, -1, -1, -10000}}, 0, nil},
		{testGame{3, 3, []float64{113, 65, 112, 141, 93, -56, 120, 73, -76}}, 502.0 / 7, nil},
		{testGame{3, 3, []float64{0, -0.25, 0.5, 0.25, 0, -0.05, -0.5, 0.05, 0}}, 0, []float64{1.0 / 16, 10.0 / 16, 5.0 / 16}},
		{testGame{3, 3, []float64{3, 0, -3, 0, 3, -4, 0, 0, 1}}, 0.25, nil},
	} {
		span := floats.Max(c.game.a) - floats.Min(c.game.a)
		for _, scale := range []float64{1, 1e-9, 1e9, 1e-300, 1e300} {
			for _, shift := range []float64{0, -7, 1000} {
				g := makeGame(c.game.m, c.game.n, func(i, j int) float64 { return scale * (c.game.getPayoff(i, j) + shift) })
				s := mustSolveGame(t, newLoadedSolver(g), g, 1, nil, 1e-13)
				if actual := s.Value/scale - shift; math.Abs(actual-c.value) > 1e-12*span {
					t.Errorf("%v at scale %g, shift %g: value %g, expected %g", c.game.a, scale, shift, actual, c.value)
				}
				if c.mix != nil && !(floats.EqualApprox(s.Row, c.mix, 1e-11) && floats.EqualApprox(s.Column, c.mix, 1e-11)) {
					t.Errorf("%v: mixes %v and %v, expected %v", c.game.a, s.Row, s.Column, c.mix)
				}
			}
		}
	}
}

var gameShapes = [][2]int{{1, 1}, {1, 7}, {7, 1}, {2, 2}, {3, 3}, {4, 6}, {6, 4}, {10, 10}, {13, 31}, {31, 13}, {40, 40}}

func TestMatrixGameSolvesAllMatrixKinds(t *testing.T) {
	for _, kind := range gameKinds {
		t.Run(kind.name, func(t *testing.T) {
			r := rand.New(rand.NewPCG(1, 2))
			for _, shape := range gameShapes {
				warm := NewMatrixGame(shape[0], shape[1])
				for trial := range 18 {
					unscaled := kind.generate(r, shape[0], shape[1])
					scale, shift := []float64{1, 1e-9, 1e9}[trial%3], []float64{0, -1e6}[trial%2]
					g := makeGame(unscaled.m, unscaled.n, func(i, j int) float64 { return scale * (unscaled.getPayoff(i, j) + shift) })
					mustSolveGame(t, newLoadedSolver(g), g, 1, nil, 1e-8)
					warm.SetPayoffs(g.a)
					for _, factor := range []float64{1, -1, 0, 1e-14, -1e14} {
						mustSolveGame(t, warm, g, factor, nil, 1e-8)
						mustSolveGame(t, warm, g, factor/scale, makeTiedGame(r, 1, g.n).a, 1e-8)
					}
				}
			}
		})
	}
}

// Actions that differ in the ninth digit lead through nearly singular bases, and
// so through every kind of recovery.
func TestRecoveryOnNearDuplicateActions(t *testing.T) {
	r := rand.New(rand.NewPCG(29, 30))
	maxRecoveryCount := 0
	for range 2000 {
		g := addNoise(makeRepeatedGame)(r, 2+r.IntN(30), 2+r.IntN(30))
		solver := newLoadedSolver(g)
		mustSolveGame(t, solver, g, 1, nil, 1e-8)
		maxRecoveryCount = max(maxRecoveryCount, solver.recoveryCount)
	}
	if !slices.ContainsFunc(recoveryAttempts[:maxRecoveryCount], func(a simplexAttempt) bool { return a.perturbed }) {
		t.Errorf("no game needed a perturbed restart: at most %d recoveries", maxRecoveryCount)
	}
}

func TestOffsetsThatCancelThePayoffs(t *testing.T) {
	offset := []float64{-0x1p40, 0x1p41}
	s, err := newLoadedSolver(testGame{2, 2, []float64{0x1p40 + 3, -0x1p41, 0x1p40, -0x1p41 + 1}}).Solve(1, offset)
	if expected := []float64{0.25, 0.75}; err != nil || !floats.EqualApprox(s.Row, expected, 1e-14) || !floats.EqualApprox(s.Column, expected, 1e-14) {
		t.Errorf("actual %v, %v; expected both mixes %v", s, err, expected)
	}
}

func TestRectangularAndLargeGames(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for _, shape := range [][2]int{{2, 5000}, {5000, 2}, {150, 150}} {
		for _, g := range []testGame{makeUniformGame(r, shape[0], shape[1]), makeTiedGame(r, shape[0], shape[1])} {
			mustSolveGame(t, newLoadedSolver(g), g, 1, nil, 1e-11)
		}
	}
}

func TestGameValuesMatchGonum(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	for range 100 {
		g := makeUniformGame(r, 1+r.IntN(9), 1+r.IntN(9))
		// With positive payoffs, 1/value is the largest Σy with Ay ≤ 1.
		ones := func(n int) []float64 { return slices.Repeat([]float64{1}, n) }
		total, err := maximizeWithGonum(ones(g.n), g, ones(g.m))
		if s := mustSolveGame(t, newLoadedSolver(g), g, 1, nil, 1e-12); err != nil || math.Abs(s.Value-1/total) > 1e-10 {
			t.Errorf("%v: value %g, gonum's %g (%v)", g, s.Value, 1/total, err)
		}
	}
}

func maximizeWithGonum(c []float64, a testGame, b []float64) (float64, error) {
	standard, cost := mat.NewDense(a.m, a.n+a.m, nil), make([]float64, a.n+a.m)
	for i := range a.m {
		copy(standard.RawRowView(i), a.a[i*a.n:][:a.n])
		standard.Set(i, a.n+i, 1)
	}
	floats.ScaleTo(cost[:a.n], -1, c)
	value, _, err := lp.Simplex(cost, standard, b, 1e-12, nil)
	return -value, err
}

func TestMixesAreExactOffTheSupport(t *testing.T) {
	g := testGame{3, 3, []float64{0.3, 0.1, 0.9, 0.1, 0.7, 0.8, 0, 0.1, 0.7}}
	solver := newLoadedSolver(g)
	if s := mustSolveGame(t, solver, g, 1, nil, 1e-14); s.Row[2] != 0 || s.Column[2] != 0 {
		t.Errorf("dominated actions have weight: %v", s)
	}
	s := mustSolveGame(t, solver, g, 1, []float64{0, 5, 5}, 1e-14)
	if pure := []float64{1, 0, 0}; !slices.Equal(s.Row, pure) || !slices.Equal(s.Column, pure) {
		t.Errorf("a pure saddle point is inexact: %v", s)
	}
}

func TestNonFiniteGamesAreRejected(t *testing.T) {
	g := makeUniformGame(rand.New(rand.NewPCG(7, 8)), 5, 9)
	solver := newLoadedSolver(g)
	assertRejected := func(label string, scale float64, offset []float64) {
		t.Helper()
		if _, err := solver.Solve(scale, offset); err != errGameNotFinite {
			t.Errorf("%s: actual error %v", label, err)
		}
		solver.SetPayoffs(g.a)
		mustSolveGame(t, solver, g, 1, nil, 1e-12)
	}
	for _, nonFinite := range []float64{math.NaN(), math.Inf(1), math.Inf(-1)} {
		assertRejected(fmt.Sprint("scale ", nonFinite), nonFinite, nil)
		for k := range g.a {
			a := slices.Clone(g.a)
			a[k] = nonFinite
			solver.SetPayoffs(a)
			assertRejected(fmt.Sprint("payoff ", k, " is ", nonFinite), float64(k%2), nil)
			assertRejected(fmt.Sprint("offset ", k%g.n, " is ", nonFinite), float64(k%2), a[k-k%g.n:][:g.n])
		}
	}
}

func TestCorruptTableauIsDetectedAndRebuilt(t *testing.T) {
	r := rand.New(rand.NewPCG(9, 10))
	g := makeUniformGame(r, 10, 10)
	solver := newLoadedSolver(g)
	mustSolveGame(t, solver, g, 1, nil, 1e-11)
	for _, perturbation := range []float64{1e-7, 1, 1e200, math.NaN()} {
		initialRecoveryCount := solver.recoveryCount
		for i := range g.m {
			floats.AddScaled(solver.tableaus[0].getRow(i), perturbation, makeUniformGame(r, 1, g.n).a)
		}
		mustSolveGame(t, solver, g, 5, makeUniformGame(r, 1, g.n).a, 1e-11)
		if solver.recoveryCount == initialRecoveryCount {
			t.Errorf("perturbation %g was not detected", perturbation)
		}
	}
}
