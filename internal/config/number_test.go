package config

import (
	"math"
	"math/big"
	"regexp"
	"strings"
	"testing"
)

// FuzzParseNumber compares ParseNumber with exact rational arithmetic.
func FuzzParseNumber(f *testing.F) {
	for _, seed := range []string{"0100", "-1/3", "−2.5e-3", "1e100/1e-300", "1e-300/1e100", "0x10", "1_0", ".inf", "nan", "1e-400", "0/5"} {
		f.Add(seed)
	}
	const (
		subnormalBound    = 1e-307 // a smaller term may have lost precision
		relativeTolerance = 1e-15  // the rounding of two terms and their quotient
		absoluteTolerance = 1e-320 // the rounding of a subnormal quotient
	)
	longExponent := regexp.MustCompile(`[eE][-+]?[\d_]{4}`)
	f.Fuzz(func(t *testing.T, text string) {
		x, err := ParseNumber(text)
		if err != nil || longExponent.MatchString(text) {
			return
		}
		if math.IsInf(x, 0) && strings.Contains(strings.ToLower(text), "inf") {
			return
		}
		expected, hasSubnormal := big.NewRat(1, 1), false
		for i, part := range strings.Split(strings.ReplaceAll(text, "−", "-"), "/") {
			exact, ok := new(big.Rat).SetString(strings.TrimSpace(part))
			if !ok {
				t.Fatalf("ParseNumber(%q) = %g; expected an error", text, x)
			}
			if rounded, _ := exact.Float64(); rounded != 0 && math.Abs(rounded) < subnormalBound {
				hasSubnormal = true
			}
			if i > 0 {
				exact.Inv(exact)
			}
			expected.Mul(expected, exact)
		}
		rounded, _ := expected.Float64()
		if !(math.Abs(x) <= MaxMagnitude) || (x == 0) != (expected.Sign() == 0) || !hasSubnormal && math.Abs(x-rounded) > relativeTolerance*math.Abs(rounded)+absoluteTolerance {
			t.Errorf("ParseNumber(%q) = %g; expected %g", text, x, rounded)
		}
	})
}

func TestParseNumberAcceptsOverflowingTerms(t *testing.T) {
	zeros := strings.Repeat("0", 319)
	for text, expected := range map[string]float64{
		"1" + zeros + "1/30" + zeros:   1.0 / 3,
		"-7" + zeros + "000/2" + zeros: -3500,
		"0/1" + zeros:                  0,
	} {
		if x, err := ParseNumber(text); err != nil || math.Abs(x-expected) > 0x1p-52*math.Abs(expected) {
			t.Errorf("%.20s... is %v with error %v; expected %v", text, x, err, expected)
		}
	}
	for _, text := range []string{"1" + zeros + "/3", "1/3" + zeros + zeros, "1" + zeros + "/0"} {
		if x, err := ParseNumber(text); err == nil {
			t.Errorf("%.20s... is %v; expected an error", text, x)
		}
	}
}
