package plot

import (
	"math"
	"slices"
	"strconv"
	"strings"

	gonum "gonum.org/v1/plot"

	"github.com/approachsim/approachsim/internal/textio"
)

// logScale is a signed logarithmic axis. Magnitudes from 10^minExponent up are spaced
// by decade, 0 has a separate strip below them, and negative values are mirrored below that.
type logScale struct {
	minExponent                      int
	positiveDecades, negativeDecades int // counted from minExponent
	maxValue                         float64
	zeroThreshold                    float64 // magnitudes up to this are drawn as 0
	hasZero, hasRoundedValue         bool
}

const (
	// zeroTolerance is the rounding error of an exact 0, relative to the largest magnitude.
	// That is capped at 1, since one penalty can raise a bound far above the series.
	zeroTolerance = 1e-13
	// exponentTolerance keeps a rounded power of ten in its own decade.
	exponentTolerance = 1e-9
)

func newLogScale(values []float64) logScale {
	values = slices.DeleteFunc(slices.Clone(values), func(v float64) bool { return !isFinite(v) })
	var s logScale
	for _, v := range values {
		s.zeroThreshold = max(s.zeroThreshold, zeroTolerance*min(math.Abs(v), 1))
	}
	minMagnitude, maxValue, minValue := math.Inf(1), 0.0, 0.0
	for _, v := range values {
		if math.Abs(v) <= s.zeroThreshold {
			s.hasZero, s.hasRoundedValue = true, s.hasRoundedValue || v != 0
			continue
		}
		minMagnitude, maxValue, minValue = min(minMagnitude, math.Abs(v)), max(maxValue, v), min(minValue, v)
	}
	if math.IsInf(minMagnitude, 1) {
		return logScale{minExponent: -1, positiveDecades: 1, hasZero: true}
	}
	s.minExponent = int(math.Floor(math.Log10(minMagnitude) + exponentTolerance))
	countDecades := func(magnitude float64) int {
		if magnitude == 0 {
			return 0
		}
		return max(1, int(math.Ceil(math.Log10(magnitude)-exponentTolerance))-s.minExponent)
	}
	s.positiveDecades, s.negativeDecades, s.maxValue = countDecades(maxValue), countDecades(-minValue), maxValue
	s.hasZero = s.hasZero || s.negativeDecades > 0
	return s
}

func isFinite(v float64) bool { return !math.IsNaN(v) && !math.IsInf(v, 0) }

// getZeroGap returns the axis distance from 0 to 10^minExponent.
func (s logScale) getZeroGap() float64 { return 0.09 * float64(s.positiveDecades+s.negativeDecades) }

// transformValue returns the axis coordinate of the finite value v; that of 0 is 0.
func (s logScale) transformValue(v float64) float64 {
	if math.Abs(v) <= s.zeroThreshold {
		return 0
	}
	return math.Copysign(s.getZeroGap()+math.Log10(math.Abs(v))-float64(s.minExponent), v)
}

func (s logScale) buildAxis(label string) axis {
	a := axis{label: label, low: s.getZeroGap() * 2 / 3}
	if s.hasZero {
		a.low, a.high, a.ticks = -s.getZeroGap()/2, s.getZeroGap()/2, []gonum.Tick{{Label: "0"}}
	}
	step := 1 + (s.positiveDecades+s.negativeDecades)/12
	if s.positiveDecades > 0 {
		a.high = max(s.getZeroGap()+1, s.transformValue(s.maxValue)) + s.getZeroGap()/3
		for _, t := range listDecadeTicks(s.minExponent, s.positiveDecades, step) {
			if t.Value += s.getZeroGap(); t.Value <= a.high {
				a.ticks = append(a.ticks, t)
			}
		}
	}
	if s.negativeDecades > 0 {
		a.low = -s.getZeroGap()*4/3 - float64(s.negativeDecades)
		for _, t := range listDecadeTicks(s.minExponent, s.negativeDecades, step) {
			if !t.IsMinor() {
				t.Label = "−" + t.Label
			}
			a.ticks = append(a.ticks, gonum.Tick{Value: -s.getZeroGap() - t.Value, Label: t.Label})
		}
	}
	return a
}

// listDecadeTicks returns ticks from 10^firstExponent, at coordinate 0, for every step-th
// decade. If step is 1, it adds minor ticks.
func listDecadeTicks(firstExponent, decadeCount, step int) []gonum.Tick {
	var ticks []gonum.Tick
	for i := 0; i <= decadeCount; i += step {
		ticks = append(ticks, gonum.Tick{Value: float64(i), Label: formatPowerOfTen(firstExponent + i)})
		for multiple := 2.0; multiple < 10 && i < decadeCount && step == 1; multiple++ {
			ticks = append(ticks, gonum.Tick{Value: float64(i) + math.Log10(multiple)})
		}
	}
	return ticks
}

func formatPowerOfTen(exponent int) string {
	switch {
	case exponent < -4 || exponent > 6:
		return "1e" + strings.Replace(strconv.Itoa(exponent), "-", "−", 1)
	case exponent < 0:
		return strconv.FormatFloat(math.Pow10(exponent), 'f', -1, 64)
	}
	return textio.FormatInteger(int(math.Pow10(exponent)))
}

// newRoundAxis returns a logarithmic axis for the rounds from first to last.
func newRoundAxis(first, last int) axis {
	start := math.Floor(math.Log10(float64(first)) + exponentTolerance)
	end := max(math.Log10(float64(last)), start+1)
	padding := 0.015 * (end - start)
	a := axis{label: "round", low: start - padding, high: end + padding}
	for _, t := range listDecadeTicks(int(start), int(math.Ceil(end-start)), 1) {
		if t.Value += start; t.Value <= a.high {
			a.ticks = append(a.ticks, t)
		}
	}
	return a
}

// newLinearAxis returns an axis with ticks at the multiples of 1, 2 or 5 times a power of ten.
func newLinearAxis(label string, low, high float64) axis {
	a := axis{label: label, low: low, high: high}
	minStep := (high - low) / 7
	exponent := math.Floor(math.Log10(minStep))
	step := math.Pow(10, exponent)
	for _, multiple := range []float64{1, 2, 5, 10} {
		if multiple*step >= minStep {
			step *= multiple
			break
		}
	}
	for i := math.Ceil(low / step); i*step <= high; i++ {
		v := i * step
		if v == 0 {
			v = 0 // not −0
		}
		digits := int(math.Log10(math.Abs(v)+step)-exponent) + 1
		label := strconv.FormatFloat(v, 'g', max(digits, 6), 64)
		a.ticks = append(a.ticks, gonum.Tick{Value: v, Label: strings.ReplaceAll(label, "-", "−")})
	}
	return a
}
