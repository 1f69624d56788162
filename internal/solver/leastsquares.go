package solver

import (
	"errors"
	"math"

	"github.com/approachsim/approachsim/internal/kernel"
)

const (
	// orthogonalityTolerance is the cosine below which two vectors count as orthogonal.
	orthogonalityTolerance = 1e-14
	// A sum below cancellationTolerance times its terms' magnitudes counts as 0.
	cancellationTolerance = 4e-15
)

// ErrIterationLimit reports that a search for a nearest point reached its iteration limit.
var ErrIterationLimit = errors.New("the nearest-point search did not converge within its iteration limit")

// columnID identifies a column: a point or face, and for a difference of two hulls
// the point subtracted.
type columnID struct{ first, second int }

// columnOracle generates least-squares columns, which may be too many to enumerate.
type columnOracle interface {
	// findBestColumn returns the column most aligned with residual, whose norm is length. It
	// returns false if no column can reduce the residual.
	findBestColumn(residual []float64, length float64) (id columnID, ok bool)
	// writeColumn writes column id to dst. It returns false if that column no longer exists.
	writeColumn(dst []float64, id columnID) bool
}

// leastSquares minimises ‖target − Σ weightᵢ·columnᵢ‖ over weights ≥ 0 by the
// active-set method of Lawson and Hanson (1974, chapter 23). Each solve starts
// from the columns that the last one ended with.
type leastSquares struct {
	factors      updatedQR
	target       []float64
	residual     []float64
	residualNorm float64 // of the residual; exactly 0 when the target is reached

	// The active columns, in the order of the factors.
	ids         []columnID
	weights     []float64
	columnNorms []float64

	trial, entering []float64
}

func newLeastSquares(height int) leastSquares {
	return leastSquares{
		factors:     newUpdatedQR(height),
		target:      make([]float64, height),
		residual:    make([]float64, height),
		ids:         make([]columnID, 0, height),
		weights:     make([]float64, 0, height),
		columnNorms: make([]float64, 0, height),
		trial:       make([]float64, height),
		entering:    make([]float64, height),
	}
}

// setLastAxisTarget sets the column height, which must not exceed the one given at
// construction, and sets target to (0, …, 0, 1).
func (s *leastSquares) setLastAxisTarget(height int) {
	s.target, s.residual, s.entering = s.target[:height], s.residual[:height], s.entering[:height]
	clear(s.target)
	s.target[height-1] = 1
}

// resetActiveSet makes the next solve start with no active columns.
func (s *leastSquares) resetActiveSet() {
	s.ids, s.weights, s.columnNorms = s.ids[:0], s.weights[:0], s.columnNorms[:0]
}

// addWarmStartColumn adds a column to those that the next solve starts from.
func (s *leastSquares) addWarmStartColumn(id columnID, weight float64) {
	s.ids, s.weights = append(s.ids, id), append(s.weights, weight)
}

// solveWeights leaves feasible weights even when it returns an error.
func (s *leastSquares) solveWeights(oracle columnOracle) error {
	s.refactorActiveSet(oracle)
	// In exact arithmetic every step reduces the residual, so a long run of steps that do not is a
	// cycle caused by rounding.
	maxStallCount := 2*len(s.target) + 16
	minResidual, stallCount := s.residualNorm, 0
	for range 500 * maxStallCount {
		if s.residualNorm == 0 || stallCount > maxStallCount || !s.activateBestColumn(oracle) {
			return nil
		}
		s.optimizeWeights()
		if stallCount++; s.residualNorm < minResidual {
			minResidual, stallCount = s.residualNorm, 0
		}
	}
	return ErrIterationLimit
}

// refactorActiveSet factors the current values of the active columns.
func (s *leastSquares) refactorActiveSet(oracle columnOracle) {
	ids, weights := s.ids, s.weights
	s.resetActiveSet()
	s.factors.resetColumns(len(s.target))
	for i, id := range ids {
		if oracle.writeColumn(s.entering, id) {
			s.activateColumn(id, weights[i], kernel.Norm(s.entering))
		}
	}
	s.optimizeWeights()
}

// activateBestColumn activates the oracle's column if it can reduce the residual.
func (s *leastSquares) activateBestColumn(oracle columnOracle) bool {
	id, ok := oracle.findBestColumn(s.residual, s.residualNorm)
	if !ok || !oracle.writeColumn(s.entering, id) {
		return false
	}
	length := kernel.Norm(s.entering)
	return kernel.Dot(s.entering, s.residual) > orthogonalityTolerance*length*s.residualNorm && s.activateColumn(id, 0, length)
}

func (s *leastSquares) activateColumn(id columnID, weight, length float64) bool {
	if !s.factors.addColumn(s.entering, length) {
		return false
	}
	s.ids, s.weights, s.columnNorms = append(s.ids, id), append(s.weights, weight), append(s.columnNorms, length)
	return true
}

// optimizeWeights moves the weights to the unconstrained optimum over the active
// columns, dropping each column whose weight reaches 0 on the way.
func (s *leastSquares) optimizeWeights() {
	for {
		trial := s.trial[:len(s.ids)]
		copy(s.residual, s.target)
		s.residualNorm = s.factors.fitVector(trial, s.residual)
		step, leaving := math.Inf(1), -1
		for i, weight := range s.weights {
			if trial[i] > 0 {
				continue
			}
			stepToZero := 0.0
			if weight > 0 {
				stepToZero = weight / (weight - trial[i])
			}
			if stepToZero < step {
				step, leaving = stepToZero, i
			}
		}
		if leaving < 0 {
			copy(s.weights, trial)
			break
		}
		kernel.Scale(s.weights, 1-step, s.weights)
		kernel.Axpy(s.weights, step, trial)
		s.deactivateColumn(leaving)
	}
	if s.residualNorm <= cancellationTolerance*kernel.Dot(s.weights, s.columnNorms) {
		s.residualNorm = 0
		clear(s.residual)
	}
}

func (s *leastSquares) deactivateColumn(i int) {
	s.factors.removeColumn(i)
	s.ids = append(s.ids[:i], s.ids[i+1:]...)
	s.weights = append(s.weights[:i], s.weights[i+1:]...)
	s.columnNorms = append(s.columnNorms[:i], s.columnNorms[i+1:]...)
}
