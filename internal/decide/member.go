package decide

import (
	"errors"
	"math"
	"slices"

	"github.com/approachsim/approachsim/internal/branch"
	"github.com/approachsim/approachsim/internal/convex"
	"github.com/approachsim/approachsim/internal/kernel"
	"github.com/approachsim/approachsim/internal/solver"
)

// member is one convex set of the union, with its scratch buffers.
type member struct {
	*searchContext
	set        convex.Set
	workFactor float64 // multiplies the work of a projection or a response

	// The last response, and the half-space normal·x ≤ offset that contains the set and separates
	// it from the rewards. normal is 0 if there is none.
	mix, normal []float64
	offset      float64

	table, projectedRewards []float64 // by coordinate and action; by action
	reward, scratch, point  []float64 // by coordinate
}

func newMember(s *searchContext, set convex.Set) *member {
	newVector := func(size int) []float64 { return make([]float64, size) }
	return &member{
		searchContext: s, set: set.Clone(), workFactor: estimateWorkFactor(set), mix: newVector(s.m), normal: newVector(s.d),
		table: newVector(s.d * s.m), projectedRewards: newVector(s.m), reward: newVector(s.d), scratch: newVector(s.d), point: newVector(s.d),
	}
}

// estimateWorkFactor distinguishes a box, which projects by clamping, from a polytope, which
// needs a solver.
func estimateWorkFactor(set convex.Set) float64 {
	normals, _, ok := set.GetFaces()
	switch {
	case !ok:
		return 1
	case slices.ContainsFunc(normals, func(n []float64) bool { return kernel.FindMaxMagnitude(n) < 1 }):
		return 3
	}
	return 0.4
}

// findResponse sets m.mix to the nearest response to q, and returns a lower bound on
// min_p d(r(p, q), set).
func (m *member) findResponse(q []float64) float64 {
	m.work += m.workFactor * m.estimateResponseWork()
	rows := m.computeRows(m.table, q)
	// An unconverged response is still a mix, and only weakens the bounds.
	if _, err := m.set.FindResponse(m.mix, m.point, rows); err != nil && !errors.Is(err, solver.ErrIterationLimit) {
		m.recordError(err)
	}
	kernel.DotRows(m.reward, rows, m.mix)
	if m.computeDistanceGradient(m.normal) == 0 {
		return 0
	}
	// For an unbounded set, rounding can perturb a face's normal so that its support is infinite.
	if m.offset = m.set.ComputeSupport(m.scratch, m.normal); math.IsInf(m.offset, 1) {
		m.offset = kernel.Dot(m.normal, m.point)
	}
	kernel.CombineRows(m.projectedRewards, m.normal, rows)
	return max(kernel.Min(m.projectedRewards)-m.offset, 0)
}

// computeDistanceGradient returns the distance of m.reward from the set, and writes its gradient.
func (m *member) computeDistanceGradient(gradient []float64) float64 {
	clear(gradient)
	distance := m.projectReward()
	if distance <= roundingTolerance*m.span {
		return 0
	}
	copy(gradient, m.reward)
	kernel.Axpy(gradient, -1, m.point)
	length := kernel.Norm(gradient)
	if length == 0 {
		return 0
	}
	kernel.Scale(gradient, 1/length, gradient)
	return distance
}

// projectReward writes the projection of m.reward to m.point, and returns the distance.
func (m *member) projectReward() float64 {
	m.work += m.workFactor * m.estimateDistanceWork()
	return m.set.Project(m.point, m.reward)
}

// boundWithFixedMix bounds the gap on cell by playing one mix, given by its columns. Like the
// other bounds, it returns early on reaching cutoff.
func (m *member) boundWithFixedMix(columns []float64, cell [][]float64, cutoff float64) (bound float64) {
	for i, q := range cell {
		if i > 0 && m.ctx.Err() != nil {
			return bound + m.span // the span bounds the distance between rewards
		}
		kernel.DotRows(m.reward, columns, q)
		if bound = max(bound, m.projectReward()); bound >= cutoff {
			break
		}
	}
	return bound
}

// boundWithInterpolation bounds the gap on cell by responding to Σλᵢqᵢ with Σλᵢpᵢ. The reward
// is then a convex combination of the points (r(pᵢ, qⱼ) + r(pⱼ, qᵢ))/2, and distance is convex.
func (m *member) boundWithInterpolation(columns, cell [][]float64, cutoff float64) float64 {
	return branch.FindMaxOverPairs(len(cell), cutoff, func(i, j int) float64 {
		if m.ctx.Err() != nil {
			return math.Inf(1)
		}
		m.setMidpoint(columns, cell, i, j)
		return m.projectReward()
	})
}

func (m *member) setMidpoint(columns, cell [][]float64, i, j int) {
	kernel.DotRows(m.reward, columns[i], cell[j])
	kernel.DotRows(m.scratch, columns[j], cell[i])
	for k, x := range m.scratch {
		m.reward[k] = (m.reward[k] + x) / 2
	}
}

// boundWithIdentity is boundWithInterpolation for the response p = q over all mixes.
func (m *member) boundWithIdentity(cutoff float64) float64 {
	origin := m.game.Origin()
	return branch.FindMaxOverPairs(m.n, cutoff, func(i, j int) float64 {
		if m.ctx.Err() != nil {
			return math.Inf(1)
		}
		forward, backward := m.game.GetCell(i, j), m.game.GetCell(j, i)
		for k, o := range origin {
			m.reward[k] = ((forward[k] - o) + (backward[k] - o)) / 2
		}
		return m.projectReward()
	})
}
