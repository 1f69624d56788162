package engine

import (
	"slices"

	"github.com/approachsim/approachsim/internal/kahan"
	"github.com/approachsim/approachsim/internal/kernel"
)

// minKernelRowLength is the length below which a plain loop is faster than a call of the kernel.
const minKernelRowLength = 8

// productSum sums the products of the players' mixes. It splits the players in
// two, so that a round is one rank-1 update whose rows are long, however few
// actions each player has.
type productSum struct {
	kahan.Sum
	split      int
	head, tail []float64 // the products of the mixes before split, and from it on
}

func newProductSum(sizes []int) *productSum {
	jointCount := 1
	for _, size := range sizes {
		jointCount *= size
	}
	split, tail := len(sizes), 1
	for split > 0 && (tail < minKernelRowLength || tail*tail < jointCount) {
		split--
		tail *= sizes[split]
	}
	return &productSum{kahan.NewSum(jointCount), split, make([]float64, jointCount/tail), make([]float64, tail)}
}

func (s *productSum) addProduct(mixes [][]float64) {
	computeOuterProduct(s.head, mixes[:s.split])
	computeOuterProduct(s.tail, mixes[s.split:])
	total, width := s.BeginTerm(), len(s.tail)
	for i, weight := range s.head {
		if weight != 0 {
			kernel.Axpy(total[i*width:][:width], weight, s.tail)
		}
	}
}

// computeOuterProduct writes the row-major product of mixes. It grows in place from the last
// player, and overwrites the first block last, since the others are made from it.
func computeOuterProduct(product []float64, mixes [][]float64) {
	if len(mixes) == 0 {
		product[0] = 1
		return
	}
	width := copy(product, mixes[len(mixes)-1])
	for _, mix := range slices.Backward(mixes[:len(mixes)-1]) {
		block := product[:width]
		for a, weight := range slices.Backward(mix) {
			row := product[a*width:][:width]
			if width >= minKernelRowLength {
				kernel.Scale(row, weight, block)
				continue
			}
			for i, x := range block {
				row[i] = weight * x
			}
		}
		width *= len(mix)
	}
}
