package convex

import (
	"math"
	"math/big"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/combin"

	"github.com/approachsim/approachsim/internal/solver"
)

// drawIllScaled returns n numbers: a fifth are 0, and the rest have magnitudes down to 1e-12.
func (g generator) drawIllScaled(n int) []float64 {
	x := g.drawVector(n, 1)
	for k := range x {
		x[k] *= math.Pow(10, -float64(g.IntN(2)*g.IntN(13))) * min(float64(g.IntN(5)), 1)
	}
	return x
}

// computeExactMaximum is the largest values·p over the mixes with rows·p ≤ limit in every
// row, or −Inf. It tries every vertex, in rational arithmetic.
func computeExactMaximum(values []float64, rows [][]float64, limit float64) float64 {
	m, best := len(values), math.Inf(-1)
	toRationals := func(x ...float64) (exact []*big.Rat) {
		for _, v := range x {
			exact = append(exact, new(big.Rat).SetFloat64(v))
		}
		return exact
	}
	dot := func(x []float64, p []*big.Rat) *big.Rat {
		sum := new(big.Rat)
		for a, v := range toRationals(x[:m]...) {
			sum.Add(sum, v.Mul(v, p[a]))
		}
		return sum
	}
	var conditions [][]float64 // each ends with its limit
	for _, row := range rows {
		conditions = append(conditions, append(slices.Clone(row), limit))
	}
	for a := range m {
		conditions = append(conditions, make([]float64, m+1))
		conditions[len(rows)+a][a] = -1
	}
	for _, tight := range combin.Combinations(len(conditions), m-1) {
		system := [][]*big.Rat{toRationals(newOnes(m + 1)...)}
		for _, i := range tight {
			system = append(system, toRationals(conditions[i]...))
		}
		p := solveExactly(system)
		if p != nil && !slices.ContainsFunc(conditions, func(c []float64) bool { return dot(c, p).Cmp(toRationals(c[m])[0]) > 0 }) {
			value, _ := dot(values, p).Float64()
			best = max(best, value)
		}
	}
	return best
}

// solveExactly solves an augmented square system, or returns nil if it is singular.
func solveExactly(system [][]*big.Rat) (x []*big.Rat) {
	for c := range system {
		r := slices.IndexFunc(system[c:], func(row []*big.Rat) bool { return row[c].Sign() != 0 })
		if r < 0 {
			return nil
		}
		system[c], system[c+r] = system[c+r], system[c]
		for i, row := range system {
			if i != c && row[c].Sign() != 0 {
				factor := new(big.Rat).Quo(row[c], system[c][c])
				for j := range row {
					row[j].Sub(row[j], new(big.Rat).Mul(factor, system[c][j]))
				}
			}
		}
	}
	for c, row := range system {
		x = append(x, new(big.Rat).Quo(row[len(system)], row[c]))
	}
	return x
}

// Each kind of program is given the same problem: costs that are at most 0.
func TestIllScaledMaximaMatchExactArithmetic(t *testing.T) {
	for seed := range 200 {
		g := newGenerator(seed)
		m, dim := 3+g.IntN(2), 2+g.IntN(2)
		values, rows := g.drawIllScaled(m), g.drawIllScaled(dim*m)
		costs := slices.Collect(slices.Chunk(rows, m))
		best := computeExactMaximum(values, costs, -1e-13)
		checkMaximizer := func(kind string, maximize func(mix, values, rows []float64) (bool, error), rows []float64) {
			mix := make([]float64, m)
			feasible, err := maximize(mix, values, rows)
			violated := slices.ContainsFunc(costs, func(c []float64) bool { return floats.Dot(c, mix) > 1e-9 })
			if err != nil || feasible && violated || best > -inf && (!feasible || floats.Dot(values, mix) < best-1e-6) {
				t.Errorf("seed %d, %s: %v has value %g, expected %g; feasible %v, %v", seed, kind, mix, floats.Dot(values, mix), best, feasible, err)
			}
		}
		low, high := scaleVector(-inf, newOnes(dim)), make([]float64, dim)
		checkMaximizer("faces", NewMaximizer(mustSet(NewBox(low, high)), newOnes(dim)).Maximize, rows)

		corners := make([][]float64, 1<<dim)
		for i := range corners {
			for k := range dim {
				corners[i] = append(corners[i], -9*float64(i>>k&1))
			}
		}
		checkMaximizer("hull", NewMaximizer(mustSet(NewHull(corners)), newOnes(dim)).Maximize, rows)

		sumsToOne, cube := mustSet(NewBox(append(low, 1), append(high, 1))), solver.Domain{Size: m, Low: make([]float64, m), High: newOnes(m)}
		checkMaximizer("box", NewBoxMaximizer(sumsToOne, newOnes(dim+1), cube).Maximize, slices.Concat(rows, newOnes(m)))
	}
}

// Two or three faces cancel up to a small angle, and some mix's reward is on them all.
func TestNearlyOppositeFacesGiveNoFalseGap(t *testing.T) {
	for _, angle := range []float64{0, 1e-14, 1e-13, 1e-12, 1e-11, 1e-10, 1e-8} {
		rejectedCount := 0
		for seed := range 600 {
			g := newGenerator(2 * seed)
			dim, m := 2+g.IntN(4), 2+g.IntN(6)
			rewards, inside := g.drawVectors(m, dim, 1), make([]float64, dim)
			for _, reward := range rewards {
				floats.AddScaled(inside, 1/float64(m), reward)
			}
			a, closing := g.drawVectors(1+g.IntN(2), dim, 1), g.drawVector(dim, angle)
			for _, row := range a {
				floats.Sub(closing, row)
			}
			a = slices.Concat(a, [][]float64{closing}, g.drawVectors(g.IntN(4), dim, 1))
			var b []float64
			for _, row := range a {
				b = append(b, floats.Dot(row, inside))
			}
			gap, err := mustSet(NewPolytope(a, b)).FindResponse(make([]float64, m), make([]float64, dim), transposeRewards(rewards))
			if err == errIllConditionedVertex {
				rejectedCount++
			} else if err != nil || gap > 1e-9 {
				t.Errorf("angle %g, seed %d: a gap of %g, %v", angle, seed, gap, err)
			}
		}
		if rejectedCount > 15 || rejectedCount > 0 && (angle == 0 || angle == 1e-8) {
			t.Errorf("angle %g: %d of 600 rejected", angle, rejectedCount)
		}
	}
}

// Rounding a normal moves the apex by that error over the angle, which limits the accuracy.
func TestNearlyOppositeFacesKeepTrueGap(t *testing.T) {
	for _, angle := range []float64{1e-3, 1e-6, 1e-9, 1e-12} {
		wedge, tolerance := mustSet(NewPolytope([][]float64{{angle, 1}, {angle, -1}}, []float64{0, 0})), 5*0x1p-52/angle
		gap, _, _ := checkResponse(t, wedge, [][]float64{{3, 4}, {5, 9}}, tolerance)
		assertNear(t, "the gap", gap, 5, tolerance)
	}
}
