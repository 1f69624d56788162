package envelope

import (
	"math"
	"slices"

	"github.com/approachsim/approachsim/internal/branch"
	"github.com/approachsim/approachsim/internal/kernel"
)

// edge is a pair of a cell's vertices, possibly equal, with their payoffs.
type edge struct {
	ends    [2]int
	payoffs [2][]float64
	n       int // the number of opponent actions that constrain it
}

// listEdges lists the pairs of vertices. Actions outside q's support may have arbitrarily high
// prices, so they count only where x₀ = 0 at both ends. This yields the closed envelope.
func (p *familyProof) listEdges(vertices []*branch.Vertex[vertexData]) (edges []edge, rowCount int) {
	for i, from := range vertices {
		for j, to := range vertices[:i+1] {
			e := edge{[2]int{i, j}, [2][]float64{from.Data.payoffs, to.Data.payoffs}, p.n}
			if from.Data.recessionPayoffs != nil && to.Data.recessionPayoffs != nil {
				e.payoffs, e.n = [2][]float64{from.Data.recessionPayoffs, to.Data.recessionPayoffs}, p.fullPayoffs.n
			}
			edges, rowCount = append(edges, e), rowCount+e.n
		}
	}
	return edges, rowCount
}

// computeHeights returns xᵢ·s at [i·count+s], for the distinct anchors s of a cell.
func (p *familyProof) computeHeights(vertices []*branch.Vertex[vertexData]) (heights []float64, count int) {
	anchors := [][]float64{p.baseAnchor}
	for _, c := range vertices {
		isSame := func(s []float64) bool { return slices.Equal(s, c.Data.anchor) }
		if c.Data.anchor != nil && !slices.ContainsFunc(anchors, isSame) {
			anchors = append(anchors, c.Data.anchor)
		}
	}
	for _, c := range vertices {
		for _, s := range anchors {
			heights = append(heights, kernel.Dot(c.Point, s))
		}
	}
	return heights, len(anchors)
}

// computeInterpolationBound bounds a cell's pieces from below, and returns the point where the
// bound is weakest, or nil.
//
// Assign vertex i a mix pᵢ of actions and of anchors, and interpolate. Against each action b the
// payoff is then quadratic over the cell, and at least its least Bernstein coefficient
// (pᵢ·M(xⱼ) + pⱼ·M(xᵢ))/2. One LP chooses the mixes that maximize this, with a second-order error.
func (p *familyProof) computeInterpolationBound(vertices []*branch.Vertex[vertexData]) (margin float64, weakest []float64) {
	edges, rowCount := p.listEdges(vertices)
	heights, anchorCount := p.computeHeights(vertices)
	blockSize := p.m + anchorCount
	width := len(vertices)*blockSize + 1
	lp := p.prepareProgram(rowCount+2*len(vertices), width)

	// With every payoff made positive, a mix may be any weights of sum at most 1.
	minPayoff := math.Inf(1)
	for _, e := range edges {
		minPayoff = min(minPayoff, kernel.Min(e.payoffs[0]))
	}
	payoffShift, heightShift := 1-minPayoff, 1-kernel.Min(heights)
	row := p.matrix
	for _, e := range edges {
		for b := range e.n {
			for side, end := range e.ends {
				weights, other := row[end*blockSize:][:blockSize], 1-side
				for a := range p.m {
					weights[a] -= (e.payoffs[other][a*e.n+b] + payoffShift) / 2
				}
				for s := range anchorCount {
					weights[p.m+s] -= (heights[e.ends[other]*anchorCount+s] + heightShift) / 2
				}
			}
			row[width-1] = 1
			row = row[width:]
		}
	}
	for i := range vertices {
		for j := range blockSize {
			sumRow := rowCount + 2*i
			if j >= p.m {
				sumRow++
			}
			p.matrix[sumRow*width+i*blockSize+j], p.limits[sumRow] = 1, 1
		}
	}
	p.objective[width-1] = 1
	best, err := lp.Maximize(p.objective, p.matrix, p.limits)
	if err != nil {
		return math.Inf(-1), nil
	}

	// The bound is taken from the mixes, not from the solver's value.
	mixes := best.X[:width-1]
	for i := range vertices {
		if weights := mixes[i*blockSize:][:blockSize]; !normalizeMix(weights[:p.m]) || !normalizeMix(weights[p.m:]) {
			return math.Inf(-1), nil
		}
	}
	margin, weakest = math.Inf(1), make([]float64, p.layerCount)
	r := 0
	for _, e := range edges {
		weight := kernel.Sum(best.Dual[r : r+e.n])
		for _, end := range e.ends {
			kernel.Axpy(weakest, weight/2, vertices[end].Point)
		}
		for range e.n {
			margin = min(margin, -kernel.Dot(p.matrix[r*width:][:width-1], mixes)-payoffShift-heightShift)
			r++
		}
	}
	return margin, weakest
}
