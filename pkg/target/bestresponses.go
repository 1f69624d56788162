package target

import (
	"context"

	"github.com/approachsim/approachsim/internal/kernel"
	"github.com/approachsim/approachsim/internal/lifting"
	"github.com/approachsim/approachsim/pkg/game"
)

// BestResponses is §3's smallest target for a response map: the hull of the
// rewards r(a, q) of the actions a that maximise Maximize · r(a, q). It is known
// only through its response.
type BestResponses struct{ Maximize []float64 }

func (t BestResponses) poseProblem(p *Problem) error {
	if err := checkVector("maximize", t.Maximize, p.Game.Dim); err != nil {
		return err
	}
	p.Vector = lifting.NewIdentity(p.Game)
	objectiveGame, ranges := p.Game.ProjectRewards(t.Maximize), make([]float64, p.Game.Dim)
	for k := range ranges {
		ranges[k] = p.Game.ComputeOrdinaryRange(k)
	}
	p.posed = &responseHull{p, t.Maximize, objectiveGame, rewardRounding * objectiveGame.ComputeOrdinaryRange(0), rewardRounding * kernel.Norm(ranges)}
	return nil
}

type responseHull struct {
	problem       *Problem
	weights       []float64
	objectiveGame *game.Game
	// Rounding errors of the objective and of a reward, without the penalties.
	objectiveTolerance, rewardTolerance float64
}

func (g *responseHull) checkApproachability(_ context.Context, tolerance float64) (Decision, error) {
	return g.problem.newApproachableDecision(tolerance, responseHullReason), nil
}

const responseHullReason = "the target is the hull of the responses' rewards"

func (g *responseHull) newOracle() Oracle {
	m, d := g.problem.Game.Agent.Size, g.problem.Game.Dim
	return &responseHullOracle{g, make([]float64, d*m), make([]float64, m), make([]float64, d)}
}

type responseHullOracle struct {
	*responseHull
	rows, mix, point []float64
}

func (o *responseHullOracle) Respond(mix, point, q []float64) (float64, error) {
	rows := o.problem.Game.GetRows(o.rows, game.Mixed(q))
	kernel.CombineRows(mix, o.weights, rows)
	o.objectiveGame.Agent.MaximizeLinear(mix, mix, o.objectiveTolerance)
	kernel.DotRows(point, rows, mix)
	return 0, nil
}

// Contains knows only one point of the target for certain: the response to q.
func (o *responseHullOracle) Contains(x, q []float64) (bool, error) {
	_, err := o.Respond(o.mix, o.point, q)
	return kernel.Distance(x, o.point) <= min(o.problem.tieTolerance, o.rewardTolerance), err
}

func (o *responseHullOracle) NewObjective() Objective {
	return o.problem.newRegretObjective(o.objectiveGame, o.weights, false)
}
