package kernel

import "math"

// Max returns the largest element of a non-empty x. It ignores NaN except in x[0].
func Max(x []float64) float64 { return findMax(x, x[0]) }

// Min returns the smallest element of a non-empty x. It ignores NaN except in x[0].
func Min(x []float64) float64 { return findMin(x, x[0]) }

// ArgMax returns the index of the first largest element of a non-empty x.
func ArgMax(x []float64) int { return findIndex(x, Max(x)) }

// ArgMin returns the index of the first smallest element of a non-empty x.
func ArgMin(x []float64) int { return findIndex(x, Min(x)) }

func findIndex(x []float64, value float64) int {
	for i, v := range x {
		if v == value {
			return i
		}
	}
	return 0
}

// SampleIndex maps u, uniform on [0, 1), to an index distributed as weights, which sum to 1 up
// to rounding. It never returns an index of zero weight.
func SampleIndex(weights []float64, u float64) int {
	index := 0
	if len(weights) > blockSize {
		index, u = skipBlocks(weights, u)
	}
	// Counting sign bits avoids an unpredictable branch.
	end := min(index+blockSize, len(weights))
	for _, w := range weights[index:end] {
		u -= w
		index += int(^math.Float64bits(u) >> 63)
	}
	if index == end { // u exceeds the rounded sum of the weights
		for index--; index > 0 && weights[index] == 0; {
			index--
		}
	}
	return index
}

// skipBlocksGo returns the start of the block that contains the quantile u, or of the last
// block, and u minus the weights before it.
func skipBlocksGo(weights []float64, u float64) (start int, remainder float64) {
	for ; start < len(weights)-blockSize; start += blockSize {
		sum := reduceLanes(reduceBlock((*[blockSize]float64)(weights[start:])))
		if sum > u {
			break
		}
		u -= sum
	}
	return start, u
}
