package target

import (
	"errors"
	"fmt"
	"math"

	"github.com/approachsim/approachsim/internal/convex"
	"github.com/approachsim/approachsim/internal/lifting"
)

// Union is the union of convex sets. It is not convex, so a response to every
// mix does not make it approachable, and only Blackwell's condition applies.
type Union struct{ Of []Set }

func (u Union) poseProblem(p *Problem) error {
	if len(u.Of) == 0 {
		return errors.New("a union needs at least one set")
	}
	var members []convex.Set
	for i, member := range u.Of {
		shape, err := member.buildConvexSet(p.Game.Dim)
		if err != nil {
			return fmt.Errorf("set %d of the union: %w", i+1, err)
		}
		members = append(members, shape.Transform(p.Game.Origin(), nil))
	}
	p.Vector, p.posed, p.IsNonconvex = lifting.NewIdentity(p.Game), unionGoal{newRegion(p, members...)}, true
	return nil
}

type unionGoal struct{ *region }

func (g unionGoal) newOracle() Oracle {
	playedGame, members := g.problem.Game, g.cloneMembers()
	return &unionOracle{
		regionResponder: newRegionResponder(playedGame, members, g.getUnits()),
		goal:            g, members: members, nearest: make([]float64, playedGame.Dim),
	}
}

type unionOracle struct {
	*regionResponder
	goal    unionGoal
	members []convex.Set
	nearest []float64
}

func (o *unionOracle) Project(dst, x []float64) (float64, error) {
	minDistance := math.Inf(1)
	for _, member := range o.members {
		if distance := member.Project(o.nearest, x); distance < minDistance {
			minDistance = distance
			copy(dst, o.nearest)
		}
	}
	return minDistance, nil
}

func (o *unionOracle) FindNextNearest(dst, x []float64, distance float64, from int) (next int, ok bool) {
	for i := from; i < len(o.members); i++ {
		if o.members[i].Project(dst, x) <= distance+o.goal.problem.tieTolerance {
			return i + 1, true
		}
	}
	return 0, false
}

func (o *unionOracle) NewObjective() Objective {
	members := o.goal.cloneMembers()
	return o.goal.problem.newDistanceObjective(func(x []float64) float64 {
		least := math.Inf(1)
		for _, member := range members {
			least = min(least, member.GetSignedDistance(x))
		}
		return least
	})
}
