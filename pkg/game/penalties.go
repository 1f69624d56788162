package game

import (
	"math"

	"github.com/approachsim/approachsim/internal/kernel"
)

// penaltyRatio is the minimum ratio of a penalty to the ordinary payoffs.
const penaltyRatio = 1e4

// ComputeOrdinaryRange returns GetRange(k) reduced to the magnitude of the ordinary
// payoffs, if the others are penalties. Payoffs under 1/penaltyRatio of the largest
// are ordinary if they are a quarter of the non-zero payoffs, or fill a row.
func (g *Game) ComputeOrdinaryRange(k int) float64 {
	if g.IsDiagonal() {
		return g.GetRange(k)
	}
	n, largest := g.Opponent.Size, 0.0
	getRow := func(a int) []float64 { return g.byAgent[(a*g.Dim+k)*n:][:n] }
	for a := range g.Agent.Size {
		largest = max(largest, kernel.FindMaxMagnitude(getRow(a)))
	}
	for ordinaryMagnitude, ordinaryRange := largest, g.GetRange(k); ; {
		smallCount, nonZeroCount, largestSmall, hasSmallRow := 0, 0, 0.0, false
		for a := range g.Agent.Size {
			rowSmallCount := 0
			for _, payoff := range getRow(a) {
				if magnitude := math.Abs(payoff); 0 < magnitude && magnitude <= ordinaryMagnitude {
					if nonZeroCount++; magnitude*penaltyRatio < ordinaryMagnitude {
						rowSmallCount, largestSmall = rowSmallCount+1, max(largestSmall, magnitude)
					}
				}
			}
			smallCount += rowSmallCount
			hasSmallRow = hasSmallRow || rowSmallCount > 0 && kernel.FindMaxMagnitude(getRow(a))*penaltyRatio < ordinaryMagnitude
		}
		if smallCount == 0 || 4*smallCount < nonZeroCount && !hasSmallRow {
			return ordinaryRange
		}
		ordinaryMagnitude, ordinaryRange = largestSmall, g.GetRange(k)*(largestSmall/largest)
	}
}

// HasPenalties reports whether some coordinate's range is set by a few payoffs that
// are far larger than its ordinary ones.
func (g *Game) HasPenalties() bool {
	for k := range g.Dim {
		if g.ComputeOrdinaryRange(k) < g.GetRange(k) {
			return true
		}
	}
	return false
}
