package decide

import (
	"github.com/approachsim/approachsim/internal/branch"
	"github.com/approachsim/approachsim/internal/convex"
	"github.com/approachsim/approachsim/internal/kernel"
)

// shrinkScales are the scale factors of a set's shrunken copies.
var shrinkScales = []float64{1. / 2, 3. / 4, 7. / 8, 15. / 16, 63. / 64, 255. / 256}

// newShrunkenSets returns copies of a set without faces, smallest first, shrunk toward an
// interior point. A hull's own response may lie on its boundary, where any interpolation error
// leaves the set; a shrunken copy's response has a margin.
func newShrunkenSets(m *member) []*member {
	if _, _, ok := m.set.GetFaces(); ok {
		return nil
	}
	center := make([]float64, m.d)
	for _, axis := range branch.NewSimplex(m.d) {
		for _, w := range [2][]float64{axis, negateVector(axis)} {
			m.set.ComputeSupport(m.point, w)
			kernel.Axpy(center, 1/float64(2*m.d), m.point)
		}
	}
	var cores []*member
	for _, scale := range shrinkScales {
		cores = append(cores, newMember(m.searchContext, shrinkSet(m.set, center, scale)))
	}
	return cores
}

// shrinkSet returns center + scale·(set − center).
func shrinkSet(set convex.Set, center []float64, scale float64) convex.Set {
	shift, scales := make([]float64, len(center)), make([]float64, len(center))
	for k, c := range center {
		shift[k], scales[k] = c*(1-1/scale), scale
	}
	return set.Transform(shift, scales)
}

// findSmallestShrunkenSet returns the smallest copy that has a response to q, or else m. The result's
// mix field is its response to q.
func (m *member) findSmallestShrunkenSet(cores []*member, q []float64) *member {
	best := m
	for low, high := 0, len(cores); low < high; {
		middle := (low + high) / 2
		if cores[middle].findResponse(q) > 0 {
			low = middle + 1
		} else {
			best, high = cores[middle], middle
		}
	}
	return best
}

// findNearbyResponse returns a response to q close to initialMix, or else m.mix. Responses that
// differ little between vertices interpolate well.
func (m *member) findNearbyResponse(initialMix, q []float64) []float64 {
	rows := m.computeRows(m.table, q)
	kernel.DotRows(m.reward, rows, initialMix)
	blended, mix := make([]float64, len(rows)), make([]float64, m.m)
	for _, stepSize := range [...]float64{1. / 64, 1. / 16, 1. / 4} {
		for i, x := range rows {
			blended[i] = stepSize*x + (1-stepSize)*m.reward[i/m.m]
		}
		m.work += m.workFactor * m.estimateResponseWork()
		if gap, err := m.set.FindResponse(mix, m.point, blended); err == nil && gap <= roundingTolerance*m.span {
			kernel.Scale(mix, stepSize, mix)
			kernel.Axpy(mix, 1-stepSize, initialMix)
			return mix
		}
	}
	return m.mix
}
