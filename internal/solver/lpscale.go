package solver

import (
	"math"

	"github.com/approachsim/approachsim/internal/kernel"
)

// equilibrateMatrix stores a with its rows, then its columns, scaled to a largest entry near
// 1. It reports whether a non-zero entry is then below tinyEntry.
func (lp *LP) equilibrateMatrix(a []float64) (hasTinyEntry bool) {
	n := lp.columnCount
	lp.isFinite = true
	clear(lp.columnScale)
	for i := range lp.rowCount {
		row := lp.a[i*n:][:n]
		copy(row, a[i*n:][:n])
		lp.rowScale[i] = computeUnitScale(kernel.FindMaxMagnitude(row))
		lp.isFinite = lp.isFinite && !math.IsNaN(lp.rowScale[i])
		for j := range row {
			row[j] *= lp.rowScale[i]
			lp.columnScale[j] = max(lp.columnScale[j], math.Abs(row[j]))
		}
	}
	for j, largest := range lp.columnScale {
		lp.columnScale[j] = computeUnitScale(largest)
	}
	for i := range lp.rowCount {
		row := lp.a[i*n:][:n]
		for j, scale := range lp.columnScale {
			row[j] *= scale
			if magnitude := math.Abs(row[j]); magnitude < tinyEntry && magnitude > 0 {
				hasTinyEntry = true
			}
		}
	}
	return hasTinyEntry && lp.isFinite
}

const (
	tinyEntry           = 1e-4 // a smaller scaled entry suggests variables in very different units
	maxBalancePassCount = 12
)

// balanceMatrix rescales to geometric means of 1 if that leaves no entry tiny, as when
// the variables are in very different units. Entries that are tiny in any units,
// such as rounding errors, leave the scales as they are.
func (lp *LP) balanceMatrix() {
	n, rowFactor, columnFactor := lp.columnCount, lp.byRow, lp.byColumn
	kernel.Fill(columnFactor, 1)
	spread := 1.0
	for range maxBalancePassCount {
		for i := range rowFactor {
			rowFactor[i], _ = computeGeometricScale(lp.a[i*n:], 1, columnFactor)
		}
		previousSpread := spread
		spread = 1
		for j := range columnFactor {
			var ratio float64
			columnFactor[j], ratio = computeGeometricScale(lp.a[j:], n, rowFactor)
			spread = max(spread, ratio)
		}
		if spread == previousSpread {
			break
		}
	}
	if !(spread*tinyEntry < 1) {
		return
	}
	for i, factor := range rowFactor {
		lp.rowScale[i] *= factor
		for j := range columnFactor {
			lp.a[i*n+j] *= factor * columnFactor[j]
		}
	}
	for j, factor := range columnFactor {
		lp.columnScale[j] *= factor
	}
}

// computeGeometricScale returns the power of two that centres the non-zero |x[k·stride]|·factors[k]
// on 1, and the ratio of the largest to the smallest.
func computeGeometricScale(x []float64, stride int, factors []float64) (scale, ratio float64) {
	smallest, largest := math.MaxFloat64, 0.0
	for k, factor := range factors {
		if magnitude := math.Abs(x[k*stride]) * factor; magnitude > 0 {
			smallest, largest = min(smallest, magnitude), max(largest, magnitude)
		}
	}
	return computeUnitScale(math.Sqrt(smallest) * math.Sqrt(largest)), largest / smallest
}

// scaleToUnit sets dst[i] to x[i]·scales[i]·factor, and returns the factor, which
// brings the largest near 1.
func scaleToUnit(dst, x, scales []float64) (factor float64) {
	for i, scale := range scales {
		dst[i] = x[i] * scale
	}
	factor = computeUnitScale(kernel.FindMaxMagnitude(dst))
	kernel.Scale(dst, factor, dst)
	return factor
}

// computeUnitScale returns the power of two that brings a normal magnitude into [1, 2):
// 1 for 0, and NaN if it is not finite.
func computeUnitScale(magnitude float64) float64 {
	const bias = 1023
	switch {
	case magnitude == 0:
		return 1
	case !(magnitude <= math.MaxFloat64):
		return math.NaN()
	}
	exponent := min(math.Float64bits(magnitude)>>52, 2*bias-1)
	return math.Float64frombits((2*bias - exponent) << 52)
}
