package lifting

import (
	"cmp"
	"math"
	"slices"

	"github.com/approachsim/approachsim/internal/kernel"
)

const (
	// The search for the farthest pair stops after maxSpanOperations reads of a
	// coordinate, but never before minPairCount pairs: all those of 800 points.
	maxSpanOperations = 40_000_000
	minPairCount      = 800 * 800 / 2
	// radiusTolerance is the relative rounding error of a squared sum of two radii.
	radiusTolerance = 1e-12
)

// computeDiameter returns the maximum distance between points of dimension d, or an upper
// bound within a factor of 2. If columnCount > 1, point i is extended by unit vector
// i mod columnCount, which adds 2 to the squared distance between different columns.
func computeDiameter(points []float64, d, columnCount int) (span float64, isExact bool) {
	pointCount := len(points) / d
	getPoint := func(i int) []float64 { return points[i*d:][:d] }
	columnTerm := 0.0
	if columnCount > 1 {
		columnTerm = 2
	}
	computeSquaredDistance := func(i, j int) float64 {
		sum := kernel.SquaredDistance(getPoint(i), getPoint(j))
		if columnCount > 1 && i%columnCount != j%columnCount {
			sum += columnTerm
		}
		return sum
	}

	// Two steps to the farthest point give a lower bound on the squared diameter. The
	// diameter is at most twice any point's distance from its farthest.
	lowerBound, upperBound := 0.0, math.Inf(1)
	for from, step := 0, 0; step < 2; step++ {
		farthest, maxSquaredDistance := from, 0.0
		for j := range pointCount {
			if squaredDistance := computeSquaredDistance(from, j); squaredDistance > maxSquaredDistance {
				farthest, maxSquaredDistance = j, squaredDistance
			}
		}
		from, lowerBound, upperBound = farthest, max(lowerBound, maxSquaredDistance), min(upperBound, 4*maxSquaredDistance)
	}

	// By the triangle inequality, a distance is at most the sum of two radii about any centre.
	center := make([]float64, d)
	for i := range pointCount {
		kernel.Axpy(center, 1/float64(pointCount), getPoint(i))
	}
	radii := make([]float64, pointCount)
	for i := range radii {
		radii[i] = kernel.Distance(getPoint(i), center)
	}
	boundPair := func(r, s float64) float64 { return (r+s)*(r+s)*(1+radiusTolerance) + columnTerm }
	maxRadius := slices.Max(radii)
	var candidates []int
	for i, r := range radii {
		if boundPair(r, maxRadius) > lowerBound {
			candidates = append(candidates, i)
		}
	}
	// Duplicates are common in games of small integers. Keep at most two of each point,
	// from different columns.
	slices.SortFunc(candidates, func(i, j int) int {
		if order := cmp.Compare(radii[j], radii[i]); order != 0 {
			return order
		}
		return cmp.Or(slices.Compare(getPoint(i), getPoint(j)), cmp.Compare(i%columnCount, j%columnCount))
	})
	candidates = slices.CompactFunc(candidates, func(i, j int) bool { return computeSquaredDistance(i, j) == 0 })
	distinct := candidates[:0]
	for _, i := range candidates {
		if n := len(distinct); n < 2 || !slices.Equal(getPoint(i), getPoint(distinct[n-2])) {
			distinct = append(distinct, i)
		}
	}

	remainingPairs := max(minPairCount, maxSpanOperations/(d+8))
	for rank, i := range distinct {
		if remainingPairs < 0 {
			return math.Sqrt(min(upperBound, max(lowerBound, boundPair(radii[i], radii[i])))), false
		}
		for _, j := range distinct[rank+1:] {
			if boundPair(radii[i], radii[j]) <= lowerBound {
				break
			}
			lowerBound = max(lowerBound, computeSquaredDistance(i, j))
			remainingPairs--
		}
	}
	return math.Sqrt(lowerBound), true
}
