package solver

import (
	"math"

	"github.com/approachsim/approachsim/internal/kernel"
)

// NewUnitBoundedLP returns an LP for programs whose variables are at most about 1, such as the
// weights of a mix. Scaling can hide a significant term, so each optimum is also verified on
// the unscaled data. The caller must not modify the matrix before Reoptimize.
func NewUnitBoundedLP(rowCount, columnCount int) *LP {
	lp := NewLP(rowCount, columnCount)
	lp.hasUnitBounds = true
	return lp
}

// Tolerances of isOptimalUnscaled.
const (
	feasibilityTolerance  = 5e-10 // relative to max |row| + |b[i]|
	optimalityTolerance   = 1e-7  // relative to max |c|
	dualRoundingTolerance = 1e-14 // the rounding error of b·y and yA, relative to their terms
)

// solveChecked calls solveScaled. If hasUnitBounds is set and the result fails
// isOptimalUnscaled, it solves again without balanceMatrix.
func (lp *LP) solveChecked(c, b []float64, newMatrix bool) (LPSolution, error) {
	s, err := lp.solveScaled(c, b, newMatrix)
	if !lp.hasUnitBounds || err == nil && lp.isOptimalUnscaled(s, c, b) {
		return s, err
	}
	lp.equilibrateMatrix(lp.unscaledMatrix)
	lp.hasBasis = false
	if s, err = lp.solveScaled(c, b, true); err == nil && !lp.isOptimalUnscaled(s, c, b) {
		return LPSolution{}, errLPUnsolved
	}
	return s, err
}

// isOptimalUnscaled checks feasibility, and optimality by weak duality: for y ≥ 0, every
// feasible x ≤ 1 has c·x ≤ b·y + Σ (c − yA)⁺.
func (lp *LP) isOptimalUnscaled(s LPSolution, c, b []float64) bool {
	kernel.DotRows(lp.byRow, lp.unscaledMatrix, s.X)
	allowedGap := optimalityTolerance * kernel.FindMaxMagnitude(c)
	for i, activity := range lp.byRow {
		size := kernel.FindMaxMagnitude(lp.unscaledMatrix[i*lp.columnCount:][:lp.columnCount]) + math.Abs(b[i])
		if !(activity-b[i] <= feasibilityTolerance*size) {
			return false
		}
		allowedGap += float64(dualRoundingTolerance * size * s.Dual[i])
	}
	upperBound := kernel.Dot(s.Dual, b)
	kernel.CombineRows(lp.byColumn, s.Dual, lp.unscaledMatrix)
	for j, price := range lp.byColumn {
		upperBound += max(c[j]-price, 0)
	}
	return upperBound-s.Value <= allowedGap
}
