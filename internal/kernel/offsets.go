package kernel

import "math"

// NormalizeOffsets sets dst to min((v − lowest)/divisor, limit), for v = scale·base + offset −
// offset[0] and lowest = min v. It returns lowest, or NaN if an element of v is not finite.
func NormalizeOffsets(dst, base, offset []float64, scale, divisor, limit float64) (lowest float64) {
	return normalizeOffsets(dst, base[:len(dst)], offset[:len(dst)], scale, offset[0], divisor, limit)
}

// FindMinCost returns the minimum of sign·payoffs[j] + offset[j], and offset·mix.
func FindMinCost(sign float64, payoffs, offset, mix []float64) (lowest, meanOffset float64) {
	return findMinCost(sign, payoffs, offset[:len(payoffs)], mix[:len(payoffs)])
}

func normalizeOffsetsGo(dst, base, offset []float64, scale, origin, divisor, limit float64) float64 {
	lowest, nanFlag := math.Inf(1), 0.0
	for j := range dst {
		dst[j] = float64(scale*base[j]) + (offset[j] - origin)
		lowest, nanFlag = selectMin(dst[j], lowest), nanFlag+(dst[j]-dst[j])
	}
	lowest += 0 // −0 becomes 0, whichever was met first
	for j, v := range dst {
		dst[j] = selectMin((v-lowest)/divisor, limit)
	}
	return lowest + nanFlag
}

func findMinCostGo(sign float64, payoffs, offset, mix []float64) (lowest, meanOffset float64) {
	lowest = math.Inf(1)
	for j, v := range payoffs {
		lowest = selectMin(float64(sign*v)+offset[j], lowest)
	}
	return lowest + 0, dotGo(offset, mix)
}
