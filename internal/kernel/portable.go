package kernel

import "math"

// The portable kernels define the order of operations that the AVX2 kernels reproduce. A sum
// uses 16 lanes over whole blocks, then 4 lanes over the remaining whole vectors, reducing the
// lanes after each stage, and adds the remaining elements in order. Each product is converted
// to float64, which prevents the compiler from fusing it with an addition.

// blockSize is the number of values in four vectors.
const blockSize = 4 * laneCount

func reduceLanes(s0, s1, s2, s3 float64) float64 { return (s0 + s2) + (s1 + s3) }

func reduceBlock(s *[blockSize]float64) (s0, s1, s2, s3 float64) {
	return reduceLanes(s[0], s[4], s[8], s[12]), reduceLanes(s[1], s[5], s[9], s[13]), reduceLanes(s[2], s[6], s[10], s[14]), reduceLanes(s[3], s[7], s[11], s[15])
}

func dotGo(x, y []float64) float64 {
	var s0, s1, s2, s3 float64
	if len(x) >= blockSize {
		var s [blockSize]float64
		for ; len(x) >= blockSize && len(y) >= blockSize; x, y = x[blockSize:], y[blockSize:] {
			for j := range s {
				s[j] += float64(x[j] * y[j])
			}
		}
		s0, s1, s2, s3 = reduceBlock(&s)
	}
	for ; len(x) >= laneCount && len(y) >= laneCount; x, y = x[laneCount:], y[laneCount:] {
		s0, s1, s2, s3 = s0+float64(x[0]*y[0]), s1+float64(x[1]*y[1]), s2+float64(x[2]*y[2]), s3+float64(x[3]*y[3])
	}
	s := reduceLanes(s0, s1, s2, s3)
	for i := range x {
		s += float64(x[i] * y[i])
	}
	return s
}

func sumGo(x []float64) float64 {
	var s0, s1, s2, s3 float64
	if len(x) >= blockSize {
		var s [blockSize]float64
		for ; len(x) >= blockSize; x = x[blockSize:] {
			for j := range s {
				s[j] += x[j]
			}
		}
		s0, s1, s2, s3 = reduceBlock(&s)
	}
	for ; len(x) >= laneCount; x = x[laneCount:] {
		s0, s1, s2, s3 = s0+x[0], s1+x[1], s2+x[2], s3+x[3]
	}
	s := reduceLanes(s0, s1, s2, s3)
	for i := range x {
		s += x[i]
	}
	return s
}

func square(x float64) float64 { return float64(x * x) }

func squaredDistanceGo(x, y []float64) float64 {
	var s0, s1, s2, s3 float64
	if len(x) >= blockSize {
		var s [blockSize]float64
		for ; len(x) >= blockSize && len(y) >= blockSize; x, y = x[blockSize:], y[blockSize:] {
			for j := range s {
				s[j] += square(x[j] - y[j])
			}
		}
		s0, s1, s2, s3 = reduceBlock(&s)
	}
	for ; len(x) >= laneCount && len(y) >= laneCount; x, y = x[laneCount:], y[laneCount:] {
		s0, s1, s2, s3 = s0+square(x[0]-y[0]), s1+square(x[1]-y[1]), s2+square(x[2]-y[2]), s3+square(x[3]-y[3])
	}
	s := reduceLanes(s0, s1, s2, s3)
	for i := range x {
		s += square(x[i] - y[i])
	}
	return s
}

func addDifferenceGo(dst, x, y []float64) {
	for i, v := range x[:len(dst)] {
		dst[i] += v - y[i]
	}
}

func axpyGo(dst []float64, alpha float64, x []float64) {
	for i, v := range x[:len(dst)] {
		dst[i] += float64(alpha * v)
	}
}

func scaleGo(dst []float64, alpha float64, x []float64) {
	for i, v := range x[:len(dst)] {
		dst[i] = alpha * v
	}
}

func computePositivePartGo(dst, x []float64) float64 {
	for i, v := range x[:len(dst)] {
		bits := int64(math.Float64bits(v)) // masked by its sign bit, to avoid an unpredictable branch
		dst[i] = math.Float64frombits(uint64(bits &^ (bits >> 63)))
	}
	return sumGo(dst)
}

func normalizeGo(x []float64, floor float64) {
	for i, v := range x {
		if !(v > floor) {
			x[i] = 0
		}
	}
	total := sumGo(x)
	for i := range x {
		x[i] /= total
	}
}

// selectMax and selectMin match VMAXPD and VMINPD: on a tie or a NaN they return current.
func selectMax(v, current float64) float64 {
	if v > current {
		return v
	}
	return current
}

func selectMin(v, current float64) float64 {
	if v < current {
		return v
	}
	return current
}

func findMaxGo(x []float64, best float64) float64 {
	for _, v := range x {
		best = selectMax(v, best)
	}
	return best + 0 // −0 becomes 0, whichever was met first
}

func findMinGo(x []float64, best float64) float64 {
	for _, v := range x {
		best = selectMin(v, best)
	}
	return best + 0
}

func combineRowsGo(dst, weights, matrix []float64) {
	clear(dst)
	for i, w := range weights {
		if w != 0 {
			axpyGo(dst, w, matrix[i*len(dst):])
		}
	}
}

func dotRowsGo(dst, matrix, x []float64) {
	for i := range dst {
		dst[i] = dotGo(x, matrix[i*len(x):])
	}
}

func findColumnBoundsGo(low, high, matrix []float64) {
	copy(low, matrix)
	copy(high, matrix)
	for ; len(matrix) > 0; matrix = matrix[len(low):] {
		for j, v := range matrix[:len(low)] {
			low[j], high[j] = selectMin(v, low[j]), selectMax(v, high[j])
		}
	}
}

func rescaleColumnsGo(dst []float64, stride int, matrix, origin []float64, divisor float64) {
	for ; len(matrix) > 0; dst, matrix = dst[stride:], matrix[len(origin):] {
		for j, v := range matrix[:len(origin)] {
			dst[j] = (v - origin[j]) / divisor
		}
	}
}
