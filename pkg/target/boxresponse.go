package target

import (
	"math"

	"github.com/approachsim/approachsim/internal/convex"
	"github.com/approachsim/approachsim/internal/kernel"
	"github.com/approachsim/approachsim/internal/lifting"
	"github.com/approachsim/approachsim/pkg/game"
)

// responder is convex.Set.FindResponse for the agent's own kind of move.
type responder func(mix, point, rows []float64) (gap float64, err error)

func newResponder(agent *game.Space, set convex.Set) responder {
	if !agent.IsBox() {
		return set.FindResponse
	}
	vertexSearch := convex.NewVertexSearch(agent.GetDomain(), set.Dim())
	return func(x, point, rows []float64) (float64, error) { return vertexSearch.FindResponse(set, x, point, rows) }
}

// newUtilityGoal is no regret for weights · v as a goal of §5.2, which is the form
// that needs no list of the agent's actions.
func newUtilityGoal(p *Problem, weights []float64, rawUnits bool) *liftedGoal {
	g := p.Game
	scale := lifting.ComputeGraphScale(g, rawUnits)
	rule := &utilityRule{agent: &g.Agent, weights: weights, normal: make([]float64, g.Dim)}
	extent := 0.0
	for k, w := range weights {
		rule.normal[k] = w / scale[k]
		extent += math.Abs(w) * g.GetRange(k)
	}
	if length := kernel.Norm(rule.normal); length > 0 {
		kernel.Scale(rule.normal, 1/length, rule.normal)
	}
	return (&liftedGoal{newRule: rule.getSharedRule, sign: 1, extent: extent}).bindProblem(p, scale)
}

type utilityRule struct {
	unconstrained
	agent           *game.Space
	weights, normal []float64 // normal is the weights in lifted units, of length 1
}

func (r *utilityRule) getSharedRule() goalRule { return r }

func (r *utilityRule) findResponse(x, rows []float64) error {
	kernel.CombineRows(x, r.weights, rows)
	r.agent.MaximizeLinear(x, x, 0)
	return nil
}

func (r *utilityRule) computeObjective(v []float64) float64 { return kernel.Dot(r.weights, v) }

func (r *utilityRule) removeRecession(dst, lambda []float64) {
	kernel.Scale(dst, max(kernel.Dot(r.normal, lambda), 0), r.normal)
}
