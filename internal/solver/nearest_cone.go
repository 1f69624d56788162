package solver

import "github.com/approachsim/approachsim/internal/kernel"

// ConeProjector projects on {s : normalᵢ·s ≤ 0}. By Moreau's decomposition that
// is the residual of the fit of x by the normals.
type ConeProjector struct {
	fit   leastSquares
	faces coneFaces
}

// NewConeProjector takes unit normals, stored contiguously, and retains the slice.
func NewConeProjector(dim int, normals []float64) *ConeProjector {
	return &ConeProjector{
		fit:   newLeastSquares(dim),
		faces: coneFaces{normals: normals, scores: make([]float64, len(normals)/dim)},
	}
}

// Project writes the nearest point to x into dst, which may alias x, and returns the
// distance. Unless slack is nil, faces with slack[i] > 0 are excluded, which
// gives a polyhedron's tangent cone at the point that has those slacks.
func (c *ConeProjector) Project(dst, x, slack []float64) (distance float64, err error) {
	c.faces.slack = slack
	if _, outside := c.faces.findBestColumn(x, kernel.Norm(x)); !outside {
		copy(dst, x)
		return 0, nil
	}
	copy(c.fit.target, x)
	err = c.fit.solveWeights(&c.faces)
	copy(dst, c.fit.residual)
	return kernel.Distance(c.fit.target, dst), err
}

// coneFaces generates a cone's normals as columns.
type coneFaces struct{ normals, slack, scores []float64 }

func (f *coneFaces) isExcluded(i int) bool { return f.slack != nil && f.slack[i] > 0 }

func (f *coneFaces) findBestColumn(residual []float64, length float64) (id columnID, ok bool) {
	kernel.DotRows(f.scores, f.normals, residual)
	maxScore := FaceTolerance * length
	for i, score := range f.scores {
		if score > maxScore && !f.isExcluded(i) {
			id.first, maxScore, ok = i, score, true
		}
	}
	return id, ok
}

func (f *coneFaces) writeColumn(dst []float64, id columnID) bool {
	copy(dst, f.normals[id.first*len(dst):])
	return !f.isExcluded(id.first)
}
