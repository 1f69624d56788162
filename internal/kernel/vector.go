package kernel

import "math"

// Dot returns Σ x[i]·y[i].
func Dot(x, y []float64) float64 { return dot(x, y[:len(x)]) }

// Sum returns Σ x[i].
func Sum(x []float64) float64 { return sum(x) }

// SquaredDistance returns Σ (x[i] − y[i])².
func SquaredDistance(x, y []float64) float64 { return squaredDistance(x, y[:len(x)]) }

// Axpy adds alpha·x to dst.
func Axpy(dst []float64, alpha float64, x []float64) { axpy(dst, alpha, x[:len(dst)]) }

// AddDifference adds x − y to dst.
func AddDifference(dst, x, y []float64) { addDifference(dst, x[:len(dst)], y[:len(dst)]) }

// Scale sets dst to alpha·x. The two may be the same slice.
func Scale(dst []float64, alpha float64, x []float64) { scale(dst, alpha, x[:len(dst)]) }

// ComputePositivePart sets dst to max(x, 0) and returns its sum. The two may be the same slice.
func ComputePositivePart(dst, x []float64) (sum float64) {
	return computePositivePart(dst, x[:len(dst)])
}

// Normalize zeroes the elements of x that are not above floor, and divides the
// rest by their sum. If there are none, x becomes NaN.
func Normalize(x []float64, floor float64) { normalize(x, floor) }

// Norm returns the Euclidean length of x.
func Norm(x []float64) float64 { return math.Sqrt(dot(x, x)) }

// Distance returns the Euclidean distance between x and y.
func Distance(x, y []float64) float64 { return math.Sqrt(squaredDistance(x, y[:len(x)])) }

// FindMaxMagnitude returns max |x[i]|, or NaN if any is: the bits of
// non-negative floats are ordered, with NaN last.
func FindMaxMagnitude(x []float64) float64 {
	var largest uint64
	for _, v := range x {
		largest = max(largest, math.Float64bits(v)&^(1<<63))
	}
	return math.Float64frombits(largest)
}

// Fill sets every element of dst to value.
func Fill(dst []float64, value float64) {
	for i := range dst {
		dst[i] = value
	}
}

// SetOneHot sets mix[action] to 1 and every other element to 0.
func SetOneHot(mix []float64, action int) {
	clear(mix)
	mix[action] = 1
}
