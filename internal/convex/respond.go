package convex

import (
	"errors"
	"math"

	"github.com/approachsim/approachsim/internal/kernel"
	"github.com/approachsim/approachsim/internal/solver"
)

// maxSpreadRatio caps the rewards' range, as a multiple of the terms of the best pure action,
// so that a penalty on another action does not determine the tolerance.
const maxSpreadRatio = 1e3

// maxAmplification limits the factor by which a vertex may amplify an excess that is within
// feasibilityTolerance. Beyond it, solver error is indistinguishable from a true gap.
const maxAmplification = 1e7

var errIllConditionedVertex = errors.New("faces of the polytope are so nearly opposite that rounding decides whether a mix has a response; " +
	"to describe a flat set, give rows that are exactly opposite, with fractions in place of rounded decimals")

// projectFunc writes the projection of x, and returns the distance and the active faces.
type projectFunc func(dst, x []float64) (distance float64, activeFaces []int)

// responder finds responses for a polyhedron. In order of cost, it tries a pure action, the mix
// that minimizes the maximum excess normalᵢ·r − offsetᵢ, and the exact nearest mix.
type responder struct {
	*faceSystem
	project projectFunc

	excess      []float64 // at [face·actionCount+action]
	maxExcess   []float64 // by action
	reward      []float64
	game        *solver.MatrixGame
	actionCount int // of game
	refiner     *activeSetSolver
}

func newResponder(f *faceSystem, project projectFunc) *responder {
	return &responder{faceSystem: f, project: project, reward: make([]float64, f.dim), refiner: newActiveSetSolver(f, project)}
}

func (r *responder) findResponse(mix, point, rows []float64) (float64, error) {
	spread, isSeparated := r.computeExcesses(rows, len(mix))
	pure := kernel.ArgMin(r.maxExcess)
	kernel.SetOneHot(mix, pure)
	isOptimal := r.maxExcess[pure] <= 0 || len(r.offsets) == 1 || len(mix) == 1
	if !isOptimal {
		spread = min(spread, maxSpreadRatio*r.computeViolationSize(rows, len(mix), pure))
	}
	if !isOptimal && !isSeparated {
		r.minimizeMaxExcess(mix, spread)
	}
	kernel.DotRows(r.reward, rows, mix)
	gap, activeFaces := r.project(point, r.reward)
	if isOptimal || gap <= gapTolerance*spread {
		return gap, nil
	}
	excess := r.computeMaxExcess(mix, rows)
	gap, err := r.refiner.minimizeDistance(mix, point, rows, gap, activeFaces, gapTolerance*spread)
	excess = min(excess, r.computeMaxExcess(mix, rows))
	if excess <= feasibilityTolerance*spread && gap > max(maxAmplification*excess, feasibilityTolerance*spread) {
		return gap, errIllConditionedVertex
	}
	return gap, err
}

// computeViolationSize returns the size of the terms in an action's largest excess.
func (r *responder) computeViolationSize(rows []float64, actionCount, action int) float64 {
	face := 0
	for i := range r.offsets {
		if r.excess[i*actionCount+action] > r.excess[face*actionCount+action] {
			face = i
		}
	}
	size := math.Abs(r.offsets[face])
	for k, weight := range r.getNormal(face) {
		size += math.Abs(weight * rows[k*actionCount+action])
	}
	return size
}

// computeMaxExcess returns the largest excess of mix's reward over a face, or 0.
func (r *responder) computeMaxExcess(mix, rows []float64) (excess float64) {
	kernel.DotRows(r.reward, rows, mix)
	for i, offset := range r.offsets {
		excess = max(excess, kernel.Dot(r.getNormal(i), r.reward)-offset)
	}
	return excess
}

// computeExcesses sets excess and maxExcess. It returns the rewards' largest range along the
// normal of a violated face, and whether they all violate one face by more than solver error.
func (r *responder) computeExcesses(rows []float64, actionCount int) (spread float64, isSeparated bool) {
	r.excess, r.maxExcess = resizeBuffer(r.excess, len(r.offsets)*actionCount), resizeBuffer(r.maxExcess, actionCount)
	maxExcess := r.maxExcess
	kernel.Fill(maxExcess, math.Inf(-1))
	for i, offset := range r.offsets {
		excess := r.excess[i*actionCount:][:len(maxExcess)]
		kernel.CombineRows(excess, r.getNormal(i), rows)
		low, high := math.Inf(1), math.Inf(-1)
		for a := range excess {
			value := excess[a] - offset
			excess[a], maxExcess[a] = value, max(maxExcess[a], value)
			if value < low {
				low = value
			}
			if value > high {
				high = value
			}
		}
		if high > 0 {
			spread, isSeparated = max(spread, high-low), isSeparated || low > feasibilityTolerance*(high-low)
		}
	}
	return spread, isSeparated
}

// minimizeMaxExcess writes the minimax mix of the excess matrix. The caller uses it only as a
// starting point, so mix is left unchanged if the solver fails.
func (r *responder) minimizeMaxExcess(mix []float64, spread float64) {
	if r.actionCount != len(mix) {
		r.game, r.actionCount = solver.NewMatrixGame(len(r.offsets), len(mix)), len(mix)
	}
	// Clamp to ±spread: only a distant face or a penalty exceeds that, and it would dominate the
	// game's scale and round away the relevant entries.
	for i, value := range r.excess {
		if math.Abs(value) > spread {
			r.excess[i] = math.Copysign(spread, value)
		}
	}
	r.game.SetPayoffs(r.excess)
	if solution, err := r.game.Solve(1, nil); err == nil {
		copy(mix, solution.Column)
	}
}
