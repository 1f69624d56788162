package convex

import (
	"math"

	"github.com/approachsim/approachsim/internal/kernel"
	"github.com/approachsim/approachsim/internal/solver"
)

// hullProgram maximizes over a hull. Its variables are the mix and then the points' weights,
// constrained to have equal rewards and equal sums.
type hullProgram struct {
	points, extent []float64

	lp                        *solver.LP
	matrix, objective, limits []float64
}

func (p *hullProgram) maximizeGain(mix, gains, rows []float64, _ int, fallbackMix []float64) bool {
	m, dim := len(mix), len(p.extent)
	width, height := m+len(p.points)/dim, 2*dim+3
	if len(p.objective) != width {
		p.lp = solver.NewUnitBoundedLP(height, width)
		p.matrix, p.objective, p.limits = make([]float64, height*width), make([]float64, width), make([]float64, height)
	}
	slack := 2 * solver.FaceTolerance
	if fallbackMix != nil {
		slack = 2 * feasibilityTolerance * math.Sqrt(float64(dim))
	}
	for k := range dim + 1 {
		row := p.matrix[2*k*width:][:width]
		for j := range row {
			switch {
			case k == dim:
				row[j] = math.Copysign(1, float64(m-j)-0.5)
			case j < m:
				row[j] = rows[k*m+j]
			default:
				row[j] = -p.points[(j-m)*dim+k]
			}
		}
		kernel.Scale(p.matrix[(2*k+1)*width:][:width], -1, row)
		if k < dim {
			p.limits[2*k], p.limits[2*k+1] = slack*p.extent[k], slack*p.extent[k]
		}
	}
	for a, gain := range gains {
		p.objective[a], p.matrix[(height-1)*width+a] = 1+gain, 1
	}
	p.limits[height-1] = 1
	solution, err := p.lp.Maximize(p.objective, p.matrix, p.limits)
	return err == nil && extractMix(mix, solution.X[:m])
}
