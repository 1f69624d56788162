package target

import (
	"context"
	"fmt"
	"math"

	"github.com/approachsim/approachsim/internal/kernel"
	"github.com/approachsim/approachsim/internal/lifting"
	"github.com/approachsim/approachsim/pkg/game"
)

// NoRegret requires at least the utility of the best action in hindsight.
//
// By default it is §5.1b's form: the regret vector approaches the negative
// orthant. With Graph it is §5.1a's: (u, q) approaches the set u ≥ u*(q), where
// u is divided by its range unless RawUnits is set. An agent with a box has no
// regret vector, so it always gets the graph.
type NoRegret struct{ Graph, RawUnits bool }

func (t NoRegret) poseProblem(p *Problem) error {
	if p.Utility == nil {
		return fmt.Errorf("no-regret does not apply: %w", ErrNoUtility)
	}
	if p.Game.Agent.IsBox() {
		goal := newUtilityGoal(p, p.Game.Utility, t.RawUnits)
		p.Vector, p.posed, p.terms.Lifted = goal.vector, goal, true
		p.liftedMagnitude = computeGraphMagnitude(p.Game, goal.scale)
		return nil
	}
	if t.Graph {
		return poseRegretGraph(p, t.RawUnits)
	}
	p.Vector = lifting.NewRegrets(p.Utility, p.Game.Utility)
	p.HasRegretCoordinates = true
	p.posed, p.liftedMagnitude = regretsOracle{orthant{p}}, getMagnitude(p.Utility, 0)
	return nil
}

// orthant is the target of a vector of regrets: that none is positive.
type orthant struct{ problem *Problem }

func (orthant) Project(dst, x []float64) (float64, error) {
	for i, regret := range x {
		dst[i] = min(regret, 0)
	}
	return kernel.Distance(dst, x), nil
}

func (orthant) Contains(x, _ []float64) (bool, error) { return kernel.Max(x) <= 0, nil }

func (orthant) RemoveRecession(dst, lambda []float64) {
	for i, x := range lambda {
		dst[i] = min(x, 0)
	}
}

func (o orthant) GetFaces() *Faces {
	d := o.problem.Vector.Dim()
	return &Faces{Count: d, Axes: d, listRewards: o.problem.Utility.ListExtremeRegrets, width: o.problem.Game.Agent.Size}
}

func (o orthant) checkApproachability(_ context.Context, tolerance float64) (Decision, error) {
	return o.problem.newApproachableDecision(tolerance, bestActionReason), nil
}

const bestActionReason = "a best action is a response to every mix"

// findBestResponse plays a best action against q, and writes its regret vector, of
// which no entry is positive.
func (o orthant) findBestResponse(mix, regrets, q []float64) (action int) {
	utilities := o.problem.Utility.GetRows(regrets, game.Mixed(q))
	action = game.FindFirstMax(utilities, rewardRounding*o.problem.ordinaryRange)
	best := utilities[action]
	for i, u := range utilities {
		regrets[i] = u - best
	}
	kernel.SetOneHot(mix, action)
	return action
}

// regretsOracle is the orthant for the regret vector.
type regretsOracle struct{ orthant }

func (o regretsOracle) newOracle() Oracle { return o }

func (o regretsOracle) Respond(mix, point, q []float64) (float64, error) {
	o.findBestResponse(mix, point, q)
	return 0, nil
}

// FindSeparatingMix plays regret matching's mix, p ∝ R⁺: then R⁺ · r(p, b) = 0 for every b.
func (regretsOracle) FindSeparatingMix(mix, direction []float64) {
	kernel.Scale(mix, 1/kernel.Sum(direction), direction)
	for i, w := range mix {
		mix[i] = math.Abs(w) // −0 would show in a trace
	}
}

func (o regretsOracle) NewObjective() Objective {
	return o.problem.newRegretObjective(o.problem.Utility, o.problem.Game.Utility, true)
}
