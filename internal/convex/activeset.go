package convex

import (
	"slices"

	"github.com/approachsim/approachsim/internal/kernel"
	"github.com/approachsim/approachsim/internal/solver"
)

// activeSetSolver finds the mix whose reward is nearest to a polyhedron.
//
// Each iteration treats the faces active at the reward's projection as equalities. The mix
// nearest to that affine subspace is a projection onto the rewards' hull, in the span of the
// active normals. A face that blocks the move within the subspace is activated too. The squared
// distance is smooth, so a suboptimal mix improves for any active set, and the search
// terminates because there are finitely many subspaces.
type activeSetSolver struct {
	*faceSystem
	project projectFunc
	hull    *solver.HullProjector

	isActive      []bool
	activeCount   int
	basis         *solver.Basis // of the active normals
	reducedRows   []float64     // the rewards' coordinates in basis
	reducedTarget []float64     // the subspace's coordinates in basis

	trialMix                              []float64
	reward, projected, iterate, direction []float64 // by coordinate
	slacks, rates                         []float64 // by face
}

func newActiveSetSolver(f *faceSystem, project projectFunc) *activeSetSolver {
	newVector := func() []float64 { return make([]float64, f.dim) }
	count := len(f.offsets)
	return &activeSetSolver{
		faceSystem: f, project: project, hull: solver.NewHullProjector(f.dim), basis: solver.NewBasis(f.dim),
		isActive: make([]bool, count), slacks: make([]float64, count), rates: make([]float64, count),
		reducedTarget: newVector(), reward: newVector(), projected: newVector(), iterate: newVector(), direction: newVector(),
	}
}

// minimizeDistance improves mix until it is optimal or gap ≤ tolerance. On entry, point, gap
// and activeFaces describe the projection of its reward.
func (s *activeSetSolver) minimizeDistance(mix, point, rows []float64, gap float64, activeFaces []int, tolerance float64) (float64, error) {
	s.trialMix = resizeBuffer(s.trialMix, len(mix))
	s.reducedRows = resizeBuffer(s.reducedRows, len(rows))
	copy(s.projected, point)
	// Rounding can hide the improvement of one iteration but not of the next.
	const maxStallCount = 3
	stallCount := 0
	for range 100 * (len(s.offsets) + s.dim) {
		distance, next, err := s.improveMix(rows, gap, activeFaces)
		if err != nil {
			return gap, err
		}
		if stallCount++; distance < gap {
			gap, stallCount = distance, 0
			copy(mix, s.trialMix)
			copy(point, s.projected)
		}
		if activeFaces = next; gap <= tolerance || stallCount > maxStallCount || s.matchesActiveSet(activeFaces) {
			return gap, nil
		}
	}
	return gap, solver.ErrIterationLimit
}

// improveMix updates trialMix and projected, and returns the new distance and active faces.
func (s *activeSetSolver) improveMix(rows []float64, gap float64, activeFaces []int) (distance float64, next []int, err error) {
	copy(s.iterate, s.projected)
	clear(s.isActive)
	s.basis.Reset()
	s.activeCount, s.reducedTarget = 0, s.reducedTarget[:0]
	for _, face := range activeFaces {
		s.activateFace(face, rows)
	}
	for isFirst := true; ; isFirst = false {
		rank := len(s.reducedTarget)
		if _, err := s.hull.ProjectColumns(s.trialMix, s.direction[:rank], s.reducedTarget, s.reducedRows[:rank*len(s.trialMix)]); err != nil {
			return 0, nil, err
		}
		kernel.DotRows(s.reward, rows, s.trialMix)
		face := s.advanceIterate()
		if face < 0 || isFirst {
			// Accepting a clear improvement at once avoids activating faces one by one.
			const minImprovement = 0.999
			if distance, next = s.project(s.projected, s.reward); face < 0 || distance < minImprovement*gap {
				return distance, next, nil
			}
		}
		s.activateFace(face, rows)
	}
}

// activateFace constrains iterate, which lies on face, to that face.
func (s *activeSetSolver) activateFace(face int, rows []float64) {
	s.isActive[face] = true
	s.activeCount++
	if axis := s.basis.Add(s.getNormal(face)); axis != nil {
		kernel.CombineRows(s.reducedRows[len(s.reducedTarget)*len(s.trialMix):][:len(s.trialMix)], axis, rows)
		s.reducedTarget = append(s.reducedTarget, kernel.Dot(axis, s.iterate))
	}
}

// advanceIterate moves iterate toward the reward within the subspace, up to the first blocking
// face. It returns that face, or −1 if there is none.
func (s *activeSetSolver) advanceIterate() int {
	if len(s.reducedTarget) == s.dim {
		return -1
	}
	copy(s.direction, s.reward)
	kernel.Axpy(s.direction, -1, s.iterate)
	s.basis.SubtractProjection(s.direction)
	kernel.DotRows(s.slacks, s.normals, s.iterate)
	for i, level := range s.slacks {
		s.slacks[i] = s.offsets[i] - level
	}
	step, face := s.findBlockingFace(s.rates, s.slacks, s.direction, func(i int) bool { return s.isActive[i] })
	if step >= 1 {
		return -1
	}
	kernel.Axpy(s.iterate, step, s.direction)
	return face
}

// matchesActiveSet reports whether activeFaces is the current active set, in which case the
// optimum for the subspace is optimal for the polyhedron.
func (s *activeSetSolver) matchesActiveSet(activeFaces []int) bool {
	return len(activeFaces) == s.activeCount && !slices.ContainsFunc(activeFaces, func(i int) bool { return !s.isActive[i] })
}
