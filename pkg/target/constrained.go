package target

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/approachsim/approachsim/internal/convex"
	"github.com/approachsim/approachsim/internal/envelope"
	"github.com/approachsim/approachsim/internal/kernel"
	"github.com/approachsim/approachsim/internal/lifting"
)

// Constrained maximises the average of the first coordinate, while the average of
// the others, the costs, approaches Constraint (§5.2.1). Its benchmark is
// conv(u*_Γ) (Corollary 11).
type Constrained struct {
	Constraint Set
	// RawUnits lifts the rewards as they are, and not divided by their ranges.
	RawUnits bool
}

// constraint is the set Γ, from the origin of the costs.
type constraint struct {
	problem *Problem
	set     convex.Set
	// scaled is the set where the costs are multiplied by scale, which equalises
	// their units; extent is their largest size there.
	scaled        convex.Set
	scale, extent []float64
	tolerance     roundingTolerance
	liftedScale   []float64 // the costs' scales in the lifted game
	// violationTolerance is in the user's units, and ignores penalties.
	violationTolerance roundingTolerance
}

func (t Constrained) poseProblem(p *Problem) error {
	g := p.Game
	if g.Dim < 2 || t.Constraint == nil {
		return errors.New("constrained needs a constraint, and a game with a reward and at least one cost")
	}
	shape, err := t.Constraint.buildConvexSet(g.Dim - 1)
	if err != nil {
		return fmt.Errorf("the constraint on the costs: %w", err)
	}
	if _, _, isPolyhedral := shape.GetFaces(); g.Agent.IsBox() && !isPolyhedral {
		return errors.New("an agent with a box needs a constraint that is given by faces, not a ball or a hull")
	}
	graphScale := lifting.ComputeGraphScale(g, t.RawUnits)
	c := &constraint{problem: p, set: shape.Transform(g.Origin()[1:], nil), scale: lifting.ComputeGraphScale(g, false)[1:g.Dim], liftedScale: graphScale[1:g.Dim]}
	if _, isBall := t.Constraint.(Ball); isBall {
		c.scale = slices.Repeat([]float64{slices.Min(c.scale)}, g.Dim-1)
	}
	c.scaled = shape.Transform(g.Origin()[1:], c.scale)
	for k, scale := range c.scale {
		c.extent = append(c.extent, scale*(getMagnitude(g, k+1)+math.Abs(g.Origin()[k+1])))
		c.tolerance.coordinateErrors = append(c.tolerance.coordinateErrors, relativeRounding*c.extent[k])
		ordinarySize := getMagnitude(g, k+1)
		if ordinary := g.ComputeOrdinaryRange(k + 1); ordinary < g.GetRange(k+1) {
			ordinarySize = ordinary
		}
		c.violationTolerance.coordinateErrors = append(c.violationTolerance.coordinateErrors, relativeRounding*(ordinarySize+math.Abs(g.Origin()[k+1])))
		c.tolerance.floor = max(c.tolerance.floor, solverTolerance*scale*g.GetRange(k+1))
	}
	goal := &liftedGoal{
		newRule: c.newRule,
		sign:    1, shift: g.Origin()[0], extent: g.GetRange(0), computeUserViolation: c.computeUserViolation, checkConstraint: c.checkApproachability,
	}
	if !g.HasBox() {
		goal.envelope = envelope.NewConstrained(g, c.set.Clone())
	}
	goal.bindProblem(p, graphScale).installGoal("reward")
	goal.isolatePenalties(t,
		func() dominance { return newConstrainedDominance(g.Dim, c.set) },
		func() *envelope.Refined { return envelope.NewRefinedConstrained(g, c.set) })
	p.checkFeasibility = sync.OnceValue(c.searchInfeasibility)
	return nil
}

func (c *constraint) computeUserViolation(v []float64) float64 {
	nearest := make([]float64, len(v)-1)
	if distance := c.set.Clone().Project(nearest, v[1:]); distance > c.violationTolerance.computeDirectionalTolerance(v[1:], nearest) {
		return distance
	}
	return 0
}

func (c *constraint) newRule() goalRule {
	agent := &c.problem.Game.Agent
	r := &constrainedRule{
		constraint: c, set: c.scaled.Clone(), rows: make([]float64, len(c.scale)*agent.Size),
		costs: make([]float64, len(c.scale)), nearest: make([]float64, len(c.scale)),
	}
	if agent.IsBox() {
		r.maximize = convex.NewBoxMaximizer(c.scaled, c.extent, agent.GetDomain()).Maximize
	} else {
		r.maximize = convex.NewMaximizer(c.scaled, c.extent).Maximize
	}
	return r
}

type constrainedRule struct {
	*constraint
	set                  convex.Set
	maximize             func(mix, values, rows []float64) (feasible bool, err error)
	recession            *recessionCone // allocated at the first removeRecession
	rows, costs, nearest []float64
}

func (r *constrainedRule) findResponse(mix, rows []float64) error {
	m := len(mix)
	for k, scale := range r.scale {
		kernel.Scale(r.rows[k*m:][:m], scale, rows[(k+1)*m:][:m])
	}
	_, err := r.maximize(mix, rows[:m], r.rows)
	return err
}

func (*constrainedRule) computeObjective(v []float64) float64 { return v[0] }

func (r *constrainedRule) scaleCosts(v []float64) []float64 {
	for k, scale := range r.scale {
		r.costs[k] = scale * v[k+1]
	}
	return r.costs
}

func (r *constrainedRule) computeViolation(v []float64) float64 {
	return r.set.GetSignedDistance(r.scaleCosts(v))
}

func (r *constrainedRule) projectOnConstraint(v []float64) float64 {
	distance := r.set.Project(r.nearest, r.scaleCosts(v))
	if distance == 0 {
		return 0
	}
	for k, scale := range r.scale {
		v[k+1] = r.nearest[k] / scale
	}
	if distance <= r.tolerance.computeDirectionalTolerance(r.costs, r.nearest) {
		return 0
	}
	return distance
}

func (r *constrainedRule) removeRecession(dst, lambda []float64) {
	if r.recession == nil {
		r.recession = &recessionCone{r.constraint.set.Transform(make([]float64, len(r.liftedScale)), r.liftedScale).NewRecessionCone()}
	}
	dst[0] = max(lambda[0], 0)
	r.recession.removeRecession(dst[1:], lambda[1:])
}
