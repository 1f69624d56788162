package decide

import (
	"math"
	"slices"

	"github.com/approachsim/approachsim/internal/branch"
	"github.com/approachsim/approachsim/internal/convex"
	"github.com/approachsim/approachsim/internal/kernel"
	"github.com/approachsim/approachsim/internal/solver"
)

// maxOrthantCount limits the root cells of the search over directions.
const maxOrthantCount = 1 << 10

// maxConeVertices is the size beyond which bounding one cone exceeds maxStepWork.
const maxConeVertices = 700

// supportFunc returns a maximizer of w·s over a set, or over its truncation.
type supportFunc func(w []float64) []float64

// coverPolarCone returns the generators of cones that cover the directions of finite support,
// or none if there would be too many.
func coverPolarCone(m *member) ([][][]float64, supportFunc) {
	normals, offsets, ok := m.set.GetFaces()
	if !ok {
		return listSignedCones(branch.NewSimplex(m.d), nil), newSupportFunc(m.set)
	}
	if len(normals) == 0 {
		return nil, nil
	}
	var axes [][]float64
	basis, normalSum := solver.NewBasis(m.d), make([]float64, m.d)
	for _, normal := range normals {
		if axis := basis.Add(normal); axis != nil {
			axes = append(axes, axis)
		}
		if len(axes) > maxConeVertices {
			return nil, nil
		}
		kernel.Axpy(normalSum, 1, normal)
	}
	// Linearly independent faces meet at an apex, which is the support point of their whole cone.
	if apex := make([]float64, m.d); len(axes) == len(normals) && !math.IsInf(m.set.ComputeSupport(apex, normalSum), 1) {
		return [][][]float64{normals}, func([]float64) []float64 { return apex }
	}
	cones := listSignedCones(axes, normals)
	if len(cones) == 0 {
		return nil, nil
	}
	truncated, err := truncatePolyhedron(m, normals, offsets)
	if err != nil {
		return nil, nil
	}
	return cones, newSupportFunc(truncated)
}

func newSupportFunc(bounded convex.Set) supportFunc {
	return func(w []float64) []float64 {
		point := make([]float64, len(w))
		bounded.ComputeSupport(point, w)
		return point
	}
}

// truncatePolyhedron returns a bounded subset with the same distance to every reward. Projection is
// nonexpansive, so the rewards' projections all lie within the span of each other.
func truncatePolyhedron(m *member, normals [][]float64, offsets []float64) (convex.Set, error) {
	kernel.DotRows(m.reward, m.computeRows(m.table, m.game.Opponent.NewUniformMix()), m.game.Agent.NewUniformMix())
	m.projectReward()
	normals, offsets = slices.Clone(normals), slices.Clone(offsets)
	for k, axis := range branch.NewSimplex(m.d) {
		normals = append(normals, axis, negateVector(axis))
		offsets = append(offsets, m.span+m.point[k], m.span-m.point[k])
	}
	return convex.NewPolytope(normals, offsets)
}

// listSignedCones returns the orthants of axes. If normals is not nil, it omits each signed
// axis that has a positive product with none of them.
func listSignedCones(axes, normals [][]float64) [][][]float64 {
	choices, count := make([][][]float64, len(axes)), 1
	for i, axis := range axes {
		for _, edge := range [2][]float64{axis, negateVector(axis)} {
			if normals == nil || slices.ContainsFunc(normals, func(n []float64) bool { return kernel.Dot(n, edge) > 0 }) {
				choices[i] = append(choices[i], edge)
			}
		}
		if count *= len(choices[i]); count > maxOrthantCount {
			return nil
		}
	}
	return branch.ListOrthants(nil, choices)
}

func negateVector(x []float64) []float64 {
	negative := make([]float64, len(x))
	kernel.Scale(negative, -1, x)
	return negative
}
