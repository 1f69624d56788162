package kernel

import (
	"math"

	"github.com/approachsim/approachsim/internal/kernel/series"
)

// AddShifted adds x − shift to dst.
func AddShifted(dst, x []float64, shift float64) { addShifted(dst, x[:len(dst)], shift) }

// NormalizePositive sets dst to max(x, 0) divided by its sum, and returns that sum. If 1/sum
// overflows, dst is invalid.
func NormalizePositive(dst, x []float64) (sum float64) { return normalizePositive(dst, x[:len(dst)]) }

// Softmax sets dst[i] to exp(rate·(x[i] − max x)), normalised to sum to 1. Subtracting the
// maximum prevents overflow.
func Softmax(dst, x []float64, rate float64) { softmax(dst, x[:len(dst)], rate, Max(x)) }

// FindColumnMaxima sets dst[j] to the largest shifts[i] + matrix[i][j], over the rows of a
// row-major matrix whose shift is above floor.
func FindColumnMaxima(dst, shifts, matrix []float64, floor float64) {
	findColumnMaxima(dst, shifts, matrix[:len(shifts)*len(dst)], floor)
}

// SumSquaredExcesses sets dst[j] to Σ max(shifts[i] + matrix[i][j] − levels[j], 0)², over the
// same rows as FindColumnMaxima.
func SumSquaredExcesses(dst, shifts, matrix, levels []float64, floor float64) {
	sumSquaredExcesses(dst, shifts, matrix[:len(shifts)*len(dst)], levels[:len(dst)], floor)
}

func addShiftedGo(dst, x []float64, shift float64) {
	for i, v := range x[:len(dst)] {
		dst[i] += v - shift
	}
}

func normalizePositiveGo(dst, x []float64) float64 {
	sum := computePositivePartGo(dst, x)
	scaleGo(dst, 1/sum, dst)
	return sum
}

func softmaxGo(dst, x []float64, rate, largest float64) float64 {
	for i, v := range x[:len(dst)] {
		r := float64((v - largest) * rate)
		if dst[i] = 0; r > series.MinExponent {
			shifted := float64(r*math.Log2E) + series.RoundingBias
			k := shifted - series.RoundingBias
			r = r - float64(k*series.Ln2High) - float64(k*series.Ln2Low)
			sum := series.Coefficients[0]
			for _, c := range series.Coefficients[1:] {
				sum = float64(sum*r) + c
			}
			dst[i] = math.Float64frombits(math.Float64bits(sum) + math.Float64bits(shifted)<<52)
		}
	}
	sum := sumGo(dst)
	scaleGo(dst, 1/sum, dst)
	return sum
}

func findColumnMaximaGo(dst, shifts, matrix []float64, floor float64) {
	for j := range dst {
		dst[j] = math.Inf(-1)
	}
	for i, shift := range shifts {
		if shift > floor {
			for j, v := range matrix[i*len(dst):][:len(dst)] {
				dst[j] = selectMax(shift+v, dst[j])
			}
		}
	}
}

func sumSquaredExcessesGo(dst, shifts, matrix, levels []float64, floor float64) {
	clear(dst)
	for i, shift := range shifts {
		if shift > floor {
			for j, v := range matrix[i*len(dst):][:len(dst)] {
				dst[j] += square(max(shift+v-levels[j], 0))
			}
		}
	}
}
