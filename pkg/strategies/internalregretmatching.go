package strategies

import (
	"math"

	"github.com/approachsim/approachsim/internal/kernel"
	"github.com/approachsim/approachsim/internal/solver"
	"github.com/approachsim/approachsim/pkg/game"
	"github.com/approachsim/approachsim/pkg/target"
)

// InternalRegretMatching keeps the gain R[j][k] from having played k wherever it
// played j, and plays a stationary mix of the chain that moves from j to k at the
// rate R[j][k]⁺. The positive part of the average R has norm at most G/√n,
// by Blackwell's Theorem 3 on the swaps' regrets.
type InternalRegretMatching struct{ Feedback }

// Start returns a player for one run.
func (s InternalRegretMatching) Start(p *target.Problem, seat game.Seat) (game.Player, error) {
	return newLearnerPlayer(s, s.Feedback, p, seat)
}

// Begin returns a fresh state of the rule.
func (InternalRegretMatching) Begin(stakes game.Stakes) (game.Learning, error) {
	m := stakes.Actions
	if err := game.CheckSwapCount(m); err != nil {
		return nil, err
	}
	return &internalRegretMatching{regrets: make([]float64, m*m), rates: make([]float64, m*m), mix: make([]float64, m)}, nil
}

func (s InternalRegretMatching) getRegretBounds(p *target.Problem, rounds float64) target.RegretBounds {
	return s.getRegretBoundsAt(p, p.GetStakes().Radius/math.Sqrt(rounds))
}

func (InternalRegretMatching) getRegretBoundsAt(p *target.Problem, length float64) target.RegretBounds {
	return target.NewInternalRegretBounds(length, p.Game.Agent.Size)
}

type internalRegretMatching struct {
	regrets, rates, mix []float64
	isMixCurrent        bool // mix is that of the regrets
}

func (s *internalRegretMatching) Mix() []float64 {
	if !s.isMixCurrent {
		kernel.ComputePositivePart(s.rates, s.regrets)
		solver.ComputeStationary(s.mix, s.rates)
		s.isMixCurrent = true
	}
	return s.mix
}

func (s *internalRegretMatching) Learn(utilities, played []float64, _ float64) {
	game.AddSwapRegrets(s.regrets, played, utilities)
	s.isMixCurrent = false
}

func (s *internalRegretMatching) TransferState(state *game.State) { state.TransferVectors(s.regrets) }
