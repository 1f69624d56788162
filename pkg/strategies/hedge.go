package strategies

import (
	"math"

	"github.com/approachsim/approachsim/internal/kernel"
	"github.com/approachsim/approachsim/pkg/game"
	"github.com/approachsim/approachsim/pkg/target"
)

// Hedge plays p ∝ exp(η Σu). With the default ηₙ = 2√(ln m/n)/Δ its regret is at
// most Δ√(ln m/n), where Δ is the largest range of one round's utilities. With a
// fixed η > 0 it is at most ln m/(ηn) + ηΔ²/8.
type Hedge struct {
	Feedback
	// Rate is a fixed η, in the inverse of the utility's units; 0 means the default.
	Rate float64
	// RangeUnknown sets the default rate by the largest range so far, and not by Δ.
	// That adds Δ/n to the bound.
	RangeUnknown bool
}

// Start returns a player for one run.
func (s Hedge) Start(p *target.Problem, seat game.Seat) (game.Player, error) {
	return newLearnerPlayer(s, s.Feedback, p, seat)
}

// Begin returns a fresh state of the rule.
func (s Hedge) Begin(stakes game.Stakes) (game.Learning, error) {
	return &hedge{
		weights: newExponentialWeights(s.Rate, stakes.Spread, stakes.Actions, s.RangeUnknown), round: 1,
		regrets: make([]float64, stakes.Actions), mix: make([]float64, stakes.Actions),
	}, checkRate(s.Rate)
}

func (s Hedge) getRegretBounds(p *target.Problem, rounds float64) target.RegretBounds {
	stakes := p.GetStakes()
	bound := newExponentialWeights(s.Rate, stakes.Spread, stakes.Actions, s.RangeUnknown).computeBound(rounds)
	return target.RegretBounds{MaxEntry: bound, PositivePartNorm: math.Sqrt(float64(stakes.Actions)) * bound, Internal: noBound}
}

type hedge struct {
	weights exponentialWeights
	round   float64
	// regrets differ from Σu by a constant, and stay small.
	regrets, mix []float64
}

func (s *hedge) Mix() []float64 {
	s.weights.computeWeights(s.mix, s.regrets, s.round)
	return s.mix
}

func (s *hedge) Learn(utilities, _ []float64, playedUtility float64) {
	kernel.AddShifted(s.regrets, utilities, playedUtility)
	s.weights.observeTerms(utilities)
	s.round++
}

func (s *hedge) TransferState(state *game.State) {
	state.TransferVectors(s.regrets)
	state.TransferFloat(&s.round)
	state.TransferFloat(&s.weights.observedSpread)
}
