package decide

import (
	"math"

	"github.com/approachsim/approachsim/internal/branch"
	"github.com/approachsim/approachsim/internal/kernel"
)

// minimaxResponse is the agent's minimax mix and a support point of the set, for one direction.
type minimaxResponse struct {
	response
	point []float64
}

// directionProblem bounds the gap as the maximum over directions w of
// min_{p,s} max_b w·(r(p, b) − s)/‖w‖, where s is in the set.
type directionProblem struct {
	*gapSearch
	findSupportPoint supportFunc
	halfspaceGame    *projectedGame
	isJoint          bool

	cell            [][]float64
	center, heights []float64
	excess          []float64 // wᵢ·(r(pⱼ, b) − sⱼ) at [(i·vertexCount+j)·n+b]
}

// addDirectionProof adds branch and bound over directions, unless it is too large.
func (s *gapSearch) addDirectionProof(isJoint bool) {
	cones, findSupportPoint := coverPolarCone(s.members[0])
	if len(cones) == 0 {
		return
	}
	vertexCount := len(cones[0])
	p := &directionProblem{gapSearch: s, findSupportPoint: findSupportPoint, isJoint: isJoint}
	work := float64(vertexCount)*s.estimateSaddleWork(s.m) + p.estimateBoundWork(vertexCount)
	if isJoint {
		work += estimateJointWork(vertexCount, s.m, min(s.n, s.m))
	}
	if vertexCount > 1 && work > maxStepWork || vertexCount == 1 && isJoint {
		return
	}
	p.halfspaceGame, p.center = newProjectedGame(s.searchContext, 1), make([]float64, s.d)
	p.heights, p.excess = make([]float64, vertexCount), make([]float64, vertexCount*vertexCount*s.n)
	s.addMethod(newBranchProof(s, p, cones, s.m+s.d*(s.n+2), work))
}

func (p *directionProblem) estimateBoundWork(vertexCount int) float64 {
	return float64(vertexCount*vertexCount) * float64(40+p.d+p.n*(p.d+4)/2)
}

func (p *directionProblem) EvaluateVertex(w []float64, _, _ minimaxResponse) (minimaxResponse, error) {
	point := p.findSupportPoint(w)
	p.work += 4 * p.estimateDistanceWork()
	solution, err := p.halfspaceGame.solveDirection(w)
	if err != nil {
		return minimaxResponse{}, err
	}
	mix := normalizeMix(solution.Column)
	if solution.Value-kernel.Dot(w, point) > (p.lower+roundingTolerance*p.span)*kernel.Norm(w) {
		p.ascendGap(normalizeMix(solution.Row))
	}
	return minimaxResponse{response{mix, p.computeColumns(mix)}, point}, nil
}

// BoundCell responds to w = Σλᵢwᵢ with one vertex's (p, s), or with Σλᵢ(pᵢ, sᵢ), whose error is
// second order in the cell's size. In both cases w·(r(p, b) − s) is a convex combination of
// terms for pairs of vertices, and ‖w‖ is at least the same combination of their heights, so
// the largest quotient is a bound.
func (p *directionProblem) BoundCell(cell branch.Cell[minimaxResponse], threshold float64) float64 {
	p.cell = cell.AppendPoints(p.cell[:0])
	vertexCount := len(p.cell)
	p.work += p.estimateBoundWork(vertexCount)
	isAcute := p.setHeights()
	bound := math.Inf(1)
	for j, vertex := range cell.Vertices {
		fixedBound := math.Inf(-1)
		for i := range vertexCount {
			excess := p.setExcess(i, j, vertex.Data.columns, vertex.Data.point)
			fixedBound = max(fixedBound, kernel.Max(excess)/p.heights[i])
		}
		bound = min(bound, fixedBound)
	}
	bound = min(bound, branch.FindMaxOverPairs(vertexCount, bound, func(i, j int) float64 {
		_, value := p.findWorstAction(i, j)
		return value
	}))
	if p.isJoint && bound > threshold {
		var initialMixes [][]float64
		for _, vertex := range cell.Vertices {
			initialMixes = append(initialMixes, vertex.Data.mix)
		}
		bound = min(bound, p.optimizeJointly(initialMixes, threshold, p.newExcessTerm(cell)))
	}
	if !isAcute && bound > 0 {
		return math.Inf(1)
	}
	return bound
}

// setHeights computes each vertex's component along the cell's center. If one is ≤ 0, it sets
// all to 1, which preserves the bound's sign, and returns false.
func (p *directionProblem) setHeights() (isAcute bool) {
	clear(p.center)
	for _, w := range p.cell {
		kernel.Axpy(p.center, 1/kernel.Norm(w), w)
	}
	length := kernel.Norm(p.center)
	for i, w := range p.cell {
		p.heights[i] = kernel.Dot(p.center, w) / length
	}
	if kernel.Min(p.heights) > 0 {
		return true
	}
	kernel.Fill(p.heights, 1)
	return false
}

func (p *directionProblem) getExcess(i, j int) []float64 {
	return p.excess[(i*len(p.cell)+j)*p.n:][:p.n]
}

// setExcess computes the excess in direction i of the mix and point of vertex j.
func (p *directionProblem) setExcess(i, j int, columns, point []float64) []float64 {
	excess, offset := p.getExcess(i, j), kernel.Dot(p.cell[i], point)
	kernel.CombineRows(excess, p.cell[i], columns)
	for b := range excess {
		excess[b] -= offset
	}
	return excess
}

// findWorstAction returns the opponent's action with the largest quotient for a pair.
func (p *directionProblem) findWorstAction(i, j int) (action int, value float64) {
	value = math.Inf(-1)
	backward := p.getExcess(j, i)
	for b, forward := range p.getExcess(i, j) {
		if sum := forward + backward[b]; sum > value {
			action, value = b, sum
		}
	}
	return action, value / (p.heights[i] + p.heights[j])
}

// newExcessTerm returns the terms of BoundCell as functions of the vertices' mixes.
func (p *directionProblem) newExcessTerm(cell branch.Cell[minimaxResponse]) pairTerm {
	return func(columns [][]float64, i, j int, gradientI, gradientJ []float64) float64 {
		p.work += p.estimateBoundWork(2)
		p.setExcess(i, j, columns[j], cell.Vertices[j].Data.point)
		p.setExcess(j, i, columns[i], cell.Vertices[i].Data.point)
		action, value := p.findWorstAction(i, j)
		rows, factor := p.game.GetRows(p.halfspaceGame.table, p.game.Opponent.Pure(action)), 1/(p.heights[i]+p.heights[j])
		kernel.CombineRows(gradientI, p.cell[j], rows)
		kernel.CombineRows(gradientJ, p.cell[i], rows)
		kernel.Scale(gradientI, factor, gradientI)
		kernel.Scale(gradientJ, factor, gradientJ)
		return value
	}
}
