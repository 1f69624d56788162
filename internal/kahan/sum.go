// Package kahan computes compensated sums and dot products.
package kahan

import (
	"slices"

	"github.com/approachsim/approachsim/internal/kernel"
)

// blockSize is the number of terms that are summed without compensation before they are added
// to total. The rounding error of a mean then stays near 1e-13 for 1e9 terms, at the cost of
// plain summation.
const blockSize = 4096

// Sum is a running sum of vectors.
type Sum struct {
	blockSum, total, compensation []float64
	termCount                     int
}

// NewSum returns an empty sum of vectors of length dim.
func NewSum(dim int) Sum {
	buffer := make([]float64, 3*dim)
	return Sum{blockSum: buffer[:dim:dim], total: buffer[dim : 2*dim : 2*dim], compensation: buffer[2*dim:]}
}

// Add adds x.
func (s *Sum) Add(x []float64) { kernel.Axpy(s.BeginTerm(), 1, x) }

// BeginTerm returns a vector to which the caller adds one term.
func (s *Sum) BeginTerm() []float64 {
	if s.termCount++; s.termCount > blockSize {
		s.flushBlock()
	}
	return s.blockSum
}

// flushBlock adds blockSum to total by Kahan's compensated summation.
func (s *Sum) flushBlock() {
	for k, x := range s.blockSum {
		x += s.compensation[k]
		total := s.total[k] + x
		s.blockSum[k], s.total[k], s.compensation[k] = 0, total, x-(total-s.total[k])
	}
	s.termCount = 1
}

// ComputeMean writes the first len(dst) coordinates of the sum, divided by count.
func (s *Sum) ComputeMean(dst []float64, count float64) {
	for k, x := range s.blockSum[:len(dst)] {
		dst[k] = (s.total[k] + x) / count
	}
}

// CloneForMean returns a copy that later terms do not change. It supports only ComputeMean.
func (s *Sum) CloneForMean() Sum {
	return Sum{blockSum: slices.Clone(s.blockSum), total: slices.Clone(s.total)}
}

// MapAffine replaces the sum by scale·sum + count·offset.
func (s *Sum) MapAffine(scale float64, offset []float64, count float64) {
	kernel.Scale(s.blockSum, scale, s.blockSum)
	kernel.Scale(s.total, scale, s.total)
	kernel.Scale(s.compensation, scale, s.compensation)
	kernel.Axpy(s.total, count, offset)
}

// GetState returns the variables of the sum, for a caller that saves or restores them.
func (s *Sum) GetState() (blockSum, total, compensation []float64, termCount *int) {
	return s.blockSum, s.total, s.compensation, &s.termCount
}
