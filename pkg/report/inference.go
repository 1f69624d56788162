package report

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

const (
	// SignificanceLevel is the level of the tests, and 1 minus the intervals' confidence level.
	SignificanceLevel = 0.05
	// RoundingTolerance is the relative error that is attributed to floating-point rounding.
	RoundingTolerance = 1e-12
	// MinTrendRound is the first round that rates and trends use. Earlier ones mostly reflect the initial state.
	MinTrendRound = 10
	// maxRateMargin is the widest 95% margin of a slope that is reported as a rate: half
	// the spacing of the rates 0, -0.5 and -1.
	maxRateMargin = 0.25
)

// newStudentT returns Student's t distribution with sampleSize-1 degrees of freedom.
func newStudentT(sampleSize int) distuv.StudentsT {
	return distuv.StudentsT{Sigma: 1, Nu: float64(sampleSize - 1)}
}

// ComputeMargin returns the half-width of Student's 95% confidence interval for the mean.
func ComputeMargin(sample []float64) float64 {
	if len(sample) < 2 {
		return 0
	}
	return newStudentT(len(sample)).Quantile(1-SignificanceLevel/2) * computeStandardError(sample, ComputeMean(sample))
}

// ComputePairedPValue returns the two-sided p-value of a paired t-test on differences that vary.
func ComputePairedPValue(differences []float64) float64 {
	mean := ComputeMean(differences)
	return 2 * newStudentT(len(differences)).CDF(-math.Abs(mean)/computeStandardError(differences, mean))
}

// ComputeZeroTolerance returns the largest distance, regret or gap that counts as 0. A
// large span may come from one coordinate, or from a penalty that play avoids, so a
// scale above 1 is capped by the smallest magnitude of an average payoff.
func (g Group) ComputeZeroTolerance() float64 {
	scale := cmp.Or(g[0].Span, g[0].LargestGain)
	if scale == nil {
		return 0
	}
	effectiveScale, last := *scale, g.CountCheckpoints()-1
	for _, average := range slices.Concat(g.ComputeMeanEntries("average", last), g.ComputeMeanEntries("payoffs", last)) {
		effectiveScale = min(effectiveScale, max(math.Abs(average), 1))
	}
	return RoundingTolerance * effectiveScale
}

// FitRate returns the least-squares slope of log(mean of field) on log n. It requires
// three or more checkpoints from MinTrendRound on that span a factor of ten. Zeros are
// omitted; a final zero, a fraction of zeros above maxZeroFraction, or a margin above
// maxRateMargin means that field follows no power law.
func (g Group) FitRate(field string) (slope float64, isFitted bool) {
	const minPointCount, maxZeroFraction = 3, 0.25
	var rounds, logRounds, logValues []float64
	zeroCount, isPositive, tolerance := 0.0, false, g.ComputeZeroTolerance()
	for i := range g.CountCheckpoints() {
		if g.GetRound(i) < MinTrendRound {
			continue
		}
		sample := g.SampleField(field, i)
		if isPositive = sample != nil && ComputeMean(sample) > tolerance; !isPositive {
			zeroCount++
			continue
		}
		n := float64(g.GetRound(i))
		rounds, logRounds, logValues = append(rounds, n), append(logRounds, math.Log(n)), append(logValues, math.Log(ComputeMean(sample)))
	}
	pointCount := len(rounds)
	if !isPositive || pointCount < minPointCount || zeroCount > maxZeroFraction*(zeroCount+float64(pointCount)) || rounds[pointCount-1] < 10*rounds[0] {
		return 0, false
	}
	intercept, slope := stat.LinearRegression(logRounds, logValues, nil, false)
	squaredResiduals := 0.0
	for i, x := range logRounds {
		squaredResiduals += math.Pow(logValues[i]-intercept-slope*x, 2)
	}
	slopeVariance := squaredResiduals / float64(pointCount-2) / (float64(pointCount-1) * stat.Variance(logRounds, nil))
	// A linear fit has pointCount-2 degrees of freedom, as the mean of pointCount-1 values does.
	return slope, newStudentT(pointCount-1).Quantile(1-SignificanceLevel/2)*math.Sqrt(slopeVariance) <= maxRateMargin
}
