package convex

import (
	"errors"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/optimize/convex/lp"
	"gonum.org/v1/gonum/stat/combin"

	"github.com/approachsim/approachsim/internal/kernel"
)

func TestProjectionIsOptimal(t *testing.T) {
	forEachSet(t, 150, func(t *testing.T, g generator, set Set, scale float64) {
		dim := set.Dim()
		normals, offsets, _ := set.GetFaces()
		var found [][]float64
		xs := g.drawVectors(8, dim, 2*scale)
		for _, x := range xs {
			p := slices.Clone(x)
			distance := set.Project(p, p)
			assertNear(t, "the distance", distance, floats.Distance(x, p, 2), 1e-12*scale)
			if signedDistance := set.GetSignedDistance(x); distance > 1e-12*scale || signedDistance > 0 {
				assertNear(t, "the signed distance", signedDistance, distance, responseTolerance*scale)
			}
			for i, normal := range normals {
				assertNear(t, "a face's excess", max(floats.Dot(normal, p)-offsets[i], 0), 0, 1e-12*scale)
			}
			// Points just outside, where the residual is mostly rounding error.
			for _, fraction := range []float64{0, 1e-15, 1e-12, 1e-8} {
				y := floats.AddScaledTo(make([]float64, dim), p, fraction, subtractVectors(x, p))
				assertNear(t, "a close point's distance", set.Project(y, y), fraction*distance, responseTolerance*scale)
			}
			found = append(found, p)
		}
		for i, x := range xs {
			residual := subtractVectors(x, found[i])
			tolerance := responseTolerance * scale * max(scale, kernel.Norm(residual))
			for _, other := range found {
				assertNear(t, "the advance of another point", max(floats.Dot(residual, subtractVectors(other, found[i])), 0), 0, tolerance)
			}
			if set.NewRecessionCone() == nil {
				assertNear(t, "the support", set.ComputeSupport(make([]float64, dim), residual), floats.Dot(residual, found[i]), tolerance)
			}
		}
	})
}

// computeBruteForceDistance tries the projection on every intersection of faces.
func computeBruteForceDistance(normals [][]float64, offsets, x []float64) float64 {
	excess := func(p []float64) []float64 {
		e := make([]float64, len(offsets))
		for i, normal := range normals {
			e[i] = floats.Dot(normal, p) - offsets[i]
		}
		return e
	}
	if len(offsets) == 0 || floats.Max(excess(x)) <= 0 {
		return 0
	}
	best := inf
	for size := 1; size <= min(len(x), len(offsets)); size++ {
		for _, chosen := range combin.Combinations(len(offsets), size) {
			a, b := mat.NewDense(size, len(x), nil), mat.NewVecDense(size, nil)
			for j, i := range chosen {
				a.SetRow(j, normals[i])
				b.SetVec(j, excess(x)[i])
			}
			var move mat.VecDense
			if move.SolveVec(a, b) == nil && floats.Max(excess(subtractVectors(x, move.RawVector().Data))) < 1e-12 {
				best = min(best, move.Norm(2))
			}
		}
	}
	return best
}

func TestPolytopeAndConeMatchBruteForce(t *testing.T) {
	for seed := range 300 {
		g := newGenerator(seed)
		set := g.drawSet("polytope", 1+g.IntN(3), 1)
		normals, offsets, _ := set.GetFaces()
		x, p := g.drawVector(set.Dim(), 2), make([]float64, set.Dim())
		assertNear(t, "the distance", set.Project(p, x), computeBruteForceDistance(normals, offsets, x), 1e-9)
		toCone := floats.Norm(x, 2)
		if cone := set.NewRecessionCone(); cone != nil {
			toCone = cone.Clone().Project(p, x)
		}
		assertNear(t, "the distance to the cone", toCone, computeBruteForceDistance(normals, make([]float64, len(offsets)), x), 1e-9)
	}
}

func TestSupportMatchesSimplex(t *testing.T) {
	for seed := 0; seed < 600; seed += 2 {
		g := newGenerator(seed)
		dim := 1 + g.IntN(5)
		a, b, w := g.drawVectors(dim+1+g.IntN(10), dim, 1), []float64{}, g.drawVector(dim, 1)
		inside := g.drawVector(dim, 1)
		for _, row := range a {
			b = append(b, floats.Dot(row, inside)+g.Float64())
		}
		// The dual: minimize b·y over y ≥ 0 with aᵀy = w.
		expected, _, err := lp.Simplex(b, mat.NewDense(dim, len(a), transposeRewards(a)), w, 1e-12, nil)
		if errors.Is(err, lp.ErrInfeasible) {
			expected = inf
		} else if err != nil {
			t.Fatal(err)
		}
		for _, scale := range scales {
			actual := mustSet(NewPolytope(a, scaleVector(scale, b))).ComputeSupport(inside, w)
			assertNear(t, "the support", actual/scale, expected, 1e-9*(1+min(math.Abs(expected), 1e3)))
		}
	}
}

func TestSupportIsAttainedOrUnbounded(t *testing.T) {
	forEachSet(t, 150, func(t *testing.T, g generator, set Set, scale float64) {
		w, p := g.drawVector(set.Dim(), 1), make([]float64, set.Dim())
		isUnbounded := false
		if cone := set.NewRecessionCone(); cone != nil {
			cone.Project(p, w)
			isUnbounded = kernel.Norm(p) > 1e-9
		}
		value := set.ComputeSupport(p, w)
		if isUnbounded != math.IsInf(value, 1) {
			t.Errorf("support %v, but recedes is %v", value, isUnbounded)
		} else if !isUnbounded {
			tolerance := 1e-11 * (scale + kernel.Norm(p))
			assertNear(t, "the value", floats.Dot(w, p), value, tolerance)
			floats.AddScaled(p, scale, w)
			assertNear(t, "the distance beyond the point", set.Project(p, p), scale*kernel.Norm(w), tolerance)
		}
	})
}

func TestTransformedSetContainsTransformedPoints(t *testing.T) {
	forEachSet(t, 60, func(t *testing.T, g generator, set Set, scale float64) {
		dim := set.Dim()
		shift, factors := g.drawVector(dim, 1e6*scale), slices.Repeat([]float64{0.5 / scale}, dim)
		moved := set.Transform(scaleVector(-1, shift), nil)
		back := moved.Transform(shift, factors)
		x, p := g.drawVector(dim, scale), make([]float64, dim)
		distance := set.Project(p, x)
		assertNear(t, "the distance far off", moved.Project(make([]float64, dim), floats.AddTo(make([]float64, dim), x, shift))/scale, distance/scale, 1e-6)
		assertNear(t, "the distance after a round trip", back.Project(make([]float64, dim), scaleVector(0.5/scale, x)), 0.5*distance/scale, 1e-6)
		if b, isBall := set.(*ball); !isBall || b.isPoint {
			factors[0] *= 1000
			image := transformPoints(p, x, factors)
			assertNear(t, "a mapped point's distance", set.Transform(x, factors).Project(image, image), 0, 1e-9)
		}
	})
}

func TestProjectionOntoAcuteVertex(t *testing.T) {
	for _, slope := range []float64{1e-3, 1e-6, 1e-9, 1e-12} {
		wedge, p := mustSet(NewPolytope([][]float64{{slope, 1}, {slope, -1}}, []float64{0, 0})), []float64{1, 0}
		assertNear(t, "the distance to the apex", wedge.Project(p, p), 1, 1e-12)
	}
}

func TestInteriorProjectionAndSignedDistance(t *testing.T) {
	for name, set := range map[string]Set{
		"halfspace":     mustSet(NewHalfspace([]float64{3, 0}, 3)),
		"box":           mustSet(NewBox([]float64{-1, -inf}, []float64{1, inf})),
		"flat box":      mustSet(NewBox([]float64{-1, 0}, []float64{1, 0})),
		"ball":          mustSet(NewBall([]float64{0, 0}, 1)),
		"flat polytope": mustSet(NewPolytope([][]float64{{0, 1}, {0, -2}, {1, 0}, {0, 0}}, []float64{0, 0, 1, 0})),
		"flat hull":     mustSet(NewHull([][]float64{{-1, 0}, {1, 0}, {0, 0}})),
	} {
		for _, at := range []float64{0.1, 0.7, 1} {
			x, p := []float64{at, 0}, make([]float64, 2)
			if distance := set.Project(p, x); distance != 0 || !slices.Equal(p, x) {
				t.Errorf("%s moves %v to %v, by %v", name, x, p, distance)
			}
			assertNear(t, name+"'s signed distance", set.GetSignedDistance(x), at-1, 1e-15)
		}
	}
}
