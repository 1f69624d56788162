package target

import (
	"errors"
	"fmt"
	"math"
	"sync"

	"github.com/approachsim/approachsim/internal/envelope"
	"github.com/approachsim/approachsim/internal/kernel"
	"github.com/approachsim/approachsim/internal/lifting"
	"github.com/approachsim/approachsim/pkg/game"
)

// Ratio maximises the average of the first coordinate, a reward, over that of
// the second, a positive cost (§5.2.2). Its benchmark is ρ₁ (Proposition 13).
type Ratio struct {
	// RawUnits lifts the rewards as they are, and not divided by their ranges.
	RawUnits bool
}

func (t Ratio) poseProblem(p *Problem) error {
	g := p.Game
	if g.Dim != 2 {
		return fmt.Errorf("ratio needs 2 coordinates, a reward and a cost, but the game has %d", g.Dim)
	}
	extent, err := estimateRatioRange(g)
	if err != nil {
		return err
	}
	rule := ratioRule{agent: &g.Agent, origin: [2]float64(g.Origin()), isRewardNonnegative: sync.OnceValue(func() bool { return hasNonnegativeValue(g) })}
	goal := &liftedGoal{newRule: rule.cloneRule, sign: 1, extent: extent}
	if !g.HasBox() {
		goal.envelope = envelope.NewRatio(g)
	}
	goal.bindProblem(p, lifting.ComputeGraphScale(g, t.RawUnits)).installGoal("ratio")
	goal.isolatePenalties(t,
		func() dominance { return newRatioDominance(rule) },
		func() *envelope.Refined { return envelope.NewRefinedRatio(g) })
	p.IdleError = errors.New("the target average must stay an average of responses for Proposition 13, and idling resets it")
	return nil
}

// estimateRatioRange returns about how much the ratio can vary, if every cost is positive.
func estimateRatioRange(g *game.Game) (float64, error) {
	const minAllowedCost = 1e-100
	if g.HasBox() {
		minCost, _ := g.GetLimits(1)
		if !(minCost >= minAllowedCost) {
			return 0, fmt.Errorf("ratio needs positive costs, but over the boxes the cost is bounded below only by %g", minCost)
		}
		low, high := g.GetLimits(0)
		return max(-low, high) / minCost, nil
	}
	low, high := math.Inf(1), math.Inf(-1)
	for a := range g.Agent.Size {
		for b := range g.Opponent.Size {
			cell := g.GetCell(a, b)
			if !(cell[1] >= minAllowedCost) {
				return 0, fmt.Errorf("ratio needs positive costs, but the cell in row %s, column %s costs %g", g.Agent.GetActionName(a), g.Opponent.GetActionName(b), cell[1])
			}
			low, high = min(low, cell[0]/cell[1]), max(high, cell[0]/cell[1])
		}
	}
	return high - low, nil
}

// hasNonnegativeValue says whether the reward alone has a value of at least 0.
func hasNonnegativeValue(g *game.Game) bool {
	s, err := g.FindSaddlePoint([]float64{1, 0})
	return err == nil && s.Value >= 0
}

type ratioRule struct {
	unconstrained
	agent               *game.Space
	origin              [2]float64
	isRewardNonnegative func() bool
}

func (r ratioRule) cloneRule() goalRule { return &r }

func (r *ratioRule) computeRatio(reward, cost float64) float64 {
	return (reward + r.origin[0]) / (cost + r.origin[1])
}

// findResponse needs no mix: a ratio of averages lies between the actions' ratios.
func (r *ratioRule) findResponse(mix, rows []float64) error {
	if r.agent.IsBox() {
		r.findBoxResponse(mix, rows[:len(mix)], rows[len(mix):])
		return nil
	}
	costs, best, maxRatio := rows[len(mix):], 0, math.Inf(-1)
	for a, reward := range rows[:len(mix)] {
		// Actions tie in a saddle point's support, and rounding should not choose.
		if ratio := r.computeRatio(reward, costs[a]); a == 0 || ratio > maxRatio+rewardRounding*math.Abs(maxRatio) {
			best, maxRatio = a, ratio
		}
	}
	kernel.SetOneHot(mix, best)
	return nil
}

// findBoxResponse moves to the corner that is best for reward − θ·cost, where θ is the
// present ratio, until that gains nothing (Dinkelbach, 1967).
func (r *ratioRule) findBoxResponse(x, rewards, costs []float64) {
	copy(x, r.agent.Low)
	for last := math.Inf(-1); ; {
		theta := r.computeRatio(kernel.Dot(rewards, x), kernel.Dot(costs, x))
		if !(theta > last) {
			return
		}
		last = theta
		copy(x, rewards)
		kernel.Axpy(x, -theta, costs)
		r.agent.MaximizeLinear(x, x, 0)
	}
}

func (r *ratioRule) computeObjective(v []float64) float64 { return r.computeRatio(v[0], v[1]) }

// removeRecession frees the cost only if responses' rewards are never negative: a lower
// cost makes a negative ratio worse.
func (r *ratioRule) removeRecession(dst, lambda []float64) {
	dst[0], dst[1] = max(lambda[0], 0), lambda[1]
	if r.isRewardNonnegative() {
		dst[1] = min(lambda[1], 0)
	}
}
