package solver

import "github.com/approachsim/approachsim/internal/kernel"

// initialColumnCapacity is the initial column capacity of an updatedQR. A tall problem seldom uses
// more, and height² elements would be costly.
const initialColumnCapacity = 64

// updatedQR is a thin QR factorisation that supports adding and removing columns.
type updatedQR struct {
	size, height, maxHeight int
	// q[j] is the j-th orthonormal vector and r[j] the j-th column of R; those
	// from index size on are unused.
	q, r [][]float64
}

func newUpdatedQR(maxHeight int) updatedQR {
	f := updatedQR{maxHeight: maxHeight}
	f.reserveColumns(min(maxHeight, initialColumnCapacity))
	return f
}

func (f *updatedQR) reserveColumns(columnCount int) {
	for len(f.q) < columnCount {
		f.q = append(f.q, make([]float64, f.maxHeight))
		f.r = append(f.r, make([]float64, f.maxHeight))
	}
}

func (f *updatedQR) resetColumns(height int) { f.size, f.height = 0, height }

// orthogonalizeVector subtracts from v, whose norm is length, its projection on the span of Q.
// It writes the projection's coordinates and returns the remaining norm. It is Gram–Schmidt
// with at most one reorthogonalisation ("twice is enough").
func (f *updatedQR) orthogonalizeVector(coordinates, v []float64, length float64) float64 {
	const minNormRatio = 0.7 // about 1/√2; a pass that leaves less has lost orthogonality
	clear(coordinates[:f.size])
	for range 2 {
		for j, q := range f.q[:f.size] {
			coordinate := kernel.Dot(q[:f.height], v)
			kernel.Axpy(v, -coordinate, q[:f.height])
			coordinates[j] += coordinate
		}
		previousLength := length
		if length = kernel.Norm(v); length > minNormRatio*previousLength {
			break
		}
	}
	return length
}

// addColumn appends a column of the given length, unless it depends on the others.
// It overwrites the column.
func (f *updatedQR) addColumn(column []float64, length float64) bool {
	if f.size == f.height {
		return false
	}
	f.reserveColumns(f.size + 1)
	r := f.r[f.size]
	remainder := f.orthogonalizeVector(r, column, length)
	if !(remainder > orthogonalityTolerance*length) {
		return false
	}
	r[f.size] = remainder
	kernel.Scale(f.q[f.size][:f.height], 1/remainder, column)
	f.size++
	return true
}

// removeColumn deletes column i, and makes R triangular again by Givens rotations.
func (f *updatedQR) removeColumn(i int) {
	removed := f.r[i]
	copy(f.r[i:], f.r[i+1:f.size])
	f.size--
	f.r[f.size] = removed
	for j := i; j < f.size; j++ {
		length := kernel.Norm(f.r[j][j : j+2])
		cos, sin := f.r[j][j]/length, f.r[j][j+1]/length
		for _, r := range f.r[j:f.size] {
			r[j], r[j+1] = applyGivens(cos, sin, r[j], r[j+1])
		}
		upper, lower := f.q[j][:f.height], f.q[j+1][:f.height]
		for k := range upper {
			upper[k], lower[k] = applyGivens(cos, sin, upper[k], lower[k])
		}
	}
}

func applyGivens(cos, sin, x, y float64) (float64, float64) {
	return float64(cos*x) + float64(sin*y), float64(cos*y) - float64(sin*x)
}

// fitVector writes the columns' least-squares weights for v, turns v into the
// residual, and returns its length.
func (f *updatedQR) fitVector(weights, v []float64) float64 {
	length := f.orthogonalizeVector(weights, v, kernel.Norm(v))
	for j := f.size - 1; j >= 0; j-- {
		weights[j] /= f.r[j][j]
		kernel.Axpy(weights[:j], -weights[j], f.r[j][:j])
	}
	return length
}

// Basis is an orthonormal basis of the span of the vectors added to it.
type Basis struct {
	factors updatedQR
	scratch []float64
}

// NewBasis returns an empty basis for vectors of dim coordinates.
func NewBasis(dim int) *Basis {
	b := &Basis{factors: newUpdatedQR(dim), scratch: make([]float64, dim)}
	b.Reset()
	return b
}

// Reset empties the basis.
func (b *Basis) Reset() { b.factors.resetColumns(len(b.scratch)) }

// Add extends the span by v and returns the new unit vector, which the basis
// owns, or nil if v is in the span already.
func (b *Basis) Add(v []float64) []float64 {
	copy(b.scratch, v)
	if !b.factors.addColumn(b.scratch, kernel.Norm(v)) {
		return nil
	}
	return b.factors.q[b.factors.size-1]
}

// SubtractProjection subtracts from v its projection on the span, and returns the remaining norm.
func (b *Basis) SubtractProjection(v []float64) float64 {
	return b.factors.orthogonalizeVector(b.scratch, v, kernel.Norm(v))
}
