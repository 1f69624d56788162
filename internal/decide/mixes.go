package decide

import (
	"math"
	"slices"

	"github.com/approachsim/approachsim/internal/branch"
	"github.com/approachsim/approachsim/internal/kernel"
)

// response is a mix p, with r(p, b)ₖ at columns[k·n+b].
type response struct{ mix, columns []float64 }

// mixProblem bounds the gap over cells of the opponent's mixes. A vertex holds the nearest
// response for each member.
type mixProblem struct {
	*gapSearch
	isJoint       bool
	shrunkenSets  [][]*member // of each member
	cell, columns [][]float64
}

// addMixProof adds branch and bound over the opponent's mixes, unless it is too large.
func (s *gapSearch) addMixProof(isJoint bool) {
	memberCount, vertexCount := float64(len(s.members)), float64(s.n)
	work := memberCount * vertexCount * (s.estimateResponseWork() + vertexCount*s.estimateDistanceWork())
	if isJoint {
		work += memberCount * estimateJointWork(s.n, s.m, s.d)
	}
	if work > maxStepWork {
		return
	}
	vertexSize := s.n + len(s.members)*(s.m+s.d*s.n)
	p := &mixProblem{gapSearch: s, isJoint: isJoint}
	for _, member := range s.members {
		p.shrunkenSets = append(p.shrunkenSets, newShrunkenSets(member))
	}
	s.addMethod(newBranchProof(s, p, [][][]float64{branch.NewSimplex(s.n)}, vertexSize, work))
}

// EvaluateVertex responds to q. For a set with shrunken copies, it prefers a response in the smallest
// copy and close to the mean of from and to.
func (p *mixProblem) EvaluateVertex(q []float64, from, to []response) ([]response, error) {
	previousLower := p.lower
	gap := p.evaluateGap(q)
	responses := make([]response, len(p.members))
	for h, member := range p.members {
		mix := member.mix
		if cores := p.shrunkenSets[h]; cores != nil && kernel.Norm(member.normal) == 0 {
			core := member.findSmallestShrunkenSet(cores, q)
			if mix = core.mix; from != nil {
				initialMix := slices.Clone(from[h].mix)
				kernel.Axpy(initialMix, 1, to[h].mix)
				mix = core.findNearbyResponse(normalizeMix(initialMix), q)
			}
		}
		mix = normalizeMix(mix)
		responses[h] = response{mix, member.computeColumns(mix)}
	}
	if gap > previousLower {
		p.ascendGap(q)
	}
	return responses, nil
}

// BoundCell takes the minimum over the members, since one that covers the whole cell suffices.
func (p *mixProblem) BoundCell(cell branch.Cell[[]response], threshold float64) float64 {
	p.cell = cell.AppendPoints(p.cell[:0])
	p.work += float64(p.n * p.n * p.n / 2) // finding the longest edge
	bound := math.Inf(1)
	for h, member := range p.members {
		p.columns = p.columns[:0]
		for _, vertex := range cell.Vertices {
			p.columns = append(p.columns, vertex.Data[h].columns)
		}
		bound = min(bound, member.boundWithInterpolation(p.columns, p.cell, bound))
		for _, columns := range p.columns {
			if bound <= threshold {
				return bound
			}
			bound = min(bound, member.boundWithFixedMix(columns, p.cell, bound))
		}
		if p.isJoint && bound > threshold {
			var initialMixes [][]float64
			for _, vertex := range cell.Vertices {
				initialMixes = append(initialMixes, vertex.Data[h].mix)
			}
			bound = min(bound, p.optimizeJointly(initialMixes, threshold, newMidpointTerm(member, p.cell)))
		}
	}
	return bound
}

// newMidpointTerm returns the terms of boundWithInterpolation as functions of the responses.
func newMidpointTerm(m *member, cell [][]float64) pairTerm {
	rows := make([][]float64, len(cell))
	for i, q := range cell {
		rows[i] = m.computeRows(make([]float64, m.d*m.m), q)
	}
	gradient := make([]float64, m.d)
	return func(columns [][]float64, i, j int, gradientI, gradientJ []float64) float64 {
		m.setMidpoint(columns, cell, i, j)
		distance := max(m.computeDistanceGradient(gradient), roundingTolerance*m.span)
		kernel.Scale(gradient, 0.5, gradient)
		kernel.CombineRows(gradientI, gradient, rows[j])
		kernel.CombineRows(gradientJ, gradient, rows[i])
		return distance
	}
}
