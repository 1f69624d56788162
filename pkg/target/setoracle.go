package target

import (
	"github.com/approachsim/approachsim/internal/convex"
	"github.com/approachsim/approachsim/internal/kernel"
	"github.com/approachsim/approachsim/internal/lifting"
)

func poseSet(p *Problem, s Set) error {
	shape, err := s.buildConvexSet(p.Game.Dim)
	if err != nil {
		return err
	}
	p.Vector = lifting.NewIdentity(p.Game)
	p.posed = setGoal{newRegion(p, shape.Transform(p.Game.Origin(), nil))}
	return nil
}

// setGoal is a region of one member.
type setGoal struct{ *region }

func (g setGoal) newOracle() Oracle {
	playedGame, members := g.problem.Game, g.cloneMembers()
	return &setOracle{
		setGoal: g, regionResponder: newRegionResponder(playedGame, members, g.getUnits()),
		set: members[0], nearest: make([]float64, playedGame.Dim),
	}
}

type setOracle struct {
	setGoal
	*regionResponder
	set       convex.Set
	nearest   []float64
	recession *recessionCone // allocated at the first RemoveRecession
}

func (o *setOracle) Project(dst, x []float64) (float64, error) { return o.set.Project(dst, x), nil }

func (o *setOracle) Contains(x, _ []float64) (bool, error) {
	return o.set.Project(o.nearest, x) == 0, nil
}

func (o *setOracle) RemoveRecession(dst, lambda []float64) {
	if o.recession == nil {
		o.recession = &recessionCone{o.set.NewRecessionCone()}
	}
	o.recession.removeRecession(dst, lambda)
}

// recessionCone removes from a vector its projection on −D, for a cone D; nil is {0}.
type recessionCone struct{ cone *convex.Cone }

// removeRecession uses λ − Proj(λ, −D) = λ + Proj(−λ, D). dst must not be lambda.
func (t recessionCone) removeRecession(dst, lambda []float64) {
	if t.cone == nil {
		copy(dst, lambda)
		return
	}
	kernel.Scale(dst, -1, lambda)
	t.cone.Project(dst, dst)
	kernel.Axpy(dst, 1, lambda)
}

func (o *setOracle) NewObjective() Objective {
	objective := o.problem.newDistanceObjective(o.set.Clone().GetSignedDistance)
	switch o.problem.Target.(type) {
	case Polytope, Hull:
		objective.newFastEvaluator = func() MoveEvaluator { return newDistanceEvaluator(o.problem, o.set.Clone()) }
	}
	return objective
}
