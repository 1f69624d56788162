package convex

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/approachsim/approachsim/internal/kernel"
	"github.com/approachsim/approachsim/internal/solver"
)

// maxDistance keeps squared distances finite. A small row can put a set much farther from the
// origin than the magnitude of its coefficients.
const maxDistance = 1e110

// NewHalfspace returns {x : normal·x ≤ offset}.
func NewHalfspace(normal []float64, offset float64) (Set, error) {
	if isZero(normal) {
		return nil, errors.New("the normal is zero; expected a nonzero vector")
	}
	return NewPolytope([][]float64{normal}, []float64{offset})
}

// NewPolytope returns {x : a x ≤ b}, which may be unbounded or lower-dimensional. Rows may be
// redundant, zero or of any magnitude.
func NewPolytope(a [][]float64, b []float64) (Set, error) {
	f := &faceSystem{dim: len(a[0])}
	var rowOfFace []int
	for i, row := range a {
		if isZero(row) {
			if b[i] < 0 {
				return nil, fmt.Errorf("the polytope is empty: row %d requires 0 ≤ %v", i+1, b[i])
			}
			continue
		}
		if f.addFace(row, b[i]); !isFinite(f.offsets[len(rowOfFace)]) {
			return nil, fmt.Errorf("row %d is too small relative to its bound %v: the normalized bound overflows", i+1, b[i])
		}
		rowOfFace = append(rowOfFace, i+1)
	}
	point, conflict := findFeasiblePoint(f, conflictTolerance)
	if conflict != nil {
		return nil, newConflictError(conflict, rowOfFace)
	}
	if distance := kernel.FindMaxMagnitude(point); !(distance <= maxDistance) {
		return nil, fmt.Errorf("the nearest point of the set is %.3g from 0; the limit is %g", distance, maxDistance)
	}
	return newPolyhedron(f, point), nil
}

func isZero(x []float64) bool { return kernel.FindMaxMagnitude(x) == 0 }

func newConflictError(conflict, rowOfFace []int) error {
	names := make([]string, len(conflict))
	for i, face := range slices.Sorted(slices.Values(conflict)) {
		names[i] = strconv.Itoa(rowOfFace[face])
	}
	last := len(names) - 1
	return fmt.Errorf("the polytope is empty: no point satisfies rows %s and %s together", strings.Join(names[:last], ", "), names[last])
}

// findFeasiblePoint returns a point of f near the origin, or else faces that conflict by more
// than the relative slack maxSlack.
func findFeasiblePoint(f *faceSystem, maxSlack float64) (point []float64, conflict []int) {
	if point, _ = projectOrigin(f, conflictTolerance); point != nil {
		return point, nil
	}
	// Badly scaled columns make faces nearly parallel, so retry with equilibrated columns.
	columnSizes := make([]float64, f.dim)
	for i, weight := range f.normals {
		columnSizes[i%f.dim] = max(columnSizes[i%f.dim], math.Abs(weight), minColumnSize)
	}
	scaled, row := &faceSystem{dim: f.dim}, make([]float64, f.dim)
	for i, offset := range f.offsets {
		for k, weight := range f.getNormal(i) {
			row[k] = weight / columnSizes[k]
		}
		scaled.addFace(row, offset)
	}
	point, conflict = projectOrigin(scaled, maxSlack)
	for k := range point {
		point[k] /= columnSizes[k]
	}
	return point, conflict
}

// minColumnSize keeps the scale of an unused coordinate finite.
const minColumnSize = 1e-100

// projectOrigin is findFeasiblePoint without equilibration.
func projectOrigin(f *faceSystem, maxSlack float64) (point []float64, conflict []int) {
	projector := solver.NewPolyhedronProjector(f.dim, f.normals, f.offsets)
	point = make([]float64, f.dim)
	if _, activeFaces, ok := projectWithSlack(projector, point, point, maxSlack); !ok {
		return nil, activeFaces
	}
	return point, nil
}

// projectWithSlack projects x. If rounding makes the faces of a lower-dimensional set conflict,
// it retries with a geometrically growing relative slack, up to maxSlack.
func projectWithSlack(projector *solver.PolyhedronProjector, dst, x []float64, maxSlack float64) (distance float64, activeFaces []int, ok bool) {
	for slack := 0.0; ; slack = math.Max(8*slack, solver.FaceTolerance) {
		distance, activeFaces, err := projector.Project(dst, x, slack)
		if ok := !errors.Is(err, solver.ErrInfeasible); ok || slack >= maxSlack {
			return distance, activeFaces, ok
		}
	}
}
