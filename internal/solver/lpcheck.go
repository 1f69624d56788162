package solver

import (
	"math"

	"github.com/approachsim/approachsim/internal/kernel"
)

// checkOptimum reads x and y from the tableau and checks that both are feasible
// and their values agree. It also returns the sizes that errors in each are
// measured against.
func (lp *LP) checkOptimum(maxError float64) (ok bool, primalSize, dualSize float64) {
	feasible, primalSize := lp.checkFeasible(maxError)

	lp.t.writeDualValues(lp.dual)
	zeroRoundingErrors(lp.y)
	kernel.CombineRows(lp.byColumn, lp.y, lp.a)
	kernel.Scale(lp.byColumn, -1, lp.byColumn)
	dualFeasible, dualSize := checkLimits(lp.byColumn, lp.c, -1, kernel.FindMaxMagnitude(lp.y), maxError)

	gap := math.Abs(kernel.Dot(lp.c, lp.x) - kernel.Dot(lp.b, lp.y))
	terms := SumAbsoluteTerms(lp.x, lp.c, 0) + SumAbsoluteTerms(lp.y, lp.b, 0) + float64(kernel.FindMaxMagnitude(lp.x)*kernel.FindMaxMagnitude(lp.y))
	return feasible && dualFeasible && gap <= maxError*terms && terms <= math.MaxFloat64, primalSize, dualSize
}

// checkFeasible reads x from the tableau and checks Ax ≤ b.
func (lp *LP) checkFeasible(maxError float64) (ok bool, size float64) {
	lp.t.writePrimalValues(lp.primal)
	zeroRoundingErrors(lp.x)
	kernel.DotRows(lp.byRow, lp.a, lp.x)
	return checkLimits(lp.byRow, lp.b, 1, kernel.FindMaxMagnitude(lp.x), maxError)
}

// checkInfeasible checks Farkas's certificate: y ≥ 0 with yA ≥ 0 and y·b < 0.
func (lp *LP) checkInfeasible() bool {
	t := lp.t
	clear(lp.dual)
	lp.dual[t.basic[t.certificateIndex]] = 1
	for j, v := range t.getRow(t.certificateIndex) {
		lp.dual[t.nonbasic[j]] = max(v, 0)
	}
	zeroRoundingErrors(lp.y)
	kernel.CombineRows(lp.byColumn, lp.y, lp.a)
	return isValidCertificate(lp.y, lp.byColumn, lp.b, -1)
}

// checkUnbounded checks a feasible point, and a ray d ≥ 0 with Ad ≤ 0 and c·d > 0.
func (lp *LP) checkUnbounded(maxError float64) (ok bool, primalSize float64) {
	t := lp.t
	feasible, primalSize := lp.checkFeasible(maxError)
	clear(lp.primal)
	lp.primal[t.nonbasic[t.certificateIndex]] = 1
	for i, v := range t.basic {
		lp.primal[v] = max(-t.getRow(i)[t.certificateIndex], 0)
	}
	zeroRoundingErrors(lp.x)
	kernel.DotRows(lp.byRow, lp.a, lp.x)
	return feasible && isValidCertificate(lp.x, lp.byRow, lp.c, 1), primalSize
}

// isValidCertificate checks a certificate z ≥ 0, whose product with the matrix should have
// sign·product ≤ 0, and for which sign·z·data should be positive. The latter must exceed both
// rounding error and the effect of the product's violations at any solution up to
// maxSolutionRatio times the magnitude of the data involved.
func isValidCertificate(z, product, data []float64, sign float64) bool {
	const maxSolutionRatio = 1e4
	size, violation := 0.0, 0.0
	for i, weight := range z {
		if weight > 0 {
			size = max(size, math.Abs(data[i]))
		}
	}
	for _, v := range product {
		violation += max(sign*v, 0)
	}
	return sign*kernel.Dot(z, data) > size*(float64(firstAttempt.maxError*kernel.Sum(z))+float64(maxSolutionRatio*violation))
}

// checkLimits checks values ≤ sign·limits, up to maxError·(size + |limit|). It also returns a
// tolerance scale in (0, 1] at which the simplex method would detect every violation.
func checkLimits(values, limits []float64, sign, size, maxError float64) (ok bool, toleranceScale float64) {
	ok, toleranceScale = true, size
	for i, v := range values {
		if excess := v - float64(sign*limits[i]); !(excess <= maxError*(size+math.Abs(limits[i]))) {
			ok, toleranceScale = false, max(toleranceScale, excess)
		}
	}
	if !(toleranceScale > 0 && toleranceScale < 1) {
		toleranceScale = 1
	}
	return ok, toleranceScale
}

// zeroRoundingErrors zeroes the entries of x that are at most epsilon·max |x|.
func zeroRoundingErrors(x []float64) {
	floor := epsilon * kernel.FindMaxMagnitude(x)
	for i, v := range x {
		if v <= floor {
			x[i] = 0
		}
	}
}
