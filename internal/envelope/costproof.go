package envelope

import (
	"math"

	"github.com/approachsim/approachsim/internal/branch"
	"github.com/approachsim/approachsim/internal/convex"
	"github.com/approachsim/approachsim/internal/kernel"
)

// costProof proves that G* is nowhere above the prices by branching over the opponent's mixes,
// which suits few actions and many coordinates. A vertex holds its response's rewards, at [k·n+b].
type costProof struct {
	goal         *costGoal
	search       *search
	slack        float64
	crossRewards []float64
}

func (c *costGoal) proveOverMixes(s *search, slack float64) bool {
	// Branching over the Euclidean ball is slow, so it counts as one more dimension.
	dim := c.layerCount - 1
	if c.norm == 2 && dim > 1 {
		dim++
	}
	if c.n > dim || c.n-1 > maxBranchDim {
		return false
	}
	problem, reserve := &costProof{c, s, slack, make([]float64, c.n*c.n*c.layerCount)}, *s.work/2
	canContinue := func() bool { return s.addedCount == 0 && *s.work > reserve }
	return closeCells(problem, [][][]float64{branch.NewSimplex(c.n)}, canContinue)
}

func (p *costProof) EvaluateVertex(mix, _, _ []float64) ([]float64, error) {
	c := p.goal
	o, err := c.computeOutcome(mix)
	if err != nil {
		return nil, err
	}
	rewards := make([]float64, c.layerCount*c.n)
	for k := range c.layerCount {
		kernel.CombineRows(rewards[k*c.n:][:c.n], c.response, c.getLayer(k))
	}
	if p.search.master.computeImprovement(mix, o) > p.slack/2 {
		p.search.startDescent(0, c.computePiece())
		p.search.offerMix(mix)
	}
	return rewards, nil
}

// BoundCell bounds the amount by which G* exceeds the prices in cell. Interpolating the
// vertices' responses keeps the reward in the hull of (v(pᵢ, qⱼ) + v(pⱼ, qᵢ))/2.
func (p *costProof) BoundCell(cell branch.Cell[[]float64], _ float64) float64 {
	c, vertices := p.goal, cell.Vertices
	*c.work -= workBudget(c.n * c.n * (200 + c.n*c.layerCount))
	getCrossReward := func(i, j int) []float64 { return p.crossRewards[(i*c.n+j)*c.layerCount:][:c.layerCount] }
	for i, from := range vertices {
		for j, to := range vertices {
			kernel.DotRows(getCrossReward(i, j), from.Data, to.Point)
		}
	}
	return branch.FindMaxOverPairs(len(vertices), math.Inf(1), func(i, j int) float64 {
		copy(c.vector, getCrossReward(i, j))
		kernel.Axpy(c.vector, 1, getCrossReward(j, i))
		offset := kernel.Dot(p.search.offsets, vertices[i].Point) + kernel.Dot(p.search.offsets, vertices[j].Point)
		return (convex.Norm(c.norm, c.vector) - offset) / 2
	}) - p.slack
}
