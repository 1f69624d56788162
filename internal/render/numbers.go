package render

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/approachsim/approachsim/internal/textio"
	"github.com/approachsim/approachsim/pkg/report"
)

// formatExact returns the shortest decimal that parses back to x.
func formatExact(x float64) string { return strconv.FormatFloat(x, 'g', -1, 64) }

// formatNumber formats x with at least four significant digits.
func formatNumber(x float64) string {
	switch {
	case x == 0:
		return "0"
	case hasTwoDecimals(x):
		return fmt.Sprintf("%.2f", x)
	}
	return fmt.Sprintf("%#.4g", x)
}

func hasTwoDecimals(x float64) bool { return 100 <= math.Abs(x) && math.Abs(x) < 1e9 }

// formatLowerBound and formatUpperBound are formatNumber, rounded so that the bound still holds.
func formatLowerBound(x float64) string { return formatBound(x, -1) }
func formatUpperBound(x float64) string { return formatBound(x, 1) }

// formatBound rounds x ≥ 0 in the direction of sign, unless only its own rounding error is lost.
func formatBound(x, sign float64) string {
	text := formatNumber(x)
	if printed, _ := strconv.ParseFloat(text, 64); sign*(x-printed) <= report.RoundingTolerance*x {
		return text
	}
	lastDigitUnit := choose(hasTwoDecimals(x), 0.01, math.Pow(10, math.Floor(math.Log10(x))-3))
	return formatNumber(x + sign*lastDigitUnit/2)
}

// formatWeight uses four decimals, so that a column of weights aligns.
func formatWeight(weight float64) string {
	switch {
	case weight <= report.RoundingTolerance:
		return "0"
	case weight < 0.00005:
		return "<0.0001"
	}
	return fmt.Sprintf("%.4f", weight)
}

// formatPrecise uses ten significant digits, about the solver's accuracy.
func formatPrecise(x float64) string { return choose(x == 0, "0", strconv.FormatFloat(x, 'g', 10, 64)) }

const plusMinus = " ± "

// formatEstimate formats a sample's mean and 95% margin. The margin is a percentage of
// the mean, or absolute where the interval reaches 0.
func formatEstimate(sample []float64) string {
	mean, margin := report.ComputeMean(sample), report.ComputeMargin(sample)
	switch text, percent := formatNumber(mean), 100*margin/math.Abs(mean); {
	case margin <= report.RoundingTolerance*math.Abs(mean):
		return text
	case percent >= 99.5:
		return text + plusMinus + strings.TrimSuffix(fmt.Sprintf("%#.2g", margin), ".")
	case percent >= 0.05:
		return text + plusMinus + fmt.Sprintf(choose(percent >= 0.95, "%.0f%%", "%.1f%%"), percent)
	default:
		return text + plusMinus + "<0.1%"
	}
}

func formatPValue(p float64) string { return choose(p < 0.001, "<0.001", fmt.Sprintf("%.3f", p)) }

// formatPortion returns a phrase such as "2 of 1,000 runs".
func formatPortion(count, total int, noun string) string {
	return textio.FormatInteger(count) + " of " + textio.FormatCount(total, noun)
}
