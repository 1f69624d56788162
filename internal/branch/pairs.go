package branch

import "math"

// FindMaxOverPairs returns the maximum of value(i, j) over j ≤ i < count, or the first value
// that reaches cutoff. A function that is quadratic on a cell is bounded by such a maximum
// over pairs of vertices: that of its Bernstein coefficients.
func FindMaxOverPairs(count int, cutoff float64, value func(i, j int) float64) float64 {
	largest := math.Inf(-1)
	for i := range count {
		for j := range i + 1 {
			if largest = max(largest, value(i, j)); largest >= cutoff {
				return largest
			}
		}
	}
	return largest
}
