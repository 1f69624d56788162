package decide

import (
	"math"
	"slices"

	"github.com/approachsim/approachsim/internal/branch"
	"github.com/approachsim/approachsim/internal/kernel"
	"github.com/approachsim/approachsim/internal/solver"
)

const (
	// maxStepWork limits the estimated work of a step, since an LP cannot be interrupted.
	maxStepWork        = 50_000 * workPerStep
	maxJointIterations = 40
)

// pairTerm is a convex function of the mixes at vertices i and j, given by their columns. It
// writes its gradient in each mix. The largest term bounds the cell.
type pairTerm func(columns [][]float64, i, j int, gradientI, gradientJ []float64) float64

// estimateProgramWork is for solving an LP without a warm start.
func estimateProgramWork(rowCount, columnCount int) float64 {
	return 3000 + float64(rowCount)*float64(columnCount)*float64(20+min(rowCount, columnCount)/2)
}

// estimateJointWork is for optimizeJointly, with cutCount cuts for each pair of vertices.
func estimateJointWork(vertexCount, actionCount, cutCount int) float64 {
	return float64(cutCount) * estimateProgramWork(vertexCount*(vertexCount+1)*cutCount, vertexCount*actionCount)
}

// optimizeJointly tightens a cell's bound by choosing all its vertices' mixes together, with
// Kelley's cutting-plane method, and returns the least bound found. A vertex's optimal mix is
// seldom unique, and only some choices interpolate well.
func (s *searchContext) optimizeJointly(mixes [][]float64, threshold float64, term pairTerm) float64 {
	model := newCutModel(s, len(mixes))
	columns := make([][]float64, len(mixes))
	gradientI, gradientJ := make([]float64, s.m), make([]float64, s.m)
	best, lowerBound := math.Inf(1), 0.0
	for range maxJointIterations {
		for i, mix := range mixes {
			columns[i] = s.computeColumns(mix)
		}
		best = min(best, branch.FindMaxOverPairs(len(mixes), math.Inf(1), func(i, j int) float64 {
			value := term(columns, i, j, gradientI, gradientJ)
			if value > max(lowerBound, threshold/2) {
				model.addCut(value, tangent{i, mixes[i], gradientI}, tangent{j, mixes[j], gradientJ})
			}
			return value
		}))
		cannotClose := lowerBound > threshold && best-threshold < 2*(lowerBound-threshold)
		if best <= threshold || cannotClose || s.isStopped() {
			break
		}
		if mixes, lowerBound = model.findMinimum(); mixes == nil {
			break
		}
	}
	return best
}

// tangent is a term's gradient in the mix of one vertex.
type tangent struct {
	vertexIndex   int
	mix, gradient []float64
}

// cutModel is a maximum of affine functions of the vertices' mixes, in units of the span. Its
// variables are all but the last weight of each mix, then ceiling − maximum, so that 0 is feasible.
type cutModel struct {
	*searchContext
	vertexCount, width int
	matrix, limits     []float64
}

func newCutModel(s *searchContext, vertexCount int) *cutModel {
	model := &cutModel{searchContext: s, vertexCount: vertexCount, width: vertexCount*(s.m-1) + 1}
	for i := range vertexCount {
		weights := model.getWeights(model.addRow(1), i)
		kernel.Fill(weights, 1)
	}
	return model
}

func (c *cutModel) getWeights(row []float64, vertexIndex int) []float64 {
	return row[vertexIndex*(c.m-1):][:c.m-1]
}

func (c *cutModel) addRow(limit float64) []float64 {
	c.limits = append(c.limits, limit)
	c.matrix = append(c.matrix, make([]float64, c.width)...)
	return c.matrix[len(c.matrix)-c.width:]
}

// addCut adds the affine function with the given value and gradients.
func (c *cutModel) addCut(value float64, tangents ...tangent) {
	for _, t := range tangents {
		value += t.gradient[c.m-1] - kernel.Dot(t.gradient, t.mix)
	}
	row := c.addRow(-value / c.span)
	row[c.width-1] = 1
	for _, t := range tangents {
		weights := c.getWeights(row, t.vertexIndex)
		for a := range weights {
			weights[a] += (t.gradient[a] - t.gradient[c.m-1]) / c.span
		}
	}
}

// findMinimum returns the model's minimizer and minimum. If the LP is too large or fails it
// returns nil, which only weakens the bound.
func (c *cutModel) findMinimum() (mixes [][]float64, value float64) {
	work := estimateProgramWork(len(c.limits), c.width)
	if work > maxStepWork || len(c.limits) == c.vertexCount || c.span == 0 {
		return nil, 0
	}
	c.work += work
	limits := slices.Clone(c.limits)
	ceiling := 1 - slices.Min(limits[c.vertexCount:])
	for i := c.vertexCount; i < len(limits); i++ {
		limits[i] += ceiling
	}
	objective := branch.NewAxis(c.width, c.width-1, 1)
	solution, err := solver.NewLP(len(limits), c.width).Maximize(objective, c.matrix, limits)
	if err != nil {
		return nil, 0
	}
	for i := range c.vertexCount {
		weights := slices.Clone(c.getWeights(solution.X, i))
		mixes = append(mixes, normalizeMix(append(weights, 1-kernel.Sum(weights))))
	}
	return mixes, (ceiling - solution.Value) * c.span
}
