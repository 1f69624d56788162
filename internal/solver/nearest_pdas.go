package solver

import (
	"math"
	"math/bits"

	"github.com/approachsim/approachsim/internal/kernel"
)

const (
	maxPDASFaceCount  = 32 // limits the size of the Gram matrix
	maxPDASIterations = 4
	// minDeterminant is the smallest accepted determinant of the binding faces' Gram matrix. Its
	// smallest eigenvalue is then above minDeterminant/e.
	minDeterminant = 1e-2
)

// pdasSolver finds the binding faces of a projection by the primal-dual active-set method
// (Kunisch and Rendl, 2003). It starts from the violated faces, and at each iteration
// exchanges all those that violate the optimality conditions.
type pdasSolver struct {
	cosines     []float64 // the Gram matrix of the unit normals
	binding     []int
	multipliers []float64
	factor      []float64 // L of the binding cosines' LDLᵀ, with 1/D on the diagonal
	scaled      []float64 // a row of LD
}

// newPDASSolver returns nil for a polyhedron with too many faces.
func newPDASSolver(dim int, normals []float64) *pdasSolver {
	count := len(normals) / dim
	if count > maxPDASFaceCount {
		return nil
	}
	s := &pdasSolver{
		cosines: make([]float64, count*count), factor: make([]float64, count*count),
		binding: make([]int, 0, count), multipliers: make([]float64, count), scaled: make([]float64, count),
	}
	s.computeGram(normals)
	return s
}

func (s *pdasSolver) computeGram(normals []float64) {
	count := len(s.multipliers)
	for i := range count {
		dim := len(normals) / count
		kernel.DotRows(s.cosines[i*count:][:count], normals, normals[i*dim:][:dim])
	}
}

// findBindingFaces reports whether it met the optimality conditions for the point of the last
// f.measureExcess within maxPDASIterations.
func (s *pdasSolver) findBindingFaces(f *liftedFaces) bool {
	count := len(f.excess)
	s.binding = s.binding[:0]
	for previous, iteration := uint64(0), 0; ; iteration++ {
		var next uint64
		for i, excess := range f.excess {
			for a, j := range s.binding {
				excess -= float64(s.cosines[i*count+j] * s.multipliers[a])
			}
			if excess > FaceTolerance*f.magnitude[i] {
				next |= 1 << i
			}
		}
		next &^= previous
		for a, i := range s.binding {
			if s.multipliers[a] > 0 {
				next |= 1 << i
			}
		}
		if next == previous {
			return true
		}
		if previous = next; iteration == maxPDASIterations || !s.solveMultipliers(next, f.excess) {
			return false
		}
	}
}

// solveMultipliers finds the multipliers that cancel the excess on the bit set faces. It
// returns false if their normals are nearly dependent.
func (s *pdasSolver) solveMultipliers(faces uint64, excess []float64) bool {
	count, determinant := len(excess), 1.0
	binding, multipliers := s.binding[:0], s.multipliers
	for ; faces != 0; faces &= faces - 1 {
		i, a := bits.TrailingZeros64(faces), len(binding)
		row, pivot, remainder := s.factor[a*count:][:a+1], 1.0, excess[i]
		for b, j := range binding {
			previousRow, sum := s.factor[b*count:][:b+1], s.cosines[i*count+j]
			for c, scaled := range s.scaled[:b] {
				sum -= float64(scaled * previousRow[c])
			}
			s.scaled[b], row[b] = sum, sum*previousRow[b]
			pivot -= float64(sum * row[b])
			remainder -= float64(row[b] * multipliers[b])
		}
		if determinant *= pivot; !(determinant > minDeterminant) {
			return false
		}
		row[a], multipliers[a], binding = 1/pivot, remainder, append(binding, i)
	}
	for a := len(binding) - 1; a >= 0; a-- {
		multiplier := float64(multipliers[a] * s.factor[a*count+a])
		for b := a + 1; b < len(binding); b++ {
			multiplier -= float64(s.factor[b*count+a] * multipliers[b])
		}
		multipliers[a] = multiplier
	}
	s.binding = binding
	return true
}

// projectPoint moves x back along the binding normals, and returns the distance.
func (s *pdasSolver) projectPoint(dst, x []float64, f *liftedFaces) float64 {
	squared, inverseSigma := 0.0, 1/f.sigma
	for k, coordinate := range x {
		step := 0.0
		for a, i := range s.binding {
			step += float64(s.multipliers[a] * f.normals[i*len(x)+k])
		}
		dst[k] = coordinate - step
		squared += float64(step * inverseSigma * (step * inverseSigma))
	}
	return f.sigma * math.Sqrt(squared)
}
