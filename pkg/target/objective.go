package target

import (
	"github.com/approachsim/approachsim/internal/kernel"
	"github.com/approachsim/approachsim/internal/lifting"
	"github.com/approachsim/approachsim/pkg/game"
)

// Objective is what the opponents Adversary and WorstCase maximise: the signed distance from
// a set, or a goal's shortfall from hindsight. It has working memory for one goroutine.
type Objective struct {
	// Evaluate scores an average of the rewards of Vector.
	Vector   game.Vector
	Evaluate func(average []float64) (float64, error)
	// Cost and ProjectionCost estimate the operations of one Evaluate or response, and of one projection.
	Cost, ProjectionCost float64

	tieTolerance float64
	// newFastEvaluator, if not nil, scores all of a list's actions at once.
	newFastEvaluator func() MoveEvaluator
}

// NewObjective returns the opponent's objective for the problem.
func (p *Problem) NewObjective() Objective { return p.NewOracle().NewObjective() }

// NewMoveEvaluator returns the one-step maximiser of the problem's Objective.
func (p *Problem) NewMoveEvaluator() MoveEvaluator {
	objective := p.NewObjective()
	if objective.newFastEvaluator != nil && !p.Game.Opponent.IsBox() {
		return objective.newFastEvaluator()
	}
	return newObjectiveEvaluator(p.Game, objective)
}

// newDistanceObjective is the objective of a set in the problem's own Vector.
func (p *Problem) newDistanceObjective(getSignedDistance func([]float64) float64) Objective {
	cost := estimateProjectionCost(p.Target, p.GetDim())
	evaluate := func(x []float64) (float64, error) { return getSignedDistance(x), nil }
	return Objective{Vector: p.Vector, Evaluate: evaluate, Cost: cost, ProjectionCost: cost, tieTolerance: p.tieTolerance}
}

// newRegretObjective scores the regret vector of utility, the game projected on weights: by its
// signed distance from the negative orthant if usesNorm is set, or else by its largest entry.
func (p *Problem) newRegretObjective(utility *game.Game, weights []float64, usesNorm bool) Objective {
	if utility.Agent.IsBox() {
		return newUtilityGoal(p, weights, false).newOracle().NewObjective()
	}
	score, cost := kernel.Max, 4*float64(utility.Agent.Size)
	if usesNorm {
		score = computeOrthantDistance
	}
	ordinaryRange := p.ordinaryRange
	if utility != p.Utility {
		ordinaryRange = utility.ComputeOrdinaryRange(0)
	}
	return Objective{
		Vector: lifting.NewRegrets(utility, weights), Cost: cost, ProjectionCost: cost, tieTolerance: rewardRounding * ordinaryRange,
		Evaluate:         func(regrets []float64) (float64, error) { return score(regrets), nil },
		newFastEvaluator: func() MoveEvaluator { return newRegretEvaluator(utility, weights, ordinaryRange, usesNorm) },
	}
}

// estimateProjectionCost returns the operations of a projection on t: linear in dim for a closed form.
func estimateProjectionCost(t Target, dim int) (cost float64) {
	estimateActiveSetCost := func(count int) float64 { return float64(300 + count*dim*(6+min(count, dim))) }
	switch t := t.(type) {
	case Polytope:
		return estimateActiveSetCost(len(t.A))
	case Hull:
		return 2 * estimateActiveSetCost(len(t.Points))
	case Union:
		for _, member := range t.Of {
			cost += estimateProjectionCost(member, dim)
		}
		return cost
	}
	return float64(20 + 6*dim)
}
