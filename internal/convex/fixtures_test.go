package convex

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
)

// responseTolerance is relative to the scale. The most acute vertices drawn here amplify
// rounding error by about 1000.
const responseTolerance = 1e-11

var (
	scales   = []float64{1, 1e-9, 1e9}
	setKinds = []string{"point", "halfspace", "box", "ball", "polytope", "hull"}
	inf      = math.Inf(1)
)

func mustSet(g Set, err error) Set {
	if err != nil {
		panic(err)
	}
	return g
}

// generator draws test problems. Lattice values produce ties, duplicates and dependent vectors.
type generator struct {
	*rand.Rand
	lattice bool
}

func newGenerator(seed int) generator {
	return generator{rand.New(rand.NewPCG(uint64(seed), 7)), seed%2 == 1}
}

func (g generator) drawNumber() float64 {
	if g.lattice {
		return float64(g.IntN(5) - 2)
	}
	return g.NormFloat64()
}

func (g generator) drawVector(n int, scale float64) []float64 {
	x := make([]float64, n)
	for k := range x {
		x[k] = scale * g.drawNumber()
	}
	return x
}

func (g generator) drawVectors(count, dim int, scale float64) [][]float64 {
	xs := make([][]float64, count)
	for i := range xs {
		xs[i] = g.drawVector(dim, scale)
	}
	return xs
}

// drawSystem returns rows of very different sizes that inside satisfies, many with
// equality and some from both sides.
func (g generator) drawSystem(count int, inside []float64, scale float64) (a [][]float64, b []float64) {
	for range count {
		size := math.Pow(10, float64(g.IntN(25)-12))
		row := g.drawVector(len(inside), size)
		level := floats.Dot(row, inside)
		a, b = append(a, row), append(b, level)
		switch g.IntN(8) {
		case 0:
			a, b = append(a, scaleVector(-3, row)), append(b, -3*level)
		case 1, 2:
		default:
			b[len(b)-1] += math.Abs(g.drawNumber()) * size * scale
		}
	}
	return a, b
}

func (g generator) drawSet(kind string, dim int, scale float64) Set {
	at := g.drawVector(dim, scale)
	switch kind {
	case "point":
		return mustSet(NewPoint(at))
	case "halfspace":
		normal := g.drawVector(dim, 1)
		normal[g.IntN(dim)] = 1
		return mustSet(NewHalfspace(normal, at[0]))
	case "box":
		high := slices.Clone(at)
		for k := range at {
			high[k] += scale * []float64{0, 1, 2, inf}[g.IntN(4)]
			at[k] -= []float64{0, 0, inf}[g.IntN(3)]
		}
		return mustSet(NewBox(at, high))
	case "ball":
		return mustSet(NewBall(at, scale*math.Abs(g.drawNumber())))
	case "polytope":
		return mustSet(NewPolytope(g.drawSystem(1+g.IntN(4*dim), at, scale)))
	default:
		return mustSet(NewHull(g.drawVectors(1+g.IntN(4*dim), dim, scale)))
	}
}

// forEachSet runs check on seeded sets of every kind, at every scale.
func forEachSet(t *testing.T, count int, check func(t *testing.T, g generator, set Set, scale float64)) {
	for _, kind := range setKinds {
		for _, scale := range scales {
			t.Run(fmt.Sprintf("%s/%g", kind, scale), func(t *testing.T) {
				for seed := range count {
					g := newGenerator(seed)
					if check(t, g, g.drawSet(kind, 1+g.IntN(8), scale), scale); t.Failed() {
						t.Fatalf("seed %d", seed)
					}
				}
			})
		}
	}
}

func scaleVector(factor float64, x []float64) []float64 {
	return floats.ScaleTo(make([]float64, len(x)), factor, x)
}

func subtractVectors(x, y []float64) []float64 { return floats.SubTo(make([]float64, len(x)), x, y) }

// transposeRewards returns rewards in the layout of Set.FindResponse.
func transposeRewards(rewards [][]float64) (rows []float64) {
	for k := range rewards[0] {
		for _, r := range rewards {
			rows = append(rows, r[k])
		}
	}
	return rows
}

func assertNear(t *testing.T, label string, actual, expected, tolerance float64) {
	t.Helper()
	if actual != expected && !(math.Abs(actual-expected) <= tolerance) {
		t.Errorf("%s is %v, expected %v within %g", label, actual, expected, tolerance)
	}
}

// checkResponse checks that the response is a probability vector, and that point and gap
// describe the projection of its reward.
func checkResponse(t *testing.T, set Set, rewards [][]float64, tolerance float64) (gap float64, reward, point []float64) {
	t.Helper()
	mix, dim := make([]float64, len(rewards)), set.Dim()
	reward, point = make([]float64, dim), make([]float64, dim)
	gap, err := set.FindResponse(mix, point, transposeRewards(rewards))
	if err != nil || floats.Min(mix) < 0 {
		t.Errorf("mix %v, error %v", mix, err)
	}
	assertNear(t, "the mix's sum", floats.Sum(mix), 1, 1e-14)
	for a, r := range rewards {
		floats.AddScaled(reward, mix[a], r)
	}
	assertNear(t, "the distance to the point", floats.Distance(reward, point, 2), gap, tolerance)
	assertNear(t, "the reward's distance", set.Project(make([]float64, dim), reward), gap, tolerance)
	assertNear(t, "the point's distance", set.Project(make([]float64, dim), point), 0, tolerance)
	return gap, reward, point
}
