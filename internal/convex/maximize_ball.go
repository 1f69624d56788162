package convex

import (
	"math"
	"slices"

	"github.com/approachsim/approachsim/internal/kernel"
	"github.com/approachsim/approachsim/internal/solver"
)

// ballProgram maximizes over a ball. The minimizer of ‖reward − center‖² + κ²(1 − gain)² is a
// projection onto a hull, and traces a piecewise linear path as κ grows. Bisection on log κ
// finds the segment that crosses the sphere.
type ballProgram struct {
	ball      *ball
	extent    float64
	projector *solver.HullProjector

	lifted, liftedCenter, nearest []float64 // with κ(1 − gain) as a last coordinate
	infeasibleMix, trialMix       []float64
	from, to                      []float64 // rewards minus the center
}

func newBallProgram(b *ball, extent float64) *ballProgram {
	dim := b.Dim()
	return &ballProgram{
		ball: b, extent: extent, projector: solver.NewHullProjector(dim + 1),
		liftedCenter: append(slices.Clone(b.center), 0), nearest: make([]float64, dim+1),
		from: make([]float64, dim), to: make([]float64, dim),
	}
}

func (p *ballProgram) maximizeGain(mix, gains, rows []float64, best int, fallbackMix []float64) bool {
	if fallbackMix != nil { // the rewards' hull is tangent to the ball, so the reward is unique
		copy(mix, fallbackMix)
		return true
	}
	m := len(mix)
	p.infeasibleMix, p.trialMix, p.lifted = resizeBuffer(p.infeasibleMix, m), resizeBuffer(p.trialMix, m), resizeBuffer(p.lifted, len(rows)+m)
	isFeasible := func(reward, mix []float64) bool {
		kernel.DotRows(reward, rows, mix)
		kernel.Axpy(reward, -1, p.ball.center)
		return kernel.Norm(reward) <= p.ball.radius
	}
	if kernel.SetOneHot(p.infeasibleMix, best); isFeasible(p.to, p.infeasibleMix) {
		copy(mix, p.infeasibleMix)
		return true
	}
	copy(p.lifted, rows)
	solvePenalized := func(mix []float64, kappa float64) {
		for a, gain := range gains {
			p.lifted[len(rows)+a] = kappa * (1 - gain)
		}
		// At its iteration limit the projector still returns a mix.
		_, _ = p.projector.ProjectColumns(mix, p.nearest, p.liftedCenter, p.lifted)
	}
	if solvePenalized(mix, 0); !isFeasible(p.from, mix) {
		return false
	}
	const logKappaTolerance = 1e-9 // ends the bisection if the two supports never agree
	for low, high := -20.0, 20.0; high-low > logKappaTolerance; {
		middle := (low + high) / 2
		if solvePenalized(p.trialMix, p.extent*math.Exp2(middle)); isFeasible(p.to, p.trialMix) {
			low = middle
			copy(mix, p.trialMix)
		} else {
			high = middle
			copy(p.infeasibleMix, p.trialMix)
		}
		if slices.EqualFunc(mix, p.infeasibleMix, func(x, y float64) bool { return (x > 0) == (y > 0) }) {
			break
		}
	}
	// Solve ‖from + t·step‖ = radius on the segment.
	isFeasible(p.from, mix)
	isFeasible(p.to, p.infeasibleMix)
	step := p.to
	kernel.Axpy(step, -1, p.from)
	a, b, c := kernel.Dot(step, step), kernel.Dot(step, p.from), p.ball.radius*p.ball.radius-kernel.Dot(p.from, p.from)
	if t := (math.Sqrt(b*b+a*max(c, 0)) - b) / a; 0 < t && t <= 1 {
		kernel.Scale(mix, 1-t, mix)
		kernel.Axpy(mix, t, p.infeasibleMix)
	}
	return true
}
