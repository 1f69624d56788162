package strategies

import (
	"math"

	"github.com/approachsim/approachsim/internal/kernel"
	"github.com/approachsim/approachsim/pkg/game"
	"github.com/approachsim/approachsim/pkg/target"
)

// RegretMatching plays each action in proportion to the positive part of its
// regret so far (Hart and Mas-Colell, 2000). The positive part of the average
// regret vector is no longer than G/√n, where G bounds one round's.
type RegretMatching struct {
	Feedback
	// Plus resets negative regrets to 0 after each round.
	Plus bool
	// Predictive counts the last round's regret twice, as a prediction of the next. Its
	// bound is ρ/√n, as two rounds' regrets differ by up to ρ.
	Predictive bool
}

// Start returns a player for one run.
func (s RegretMatching) Start(p *target.Problem, seat game.Seat) (game.Player, error) {
	return newLearnerPlayer(s, s.Feedback, p, seat)
}

// Begin returns a fresh state of the rule.
func (s RegretMatching) Begin(stakes game.Stakes) (game.Learning, error) {
	state := &regretMatching{options: s, regrets: make([]float64, stakes.Actions), mix: make([]float64, stakes.Actions)}
	if state.scores = state.regrets; s.Predictive {
		state.scores = make([]float64, stakes.Actions)
	}
	return state, nil
}

func (s RegretMatching) getRegretBounds(p *target.Problem, rounds float64) target.RegretBounds {
	if s.Predictive {
		return s.getRegretBoundsAt(p, p.GetRegretSpan()/math.Sqrt(rounds))
	}
	return s.getRegretBoundsAt(p, p.GetStakes().Radius/math.Sqrt(rounds))
}

func (RegretMatching) getRegretBoundsAt(_ *target.Problem, length float64) target.RegretBounds {
	return target.RegretBounds{MaxEntry: length, PositivePartNorm: length, Internal: noBound}
}

type regretMatching struct {
	options RegretMatching
	// scores is regrets itself, unless a prediction is added.
	regrets, scores, mix []float64
}

func (s *regretMatching) Mix() []float64 {
	if kernel.NormalizePositive(s.mix, s.scores) > minPositiveRegret {
		return s.mix
	}
	kernel.Fill(s.mix, 1/float64(len(s.mix)))
	return s.mix
}

func (s *regretMatching) Learn(utilities, _ []float64, playedUtility float64) {
	kernel.AddShifted(s.regrets, utilities, playedUtility)
	if s.options.Plus {
		kernel.ComputePositivePart(s.regrets, s.regrets)
	}
	if s.options.Predictive {
		copy(s.scores, s.regrets)
		kernel.AddShifted(s.scores, utilities, playedUtility)
	}
}

func (s *regretMatching) TransferState(state *game.State) { state.TransferVectors(s.regrets) }
