package target

import (
	"math"
	"slices"

	"github.com/approachsim/approachsim/internal/kernel"
	"github.com/approachsim/approachsim/pkg/game"
)

// Tolerances, relative to the numbers involved.
const (
	solverTolerance    = 1e-9    // the accuracy of the solvers
	relativeRounding   = 0x1p-49 // of one input number: 8 units in the last place
	oppositeTolerance  = 4e-16   // two unit normals that differ by rounding alone
	zeroResolution     = 1e-15   // a smaller average or cosine is 0
	rewardRounding     = 1e-14   // of one mix's reward
	sumRounding        = 1e-13   // of a sum over rounds
	squaredSumRounding = 1e-26
	planarResolution   = 1e-12     // smaller features of an outline are not drawn
	benchmarkAccuracy  = 1e-6      // within it, a bound on a benchmark counts as exact
	minPositive        = 0x1p-1000 // an absolute floor that avoids division by 0
)

// roundingTolerance is the distance that rounding can explain. It depends on the direction,
// since large numbers in one coordinate cause no error in another.
type roundingTolerance struct {
	floor            float64
	coordinateErrors []float64 // by coordinate; may be nil
}

// newGameTolerance returns the tolerance for a game's own rewards.
func newGameTolerance(g *game.Game, span float64) roundingTolerance {
	coordinateErrors := make([]float64, g.Dim)
	for k := range coordinateErrors {
		coordinateErrors[k] = relativeRounding * (getMagnitude(g, k) + math.Abs(g.Origin()[k])/2)
	}
	return roundingTolerance{solverTolerance * span, coordinateErrors}
}

// getMagnitude returns the largest magnitude of a coordinate, from the origin.
func getMagnitude(g *game.Game, k int) float64 {
	low, high := g.GetLimits(k)
	return max(-low, high)
}

// computeGraphMagnitude is the largest number that goes into a graph with these scales.
func computeGraphMagnitude(g *game.Game, scale []float64) float64 {
	largest := 1.0
	for k := range g.Dim {
		largest = max(largest, scale[k]*getMagnitude(g, k))
	}
	for j, low := range g.Opponent.Low {
		largest = max(largest, scale[g.Dim+j]*max(-low, g.Opponent.High[j]))
	}
	return largest
}

// computeDirectionalTolerance returns the tolerance in the direction from one point to another.
func (g roundingTolerance) computeDirectionalTolerance(from, to []float64) float64 {
	weighted := 0.0
	for k, coordinateError := range g.coordinateErrors {
		weighted += coordinateError * math.Abs(to[k]-from[k])
	}
	if weighted == 0 {
		return g.floor
	}
	return g.floor + weighted/kernel.Distance(from, to)
}

// ComputeRoundingTolerance is the distance that rounding can explain between two points of the
// problem's Vector.
func (p *Problem) ComputeRoundingTolerance(from, to []float64) float64 {
	if r, ok := p.posed.(regionGoal); ok {
		return r.getRegion().computeRoundingTolerance(from, to)
	}
	return p.rounding.computeDirectionalTolerance(from, to)
}

// GetMinUnit is the scale of the problem's finest coordinate, to which a threshold on
// distances should be relative. Unlike Span, no large coordinate or outlier raises it.
func (p *Problem) GetMinUnit() float64 {
	if r, ok := p.posed.(regionGoal); ok {
		return min(slices.Min(r.getRegion().getUnits()), p.Span)
	}
	return p.Span
}
