package solver

import (
	"math"

	"github.com/approachsim/approachsim/internal/kernel"
)

// FaceTolerance is the rounding error allowed in normal·x − offset, relative to SumAbsoluteTerms.
const FaceTolerance = 0x1p-50

// SumAbsoluteTerms returns |offset| + Σ |normal[k]·x[k]|.
func SumAbsoluteTerms(normal, x []float64, offset float64) float64 {
	sum := math.Abs(offset)
	for k, n := range normal {
		sum += math.Abs(float64(n * x[k]))
	}
	return sum
}

// PolyhedronProjector projects on {s : normalᵢ·s ≤ offsetᵢ} by least-distance
// programming (Lawson and Hanson, 1974, chapter 23): with vᵢ the excess of x
// over face i, the fit of (0, 1) by columns (normalᵢ, vᵢ/σ) leaves a residual
// (y, t), and the projection is x + σy/t.
type PolyhedronProjector struct {
	fit      leastSquares
	faces    liftedFaces
	pdas     *pdasSolver // nil if there are too many faces
	binding  []int
	usedPDAS bool // the last projection came from pdas, not fit
}

const (
	minInvertibleExcess = 0x1p-1000 // pdasSolver computes 1/σ, which must not overflow
	minAccurateResidual = 0.125     // below this the fit is repeated with a larger σ
)

// NewPolyhedronProjector takes unit normals, stored contiguously. It retains both slices and
// does not modify them.
func NewPolyhedronProjector(dim int, normals, offsets []float64) *PolyhedronProjector {
	count := len(offsets)
	p := &PolyhedronProjector{
		fit: newLeastSquares(dim + 1),
		faces: liftedFaces{
			normals: normals, offsets: offsets,
			excess: make([]float64, count), magnitude: make([]float64, count), scores: make([]float64, count),
		},
		pdas: newPDASSolver(dim, normals), binding: make([]int, 0, dim+1),
	}
	p.fit.setLastAxisTarget(dim + 1)
	return p
}

// Project writes the nearest point to x into dst, which may alias x, with every face relaxed
// by slack·SumAbsoluteTerms. It returns the distance and the binding faces, which are valid until
// the next call. With ErrInfeasible they are faces with an empty intersection, and dst is
// unchanged.
func (p *PolyhedronProjector) Project(dst, x []float64, slack float64) (distance float64, binding []int, err error) {
	p.usedPDAS, p.binding = false, p.binding[:0]
	if !p.faces.measureExcess(x, slack) {
		copy(dst, x)
		return 0, nil, nil
	}
	if g := p.pdas; g != nil && p.faces.sigma > minInvertibleExcess && g.findBindingFaces(&p.faces) {
		p.usedPDAS = true
		return g.projectPoint(dst, x, &p.faces), g.binding, nil
	}
	err = p.fit.solveWeights(&p.faces)
	// In a sharp corner the distance is far above σ, and t = ‖(y, t)‖² is lost to rounding. The
	// first solution gives a better σ.
	if length := p.fit.residualNorm; length > 0 && length < minAccurateResidual {
		p.faces.sigma /= length
		err = p.fit.solveWeights(&p.faces)
	}
	for _, id := range p.fit.ids {
		p.binding = append(p.binding, id.first)
	}
	y, t := p.fit.residual[:len(x)], p.fit.residual[len(x)]
	if !(t > 0) {
		p.binding = p.findConflictingFaces()
		p.fit.resetActiveSet()
		return 0, p.binding, ErrInfeasible
	}
	copy(dst, x)
	kernel.Axpy(dst, p.faces.sigma/t, y)
	return p.faces.sigma / t * kernel.Norm(y), p.binding, err
}

// refreshNormals must be called after the caller modifies the normals.
func (p *PolyhedronProjector) refreshNormals() {
	if p.pdas != nil {
		p.pdas.computeGram(p.faces.normals)
	}
}

// writeMultipliers writes each face's Lagrange multiplier in the last projection.
func (p *PolyhedronProjector) writeMultipliers(dst []float64) {
	clear(dst)
	if p.usedPDAS {
		for a, face := range p.pdas.binding {
			dst[face] = p.pdas.multipliers[a]
		}
	}
	for a, face := range p.binding {
		dst[face] = p.fit.weights[a] * p.faces.sigma / p.fit.residual[len(p.fit.residual)-1]
	}
}

// findConflictingFaces returns the active faces whose weight is more than rounding error.
func (p *PolyhedronProjector) findConflictingFaces() []int {
	faces, floor := p.binding[:0], orthogonalityTolerance*kernel.Sum(p.fit.weights)
	for i, id := range p.fit.ids {
		if p.fit.weights[i] > floor {
			faces = append(faces, id.first)
		}
	}
	return faces
}

// liftedFaces generates the columns (normalᵢ, vᵢ/σ) of a polyhedron for one point x.
type liftedFaces struct {
	normals, offsets          []float64
	excess, magnitude, scores []float64
	sigma                     float64
}

// measureExcess sets the excesses of x, with the largest as σ, and reports whether
// any is more than rounding error.
func (f *liftedFaces) measureExcess(x []float64, slack float64) (outside bool) {
	kernel.DotRows(f.excess, f.normals, x)
	f.sigma = 0
	for i, offset := range f.offsets {
		f.magnitude[i] = SumAbsoluteTerms(f.normals[i*len(x):][:len(x)], x, offset)
		f.excess[i] = f.excess[i] - offset - float64(slack*f.magnitude[i])
		if f.excess[i] > FaceTolerance*f.magnitude[i] {
			f.sigma = max(f.sigma, f.excess[i])
		}
	}
	return f.sigma > 0
}

// findBestColumn returns the face most violated by the current projection. Violations
// within rounding do not count: the two sides of a flat set would conflict.
func (f *liftedFaces) findBestColumn(residual []float64, _ float64) (id columnID, ok bool) {
	dim := len(residual) - 1
	kernel.DotRows(f.scores, f.normals, residual[:dim])
	maxScore, inverseSigma := 0.0, residual[dim]/f.sigma
	for i, score := range f.scores {
		score += float64(inverseSigma * (f.excess[i] - float64(FaceTolerance*f.magnitude[i])))
		if score > maxScore {
			id.first, maxScore = i, score
		}
	}
	return id, maxScore > 0
}

func (f *liftedFaces) writeColumn(dst []float64, id columnID) bool {
	dim := len(dst) - 1
	copy(dst[:dim], f.normals[id.first*dim:])
	dst[dim] = f.excess[id.first] / f.sigma
	return true
}
