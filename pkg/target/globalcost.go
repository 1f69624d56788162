package target

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/approachsim/approachsim/internal/convex"
	"github.com/approachsim/approachsim/internal/envelope"
	"github.com/approachsim/approachsim/internal/kernel"
	"github.com/approachsim/approachsim/internal/lifting"
)

// GlobalCost minimises G(v) = ‖v − Center‖ for the average reward v (§5.2.3).
// Its benchmark is conc(G*) (Proposition 14).
type GlobalCost struct {
	// Norm is 1, 2 or +Inf.
	Norm float64
	// Center is the origin if it is nil.
	Center []float64
	// RawUnits lifts the rewards as they are, and not divided by their widest range.
	RawUnits bool
}

func (t GlobalCost) poseProblem(p *Problem) error {
	g := p.Game
	if t.Norm != 1 && t.Norm != 2 && !math.IsInf(t.Norm, 1) {
		return fmt.Errorf("the norm is %g, but must be 1, 2 or inf", t.Norm)
	}
	center := make([]float64, g.Dim)
	if t.Center != nil {
		if err := checkVector("the center", t.Center, g.Dim); err != nil {
			return err
		}
		copy(center, t.Center)
	}
	kernel.Axpy(center, -1, g.Origin())
	// A norm weighs the coordinates against each other, so they share one scale.
	scale, widest := lifting.ComputeGraphScale(g, t.RawUnits), 0
	for k := range g.Dim {
		if g.GetRange(k) > g.GetRange(widest) {
			widest = k
		}
	}
	if extent := g.GetRange(widest); extent > 0 && convex.Norm(math.Inf(1), center) > 1e100*extent {
		return errors.New("the center is past the limit of 1e100 times the payoffs' range")
	}
	copy(scale, slices.Repeat([]float64{scale[widest]}, g.Dim))
	newCostRule := func() *costRule {
		r := &costRule{norm: t.Norm, center: center, normMinimizer: convex.NewNormMinimizer(t.Norm, center), offset: make([]float64, g.Dim)}
		if g.Agent.IsBox() {
			r.vertexSearch = convex.NewVertexSearch(g.Agent.GetDomain(), g.Dim)
		}
		return r
	}
	goal := &liftedGoal{newRule: func() goalRule { return newCostRule() }, sign: -1, extent: g.GetRange(widest)}
	switch {
	case g.IsLoadBalancing() && convex.Norm(1, center) == 0:
		goal.newRule = func() goalRule { return loadRule{newCostRule()} }
		goal.isHindsightAttainable, goal.securityLevel = true, new(computeUniformCost(g.Dim, t.Norm))
	case !g.HasBox():
		goal.envelope = envelope.NewCost(g, t.Norm, center)
	}
	goal.bindProblem(p, scale).installGoal("cost")
	goal.isolatePenalties(t,
		func() dominance { return newCostDominance(g, center) },
		func() *envelope.Refined { return envelope.NewRefinedCost(g, t.Norm, center) })
	return nil
}

type costRule struct {
	unconstrained
	norm           float64
	center, offset []float64
	normMinimizer  *convex.NormMinimizer
	vertexSearch   *convex.VertexSearch // nil unless the agent has a box
}

func (r *costRule) findResponse(mix, rows []float64) (err error) {
	if r.vertexSearch != nil {
		_, err = r.vertexSearch.MinimizeNorm(r.normMinimizer, mix, rows)
	} else {
		_, err = r.normMinimizer.Minimize(mix, rows)
	}
	return err
}

func (r *costRule) computeObjective(v []float64) float64 {
	for k, c := range r.center {
		r.offset[k] = v[k] - c
	}
	return -convex.Norm(r.norm, r.offset)
}

func (*costRule) removeRecession(dst, lambda []float64) { copy(dst, lambda) }
