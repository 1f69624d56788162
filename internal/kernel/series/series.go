// Package series holds the constants of the kernel's exponential, which the
// portable kernel and the AVX2 generator share.
//
// With k the integer nearest to x/ln 2, exp x = 2ᵏ exp r for r = x − k ln 2, and
// |r| ≤ 0.35 leaves Taylor's series under 1e-17 after the term in r¹³.
package series

const (
	// MinExponent is the exponent below which a weight is 0. Smaller ones would lead to
	// subnormal numbers, which are slow and change nothing.
	MinExponent = -600.0
	// Adding RoundingBias to a number leaves the nearest integer in the low bits of the sum.
	RoundingBias = 0x1.8p52
	// Ln2High has few enough bits for its product with k to be exact.
	Ln2High = 0x1.62e42feep-1
	// Ln2Low is the rest of ln 2.
	Ln2Low = 0.693147180559945309417232121458176568 - Ln2High
)

// Coefficients holds 1/j!, in descending order of j.
var Coefficients = [...]float64{
	1.0 / 6227020800, 1.0 / 479001600, 1.0 / 39916800, 1.0 / 3628800, 1.0 / 362880, 1.0 / 40320,
	1.0 / 5040, 1.0 / 720, 1.0 / 120, 1.0 / 24, 1.0 / 6, 1.0 / 2, 1, 1,
}
