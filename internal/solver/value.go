package solver

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strconv"

	"github.com/approachsim/approachsim/internal/kahan"
	"github.com/approachsim/approachsim/internal/kernel"
)

var errValueUncertain = errors.New("the game is too large and ill-conditioned to solve to 6 digits of the payoffs in its optimal supports")

// Limits on the duality gap.
const (
	smallGameTolerance  = 1e-11 // of the value; enough to print 10 digits
	largeGameTolerance  = 1e-8  // of the mean absolute payoff in the supports
	failureTolerance    = 1e-6  // of the same
	refinementTolerance = 1e-14 // of the same; about the best that float64 attains
	// A game of up to this many cells takes milliseconds in arbitrary precision.
	smallGameCellCount = 1024
)

// SolveCertified returns a saddle point of the game x·Ay + shift, for the row-major
// matrix A. Its Value is the shortest decimal within the duality gap.
//
// It tries float64 first, and arbitrary precision only if the gap exceeds the tolerance.
func SolveCertified(row, column Domain, payoffs []float64, shift float64) (Solution, error) {
	var best Solution
	gap, magnitude := math.Inf(1), 0.0
	keepIfBetter := func(s *Solution) {
		if s == nil {
			return
		}
		if value, newGap, newMagnitude := certifySolution(row, column, payoffs, s); newGap < gap {
			best, gap, magnitude = Solution{value, slices.Clone(s.Row), slices.Clone(s.Column)}, newGap, newMagnitude
		}
	}
	minMagnitude := findSmallestMagnitude(payoffs) // for supports whose payoffs are all 0
	isAccurate := func() bool { return gap <= largeGameTolerance*max(magnitude, minMagnitude) }

	// The second solve rebuilds the optimal tableau without the pivots' rounding errors.
	refined := NewRefinedGame(row, column, refinementTolerance)
	for attempt := 0; attempt < 2 && !isAccurate(); attempt++ {
		refined.SetPayoffs(payoffs)
		solution, err := refined.Solve(1, nil)
		if err == errGameNotFinite {
			return Solution{}, err
		}
		keepIfBetter(solution)
	}
	isSmall := len(payoffs) <= smallGameCellCount
	if !isSmall && !isAccurate() && row.Low == nil && column.Low == nil {
		keepIfBetter(solveWithoutPenalties(payoffs, row.Size, column.Size))
	}
	// Clamping costs three digits, which are cheap to recover in a small game.
	if !isAccurate() || isSmall && (gap > 0 && refined.clamped != nil || gap > smallGameTolerance*math.Abs(best.Value+shift)) {
		if precise, preciseGap := solveBigFloat(row, column, payoffs); preciseGap < gap {
			best, gap = precise, preciseGap
			_, _, magnitude = certifySolution(row, column, payoffs, &best)
		}
	}
	if !(gap <= failureTolerance*max(magnitude, minMagnitude, math.Abs(shift))) {
		return Solution{}, errValueUncertain
	}
	// The payoffs themselves are rounded, by half an ulp each.
	best.Value = RoundToUncertainty(best.Value+shift, gap+epsilon/2*magnitude)
	return best, nil
}

// certifySolution returns a solution's payoff, its duality gap, which bounds the
// payoff's distance from the value, and its mean absolute payoff. Sums are
// compensated, so large payoffs that cancel cannot hide a gap.
func certifySolution(row, column Domain, payoffs []float64, s *Solution) (value, gap, magnitude float64) {
	m, n := row.Size, column.Size
	byRow, byColumn := make([]kahan.Dot, m), make([]kahan.Dot, n)
	for i, x := range s.Row {
		for j, payoff := range payoffs[i*n:][:n] {
			byRow[i].Add(payoff, s.Column[j])
			byColumn[j].Add(-payoff, x)
			magnitude += math.Abs(x * payoff * s.Column[j])
		}
	}
	rowSlopes, columnSlopes := make([]float64, m), make([]float64, n)
	var total kahan.Dot
	for i, sum := range byRow {
		rowSlopes[i] = sum.Round()
		total.Add(rowSlopes[i], s.Row[i])
	}
	for j, sum := range byColumn {
		columnSlopes[j] = sum.Round()
	}
	value = total.Round()
	gap = row.computeRegret(s.Row, rowSlopes) + column.computeRegret(s.Column, columnSlopes)
	// Rounding leaves the sum of a mix near 1, not at it.
	rowExcess, columnExcess := row.computeExcessWeight(s.Row), column.computeExcessWeight(s.Column)
	return value - value*(rowExcess+columnExcess), gap, magnitude
}

// findSmallestMagnitude returns the least non-zero |x[i]|, or 1 if there is none.
func findSmallestMagnitude(x []float64) float64 {
	smallest := cmp.Or(kernel.FindMaxMagnitude(x), 1)
	for _, element := range x {
		if element != 0 {
			smallest = min(smallest, math.Abs(element))
		}
	}
	return smallest
}

// computeExcessWeight returns Σx − 1 for a mix, and 0 for a point of a box.
func (d Domain) computeExcessWeight(x []float64) float64 {
	if d.Low != nil {
		return 0
	}
	var sum kahan.Dot
	sum.Add(-1, 1)
	for _, weight := range x {
		sum.Add(weight, 1)
	}
	return sum.Round()
}

// RoundToUncertainty returns x with the fewest significant digits that move it by
// at most uncertainty.
func RoundToUncertainty(x, uncertainty float64) float64 {
	if math.Abs(x) <= uncertainty {
		return 0
	}
	for precision := range 16 {
		if rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'e', precision, 64), 64); math.Abs(rounded-x) <= uncertainty {
			return rounded
		}
	}
	return x
}

// FindShift returns the number nearest to 0 between the pure maximin and minimax of
// a row-major matrix. Subtracting it removes a common offset, and it is never
// larger in magnitude than the value.
func FindShift(payoffs []float64, columnCount int) float64 {
	maximin, low, high := math.Inf(-1), make([]float64, columnCount), make([]float64, columnCount)
	for row := range slices.Chunk(payoffs, columnCount) {
		maximin = max(maximin, kernel.Min(row))
	}
	kernel.FindColumnBounds(low, high, payoffs, len(payoffs)/columnCount)
	return min(max(0, maximin), kernel.Min(high))
}
