package convex

import (
	"math"
	"slices"
)

// resizeBuffer returns a slice of length n with unspecified contents, reusing x's capacity.
func resizeBuffer(x []float64, n int) []float64 { return slices.Grow(x[:0], n)[:n] }

// transformPoints returns (p − shift)·scale for each point p in the row-major x.
func transformPoints(x, shift, scale []float64) []float64 {
	image := make([]float64, len(x))
	for i, value := range x {
		k := i % len(shift)
		image[i] = (value - shift[k]) * getScale(scale, k)
	}
	return image
}

func getScale(scale []float64, k int) float64 {
	if scale == nil {
		return 1
	}
	return scale[k]
}

func isFinite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }

func newOnes(n int) []float64 { return slices.Repeat([]float64{1}, n) }
