package envelope

import (
	"math"
	"slices"

	"github.com/approachsim/approachsim/internal/kernel"
)

// descentState is the state of a local descent over one family's pieces, kept across price updates.
type descentState struct {
	index  int
	x      []float64
	radius float64 // of the trust region

	value    float64   // the piece's minimum, less the prices
	mix      []float64 // where that is attained
	gradient []float64 // of value in x
}

const (
	initialTrustRadius = 0.25
	minTrustRadius     = 1e-3 // at the start of a descent
	maxDescentSteps    = 12
	maxTrialAxes       = 12
	duplicateTolerance = 1e-8 // probes within this squared relative distance are merged
)

func (p *descentState) isDuplicate(other *descentState) bool {
	return p.index == other.index && kernel.SquaredDistance(p.x, other.x) < duplicateTolerance*kernel.Dot(p.x, p.x)
}

// runDescent takes trust-region steps from p, and offers the final mix to the master.
func (s *search) runDescent(p *descentState) {
	if *s.work <= 0 {
		return
	}
	s.selectFamily(p.index)
	if !s.evaluateDescent(p) {
		p.value = math.Inf(1)
		return
	}
	p.radius = min(max(4*p.radius, minTrustRadius), initialTrustRadius)
	next := descentState{index: p.index, x: make([]float64, len(p.x))}
	for range maxDescentSteps {
		predictedDecrease := s.solveModel(next.x, p)
		// Far from 0, a small decrease cannot affect the master.
		if !(predictedDecrease > max(minImprovement*s.minWeight/100, math.Abs(p.value)/50)) || *s.work <= 0 {
			break
		}
		if !s.evaluateDescent(&next) || next.value >= p.value {
			p.radius /= 4
			continue
		}
		next.radius = p.radius
		if p.value-next.value > predictedDecrease/2 {
			next.radius = min(2*p.radius, 4*initialTrustRadius)
		}
		*p, next = next, *p
	}
	if p.value < minImprovement {
		s.offerMix(p.mix)
	}
}

// evaluateDescent solves the matrix game of p's piece, and reports success.
func (s *search) evaluateDescent(p *descentState) bool {
	height, ok := s.computeAnchorSupport(s.scratch, p.x)
	if !ok {
		return false
	}
	s.work.chargeProgram(s.m+s.layerCount, s.n)
	s.combineLayers(s.payoffs, p.x)
	s.game.SetPayoffs(s.payoffs)
	saddle, err := s.game.Solve(1, s.offsets)
	if err != nil {
		return false
	}
	p.value, p.mix = saddle.Value+height, append(p.mix[:0], saddle.Column...)
	s.rewards, p.gradient = resizeZeroed(s.rewards, s.layerCount*s.m), resizeZeroed(p.gradient, s.layerCount)
	s.multiplyMix(s.rewards, p.mix)
	kernel.DotRows(p.gradient, s.rewards, saddle.Row)
	if s.findAnchor != nil && kernel.Dot(p.x, s.scratch) >= height {
		kernel.Axpy(p.gradient, 1, s.scratch)
	}
	return true
}

// listMoves sets s.moves to feasible displacements of p, along the negative gradient and some
// axes, and s.anchorDeltas to the change that each makes in the anchors' support.
func (s *search) listMoves(p *descentState) {
	stepLength := p.radius * max(1, kernel.Norm(p.x[1:]))
	height, _ := s.computeAnchorSupport(s.scratch, p.x)
	s.moves, s.anchorDeltas = s.moves[:0], s.anchorDeltas[:0]
	addMove := func(move func(x []float64)) {
		start := len(s.moves)
		s.moves = append(s.moves, p.x...)
		x := s.moves[start:]
		move(x)
		s.projectToDomain(x)
		movedHeight, ok := s.computeAnchorSupport(s.scratch, x)
		if !ok {
			copy(x, p.x)
			movedHeight = height
		}
		kernel.Axpy(x, -1, p.x)
		s.anchorDeltas = append(s.anchorDeltas, movedHeight-height)
	}
	if s.layerCount > 2 {
		gradientNorm := replaceZeroWithOne(kernel.Norm(p.gradient[1:]))
		addMove(func(x []float64) { kernel.Axpy(x[1:], -stepLength/gradientNorm, p.gradient[1:]) })
	}
	first, count := 0, s.layerCount-1
	if count > maxTrialAxes {
		first, count = s.rng.IntN(count), maxTrialAxes
	}
	for i := range count {
		k := 1 + (first+i)%(s.layerCount-1)
		addMove(func(x []float64) { x[k] += stepLength })
		addMove(func(x []float64) { x[k] -= stepLength })
	}
}

// solveModel minimizes the piece jointly over mixes and moves, with their product linearized at
// p. It writes the new point to dst.
//
// The variables are the mix, the moves' weights, and ceiling minus the best action's payoff.
func (s *search) solveModel(dst []float64, p *descentState) (predictedDecrease float64) {
	s.listMoves(p)
	m, n, moveCount := s.m, s.n, len(s.anchorDeltas)
	width := n + moveCount + 1
	lp := s.prepareProgram(m+3, width)
	s.combineLayers(s.payoffs, p.x)
	s.rewards = resizeZeroed(s.rewards, s.layerCount*m)
	s.multiplyMix(s.rewards, p.mix)
	ceiling := math.Inf(-1)
	for a := range m {
		row := s.matrix[a*width:][:width]
		copy(row, s.payoffs[a*n:][:n])
		for k := range s.layerCount {
			s.scratch[k] = s.rewards[k*m+a]
		}
		kernel.DotRows(row[n:n+moveCount], s.moves, s.scratch)
		row[width-1] = 1
		ceiling = max(ceiling, kernel.Max(row[:n])+max(0, kernel.Max(row[n:n+moveCount])))
	}
	zeroRoundingErrors(s.matrix)
	kernel.Fill(s.limits[:m], ceiling)
	for b, offset := range s.offsets {
		s.objective[b], s.matrix[m*width+b], s.matrix[(m+1)*width+b] = -offset, 1, -1
	}
	for i, delta := range s.anchorDeltas {
		s.objective[n+i], s.matrix[(m+2)*width+n+i] = -delta, 1
	}
	s.objective[width-1], s.limits[m], s.limits[m+1], s.limits[m+2] = 1, 1, -1, 1
	model, err := lp.Maximize(s.objective, s.matrix, s.limits)
	if err != nil {
		return 0
	}
	kernel.CombineRows(dst, model.X[n:n+moveCount], s.moves)
	kernel.Axpy(dst, 1, p.x)
	s.projectToDomain(dst)
	if slices.Equal(dst, p.x) {
		return 0
	}
	height, _ := s.computeAnchorSupport(s.scratch, p.x)
	return p.value - (ceiling - model.Value + height)
}
