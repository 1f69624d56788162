package solver

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/optimize/convex/lp"
)

// makeSolvableProgram returns b and c for which a has an optimum of known value, by
// choosing a complementary pair of solutions with many ties.
func makeSolvableProgram(r *rand.Rand, a testGame) (c, b []float64, value float64) {
	x, y := make([]float64, a.n), make([]float64, a.m)
	c, b = make([]float64, a.n), make([]float64, a.m)
	split := func(solution, slack []float64, sign float64) {
		for k := range solution {
			if amount := float64(r.IntN(4)); r.IntN(2) == 0 {
				solution[k] = amount
			} else {
				slack[k] = sign * amount
			}
		}
	}
	split(x, c, -1)
	split(y, b, 1)
	for k, v := range a.a {
		b[k/a.n] += v * x[k%a.n]
		c[k%a.n] += v * y[k/a.n]
	}
	return c, b, floats.Dot(c, x)
}

// checkOptimality returns how s fails to be feasible, dual feasible and without a
// gap, if it does, for data of moderate size.
func checkOptimality(c []float64, a testGame, b []float64, s LPSolution, tolerance float64) error {
	excess, shortfall := make([]float64, a.m), make([]float64, a.n)
	floats.ScaleTo(excess, -1, b)
	copy(shortfall, c)
	for k, v := range a.a {
		excess[k/a.n] += v * s.X[k%a.n]
		shortfall[k%a.n] -= v * s.Dual[k/a.n]
	}
	primal, dual := 1+floats.Sum(s.X), 1+floats.Sum(s.Dual)
	gap := max(math.Abs(floats.Dot(c, s.X)-s.Value), math.Abs(floats.Dot(b, s.Dual)-s.Value))
	if !(floats.Min(s.X) >= 0 && floats.Min(s.Dual) >= 0 &&
		floats.Max(excess) <= tolerance*primal && floats.Max(shortfall) <= tolerance*dual && gap <= tolerance*primal*dual) {
		return fmt.Errorf("excess %g, shortfall %g, gap %g", floats.Max(excess), floats.Max(shortfall), gap)
	}
	return nil
}

func TestKnownPrograms(t *testing.T) {
	for _, p := range []struct {
		name    string
		c, a, b []float64
		value   float64
		err     error
	}{
		{"textbook", []float64{3, 5}, []float64{1, 0, 0, 2, 3, 2}, []float64{4, 12, 18}, 36, nil},
		{"negative bounds", []float64{-2, -3}, []float64{-1, -1, -1, -2}, []float64{-3, -4}, -7, nil},
		{"Beale's cycle", []float64{0.75, -150, 0.02, -6}, []float64{0.25, -60, -0.04, 9, 0.5, -90, -0.02, 3, 0, 0, 1, 0}, []float64{0, 0, 1}, 0.05, nil},
		{"Klee and Minty", []float64{100, 10, 1}, []float64{1, 0, 0, 20, 1, 0, 200, 20, 1}, []float64{1, 100, 10000}, 10000, nil},
		{"an equality, up to rounding", []float64{1}, []float64{1, -1}, []float64{0.3, -0.30000000000000004}, 0.3, nil},
		{"a huge inactive bound", []float64{-1, -1}, []float64{1, 1, -1, -2, -2, -1}, []float64{1e30, -3, -3}, -2, nil},
		{"a huge inactive cost", []float64{-1e30, 1, 1}, []float64{1, 1, 2, 1, 2, 1}, []float64{3, 3}, 2, nil},
		{"a row of rounding error", []float64{1, 1}, []float64{1e-17, -1e-17, 1, 2, 2, 1}, []float64{1, 3, 3}, 2, nil},
		{"all zero", []float64{0, 0}, []float64{0, 0}, []float64{0}, 0, nil},
		{"no constraints", []float64{-1}, nil, nil, 0, nil},
		{"no variables", nil, nil, []float64{1}, 0, nil},
		{"crossed bounds", []float64{1}, []float64{1, -1}, []float64{1, -2}, 0, ErrInfeasible},
		{"barely crossed bounds", []float64{1}, []float64{1, -1}, []float64{1, -1 - 1e-9}, 0, ErrInfeasible},
		{"crossed beside a huge bound", []float64{1}, []float64{1, -1, 1}, []float64{1, -2, 1e30}, 0, ErrInfeasible},
		{"a zero row below zero", []float64{1}, []float64{0}, []float64{-1}, 0, ErrInfeasible},
		{"infeasible, as is its dual", []float64{1, 1}, []float64{1, -1, -1, 1}, []float64{-1, -1}, 0, ErrInfeasible},
		{"a ray", []float64{1, 1}, []float64{1, -1}, []float64{-1}, 0, errUnbounded},
		{"a free column", []float64{1}, nil, nil, 0, errUnbounded},
		{"NaN", []float64{1}, []float64{math.NaN()}, []float64{1}, 0, errLPNotFinite},
		{"an infinite bound", []float64{1}, []float64{1}, []float64{math.Inf(1)}, 0, errLPNotFinite},
	} {
		solver := NewLP(len(p.b), len(p.c))
		for range 2 {
			if s, err := solver.Maximize(p.c, p.a, p.b); err != p.err || math.Abs(s.Value-p.value) > 1e-12*math.Abs(p.value) {
				t.Errorf("%s: actual %v, %v; expected %g, %v", p.name, s, err, p.value, p.err)
			}
		}
	}
}

func TestLPSolvesAllMatrixKinds(t *testing.T) {
	for _, kind := range gameKinds {
		t.Run(kind.name, func(t *testing.T) {
			r := rand.New(rand.NewPCG(11, 12))
			for _, shape := range gameShapes {
				solver := NewLP(shape[0], shape[1])
				for range 10 {
					a := kind.generate(r, shape[0], shape[1])
					floats.Scale(1/max(1, floats.Norm(a.a, math.Inf(1))), a.a)
					c, b, _ := makeSolvableProgram(r, a)
					s, err := solver.Maximize(c, a.a, b)
					for repeat := 0; err == nil && repeat < 4; repeat++ {
						if err = checkOptimality(c, a, b, s, 1e-8); err == nil {
							c, b, _ = makeSolvableProgram(r, a)
							s, err = solver.Reoptimize(c, b)
						}
					}
					if err != nil {
						t.Fatalf("%v: %v", shape, err)
					}
				}
			}
		})
	}
}

func TestLPValueIsScaleInvariant(t *testing.T) {
	r := rand.New(rand.NewPCG(13, 14))
	for trial := range 500 {
		a := makeIntegerGame(r, 1+r.IntN(12), 1+r.IntN(12), 9)
		c, b, expected := makeSolvableProgram(r, a)
		rows, columns, scale := drawPowersOfTen(r, a.m), drawPowersOfTen(r, a.n), []float64{1, 1e-9, 1e9}[trial%3]
		floats.Mul(b, rows)
		floats.Mul(c, columns)
		floats.Scale(scale, b)
		scaled := makeGame(a.m, a.n, func(i, j int) float64 { return rows[i] * a.getPayoff(i, j) * columns[j] })
		if s, err := NewLP(a.m, a.n).Maximize(c, scaled.a, b); err != nil || math.Abs(s.Value/scale-expected) > 1e-8*(1+math.Abs(expected)) {
			t.Errorf("trial %d: actual %g, %v; expected %g", trial, s.Value/scale, err, expected)
		}
	}
}

func TestLPStatusIsScaleInvariant(t *testing.T) {
	r := rand.New(rand.NewPCG(27, 28))
	for trial := range 5000 {
		a := makeIntegerGame(r, 3+r.IntN(6), 3+r.IntN(6), 5)
		c, b := makeIntegerGame(r, 1, a.n, 5).a, makeIntegerGame(r, 1, a.m, 5).a
		expected, expectedErr := NewLP(a.m, a.n).Maximize(c, a.a, b)
		rows, columns := drawPowersOfTen(r, a.m), drawPowersOfTen(r, a.n)
		floats.Mul(b, rows)
		floats.Mul(c, columns)
		scaled := makeGame(a.m, a.n, func(i, j int) float64 { return rows[i] * a.getPayoff(i, j) * columns[j] })
		if actual, err := NewLP(a.m, a.n).Maximize(c, scaled.a, b); err != expectedErr || math.Abs(actual.Value-expected.Value) > 1e-8 {
			t.Errorf("trial %d: actual %g, %v; expected %g, %v", trial, actual.Value, err, expected.Value, expectedErr)
		}
	}
}

func TestLPMatchesGonum(t *testing.T) {
	r := rand.New(rand.NewPCG(15, 16))
	normal := func(m, n int) testGame { return makeGame(m, n, func(int, int) float64 { return r.NormFloat64() }) }
	errorMap := map[error]error{nil: nil, lp.ErrInfeasible: ErrInfeasible, lp.ErrUnbounded: errUnbounded}
	outcomeCounts := map[error]int{}
	solver := NewLP(6, 5)
	for range 500 {
		c, a, b := normal(1, 5).a, normal(6, 5), normal(1, 6).a
		expected, gonumErr := maximizeWithGonum(c, a, b)
		s, err := solver.Maximize(c, a.a, b)
		if expectedErr, known := errorMap[gonumErr]; known && (err != expectedErr || err == nil && math.Abs(s.Value-expected) > 1e-8*(1+math.Abs(expected))) {
			t.Errorf("actual %g, %v; gonum has %g, %v", s.Value, err, expected, gonumErr)
		}
		outcomeCounts[gonumErr]++
	}
	for gonumErr := range errorMap {
		if outcomeCounts[gonumErr] < 30 {
			t.Errorf("only %d programs ended with %v", outcomeCounts[gonumErr], gonumErr)
		}
	}
}

func TestLPDoesNotAllocate(t *testing.T) {
	r := rand.New(rand.NewPCG(17, 18))
	a := makeUniformGame(r, 9, 7)
	c1, b1, _ := makeSolvableProgram(r, a)
	c2, b2, _ := makeSolvableProgram(r, a)
	solver := NewLP(a.m, a.n)
	allocations := testing.AllocsPerRun(20, func() {
		_, err1 := solver.Maximize(c1, a.a, b1)
		_, err2 := solver.Reoptimize(c2, b2)
		if err1 != nil || err2 != nil {
			t.Fatal(err1, err2)
		}
	})
	if allocations != 0 {
		t.Errorf("%g allocations", allocations)
	}
}
