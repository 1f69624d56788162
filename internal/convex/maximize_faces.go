package convex

import (
	"math"

	"github.com/approachsim/approachsim/internal/kernel"
	"github.com/approachsim/approachsim/internal/solver"
)

// faceProgram maximizes over a polyhedron.
type faceProgram struct {
	normals             [][]float64
	offsets, tolerances []float64

	lp                        *solver.LP
	matrix, objective, limits []float64 // a row of excesses for each face, then Σx ≤ 1
}

func newFaceProgram(normals [][]float64, offsets, extent []float64) *faceProgram {
	p := &faceProgram{normals: normals, offsets: offsets, limits: make([]float64, len(offsets)+1)}
	p.limits[len(offsets)] = 1
	for i, normal := range normals {
		p.tolerances = append(p.tolerances, 2*solver.FaceTolerance*solver.SumAbsoluteTerms(normal, extent, offsets[i]))
	}
	return p
}

func (p *faceProgram) maximizeGain(mix, gains, rows []float64, best int, fallbackMix []float64) bool {
	m, faceCount := len(mix), len(p.offsets)
	if len(p.objective) != m {
		p.lp, p.objective = solver.NewUnitBoundedLP(faceCount+1, m), make([]float64, m)
		p.matrix = append(make([]float64, faceCount*m), newOnes(m)...)
	}
	violatedFace, violatedCount, isBestFeasible := 0, 0, true
	for i, normal := range p.normals {
		excess, offset := p.matrix[i*m:][:m], p.offsets[i]
		kernel.CombineRows(excess, normal, rows)
		if fallbackMix != nil {
			offset = max(offset, kernel.Dot(excess, fallbackMix)+p.tolerances[i])
		}
		for a, level := range excess {
			if excess[a] = level - offset; math.Abs(excess[a]) <= p.tolerances[i] {
				excess[a] = 0
			}
		}
		if kernel.Max(excess) > 0 {
			violatedFace, violatedCount, isBestFeasible = i, violatedCount+1, isBestFeasible && excess[best] <= 0
		} else {
			clear(excess)
		}
	}
	switch {
	case isBestFeasible:
		kernel.SetOneHot(mix, best)
		return true
	case violatedCount == 1:
		return maximizeUnderOneFace(mix, gains, p.matrix[violatedFace*m:][:m], best)
	}
	for a, gain := range gains {
		p.objective[a] = 1 + gain
	}
	solution, err := p.lp.Maximize(p.objective, p.matrix, p.limits)
	return err == nil && extractMix(mix, solution.X)
}

// maximizeUnderOneFace maximizes gains·mix subject to excess·mix ≤ 0, given an infeasible action of
// maximal gain. The optimum is the edge of the upper hull of the points (excess, gain) that crosses
// excess = 0. Each iteration swaps in the point highest above the current edge.
func maximizeUnderOneFace(mix, gains, excess []float64, infeasible int) bool {
	feasible := kernel.ArgMin(excess)
	if excess[feasible] > 0 {
		return false
	}
	for range 2 * len(mix) {
		slope := (gains[infeasible] - gains[feasible]) / (excess[infeasible] - excess[feasible])
		next, maxHeight := -1, gains[feasible]-slope*excess[feasible]
		maxHeight += roundingTolerance * (1 + math.Abs(maxHeight))
		for a, gain := range gains {
			if height := gain - slope*excess[a]; height > maxHeight && a != infeasible {
				next, maxHeight = a, height
			}
		}
		if next < 0 {
			break
		}
		if excess[next] > 0 {
			infeasible = next
		} else {
			feasible = next
		}
	}
	clear(mix)
	width := excess[infeasible] - excess[feasible]
	mix[feasible], mix[infeasible] = excess[infeasible]/width, (0-excess[feasible])/width
	return true
}
