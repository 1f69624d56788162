package decide_test

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/approachsim/approachsim/internal/convex"
	"github.com/approachsim/approachsim/internal/decide"
	"github.com/approachsim/approachsim/internal/fixture"
	"github.com/approachsim/approachsim/internal/lifting"
)

const relativeTolerance = 1e-6 // relative to the span

func repeatValue(d int, value float64) []float64 { return slices.Repeat([]float64{value}, d) }

func newUpperBox(limits ...float64) convex.Set {
	return fixture.Must(convex.NewBox(repeatValue(len(limits), math.Inf(-1)), limits))
}

func getTolerance(r fixture.Payoffs) float64 {
	span, _ := lifting.NewIdentity(r.NewGame()).ComputeSpan()
	return relativeTolerance * span
}

// computeBounds decides the union of sets that are given in the payoffs' own coordinates.
func computeBounds(ctx context.Context, t testing.TB, r fixture.Payoffs, steps int, sets ...convex.Set) decide.Gap {
	t.Helper()
	g := r.NewGame()
	var members []convex.Set
	for _, set := range sets {
		members = append(members, set.Transform(g.Origin(), nil))
	}
	gap, err := decide.BoundGap(ctx, g, members, decide.Limits{Tolerance: getTolerance(r), MaxSteps: steps})
	if err != nil {
		t.Fatal(err)
	}
	if !(gap.Lower <= gap.Upper) || math.IsInf(gap.Upper, 0) || (gap.Lower == 0) != (gap.Witness == nil) {
		t.Fatalf("inconsistent answer %+v", gap)
	}
	return gap
}

// setFamily is a family of sets about the center of the unit cube, which grow with size.
type setFamily func(size float64) convex.Set

func drawSetFamilies(rng *rand.Rand, d int) []fixture.Named[setFamily] {
	vectors := make([][]float64, 2*d+2)
	for i := range vectors {
		for range d {
			vectors[i] = append(vectors[i], rng.NormFloat64())
		}
	}
	newPolytopeFamily := func(normals [][]float64) setFamily {
		return func(size float64) convex.Set {
			var offsets []float64
			for _, normal := range normals {
				sum, squares := 0.0, 0.0
				for _, x := range normal {
					sum, squares = sum+x, squares+x*x
				}
				offsets = append(offsets, sum/2+size*math.Sqrt(squares))
			}
			return fixture.Must(convex.NewPolytope(normals, offsets))
		}
	}
	var unboundedNormals [][]float64 // dependent normals of an unbounded set
	for _, v := range vectors {
		unboundedNormals = append(unboundedNormals, append([]float64{math.Abs(v[0])}, v[1:]...))
	}
	return []fixture.Named[setFamily]{
		{Name: "halfspace", Value: newPolytopeFamily(vectors[:1])},
		{Name: "wedge", Value: newPolytopeFamily(vectors[:2])},
		{Name: "polytope", Value: newPolytopeFamily(vectors)},
		{Name: "unbounded polytope", Value: newPolytopeFamily(unboundedNormals)},
		{Name: "orthant", Value: func(size float64) convex.Set { return newUpperBox(repeatValue(d, 0.4+size)...) }},
		{Name: "box", Value: func(size float64) convex.Set {
			return fixture.Must(convex.NewBox(repeatValue(d, 0.5-size), repeatValue(d, 0.5+size)))
		}},
		{Name: "ball", Value: func(size float64) convex.Set { return fixture.Must(convex.NewBall(repeatValue(d, 0.5), size)) }},
		{Name: "hull", Value: func(size float64) convex.Set {
			var points [][]float64
			for _, v := range vectors {
				for _, sign := range []float64{1, -0.5} {
					point := repeatValue(d, 0.5)
					for k := range point {
						point[k] += sign * size * v[k]
					}
					points = append(points, point)
				}
			}
			return fixture.Must(convex.NewHull(points))
		}},
		{Name: "point", Value: func(float64) convex.Set { return fixture.Must(convex.NewPoint(repeatValue(d, 0.5))) }},
	}
}

// computeGapAt is min_p d(r(p, q), S), for the union S, from the payoffs as given.
func computeGapAt(r fixture.Payoffs, q []float64, sets ...convex.Set) float64 {
	m, d := len(r), len(r[0][0])
	rows := make([]float64, d*m)
	for a := range m {
		for k, x := range r.ComputeReward(fixture.NewUnitVector(m, a), q) {
			rows[k*m+a] = x
		}
	}
	least := math.Inf(1)
	for _, set := range sets {
		least = min(least, fixture.Must(set.FindResponse(make([]float64, m), make([]float64, d), rows)))
	}
	return least
}

// findMinApproachableSize grows the set until it has no witness, which gives the least
// approachable size to within the tolerance.
func findMinApproachableSize(t testing.TB, r fixture.Payoffs, family setFamily) (size float64) {
	for range 30 {
		gap := computeBounds(t.Context(), t, r, 20_000, family(size))
		if gap.Lower <= getTolerance(r)/100 {
			break
		}
		high := 10.0
		for range 45 {
			if middle := (size + high) / 2; computeGapAt(r, gap.Witness, family(middle)) > 1e-12 {
				size = middle
			} else {
				high = middle
			}
		}
	}
	return size
}
