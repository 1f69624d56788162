package kahan

import (
	"math"
	"testing"
)

// Plain summation of 1e7 tenths is off by 1.6e-10 of the total.
func TestLongSumIsAccurate(t *testing.T) {
	const termCount = 1e7
	sum, mean := NewSum(1), make([]float64, 1)
	for range int(termCount) {
		sum.BeginTerm()[0] += 0.1
	}
	if sum.ComputeMean(mean, termCount); math.Abs(mean[0]/0.1-1) > 2e-13 {
		t.Errorf("mean = %v, expected 0.1", mean[0])
	}
}
