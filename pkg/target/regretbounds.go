package target

import (
	"math"

	"github.com/approachsim/approachsim/internal/lifting"
)

// RegretBounds are bounds on a learner's average regrets. +Inf is no bound.
type RegretBounds struct {
	// MaxEntry bounds each entry of the regret vector, and PositivePartNorm its positive part.
	MaxEntry, PositivePartNorm float64
	// Internal bounds the length of the positive part of the swaps' regrets.
	Internal float64
}

// ComputeDistanceBound returns the bound on the distance that follows from bounds on
// regret, or nil if none does.
func (p *Problem) ComputeDistanceBound(r RegretBounds) *float64 {
	bound := math.Inf(1)
	switch g := p.posed.(type) {
	case regretsOracle:
		bound = r.PositivePartNorm
	case *regretGraph: // raising u by the regret reaches the set
		bound = g.scale[0] * r.MaxEntry
	case swapsGoal:
		bound = r.Internal
	}
	if math.IsInf(bound, 1) {
		return nil
	}
	return &bound
}

// ComputeRegretBound returns the bound on regret that follows from one on the distance,
// or nil if none does.
func (p *Problem) ComputeRegretBound(distance float64) *float64 {
	switch p.posed.(type) {
	case regretsOracle:
		return &distance
	case swapsGoal:
		return new(NewInternalRegretBounds(distance, p.Game.Agent.Size).MaxEntry)
	}
	return nil
}

// NewInternalRegretBounds are the bounds that follow from one on internal regret. An
// action's regret is the sum of the swaps to it from the other actions.
func NewInternalRegretBounds(bound float64, actionCount int) RegretBounds {
	external := math.Sqrt(float64(actionCount-1)) * bound
	return RegretBounds{external, external, bound}
}

// GetRegretSpan is ρ for the target's own vector of regrets, or else for the regret
// vectors of the problem's utility. It may be an upper bound.
func (p *Problem) GetRegretSpan() float64 {
	switch p.posed.(type) {
	case regretsOracle, swapsGoal:
		return p.Span
	}
	return p.getRegretSpan()
}

func computeRegretSpan(p *Problem) float64 {
	span, _ := lifting.NewRegrets(p.Utility, p.Game.Utility).ComputeSpan()
	return span
}

// ComputeUtilityRegretBound returns a bound on the utility's regret if that is the regret
// which the problem scores, and otherwise nil.
func (p *Problem) ComputeUtilityRegretBound(bound float64) *float64 {
	if _, ok := p.scorer.(bestActionScorer); ok {
		return &bound
	}
	return nil
}
