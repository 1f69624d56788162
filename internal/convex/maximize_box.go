package convex

import (
	"math"

	"github.com/approachsim/approachsim/internal/kernel"
	"github.com/approachsim/approachsim/internal/solver"
)

// BoxMaximizer is Maximizer for a box action set and a polyhedral constraint. Its variables are
// (x − low)/(high − low).
type BoxMaximizer struct {
	set          Set
	box          solver.Domain
	program      *faceProgram
	vertexSearch *VertexSearch
	tolerance    float64

	lp                               *solver.LP
	matrix, objective, limits, point []float64
}

// NewBoxMaximizer returns nil if set has no face representation.
func NewBoxMaximizer(set Set, extent []float64, box solver.Domain) *BoxMaximizer {
	normals, offsets, ok := set.GetFaces()
	if !ok {
		return nil
	}
	m, faceCount := box.Size, len(offsets)
	b := &BoxMaximizer{
		set: set.Clone(), box: box, program: newFaceProgram(normals, offsets, extent), vertexSearch: NewVertexSearch(box, set.Dim()),
		tolerance: feasibilityTolerance * kernel.Norm(extent), lp: solver.NewUnitBoundedLP(faceCount+m, m),
		matrix: make([]float64, (faceCount+m)*m), objective: make([]float64, m), limits: newOnes(faceCount + m), point: make([]float64, set.Dim()),
	}
	for i := range m {
		b.matrix[(faceCount+i)*m+i] = 1
	}
	return b
}

// Maximize is Maximizer.Maximize for a point x of the box.
func (b *BoxMaximizer) Maximize(x, values, rows []float64) (feasible bool, err error) {
	if b.solveProgram(x, values, rows, false) {
		return true, nil
	}
	gap, err := b.vertexSearch.FindResponse(b.set, x, b.point, rows)
	if err != nil || gap > b.tolerance {
		return false, err
	}
	if !b.solveProgram(x, values, rows, true) {
		return false, errIllConditionedProgram
	}
	return true, nil
}

// solveProgram leaves x unchanged on failure. If relax is set, the faces are relaxed to contain x.
func (b *BoxMaximizer) solveProgram(x, values, rows []float64, relax bool) bool {
	m, low, high := len(x), b.box.Low, b.box.High
	for f, normal := range b.program.normals {
		row, offset := b.matrix[f*m:][:m], b.program.offsets[f]
		if kernel.CombineRows(row, normal, rows); relax {
			offset = max(offset, kernel.Dot(row, x))
		}
		b.limits[f] = offset + b.program.tolerances[f] - kernel.Dot(row, low)
		for i := range row {
			if row[i] *= high[i] - low[i]; math.Abs(row[i]) <= b.program.tolerances[f]/float64(m) {
				row[i] = 0
			}
		}
	}
	for i, value := range values {
		b.objective[i] = value * (high[i] - low[i])
	}
	solution, err := b.lp.Maximize(b.objective, b.matrix, b.limits)
	if err != nil {
		return false
	}
	for i, fraction := range solution.X {
		x[i] = min(low[i]+max(fraction, 0)*(high[i]-low[i]), high[i])
	}
	return true
}
