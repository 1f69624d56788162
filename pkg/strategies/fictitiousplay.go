package strategies

import (
	"fmt"
	"math"

	"github.com/approachsim/approachsim/internal/kernel"
	"github.com/approachsim/approachsim/pkg/game"
	"github.com/approachsim/approachsim/pkg/target"
)

// FictitiousPlay plays the action with the largest total utility, the first of any
// that tie. It has no guarantee: an opponent who observes its mix can exploit it.
type FictitiousPlay struct {
	Feedback
	// Initial is the first mix; nil means uniform.
	Initial []float64
	// RangeUnknown scales the tolerance for ties by the largest range so far, and not by Δ.
	RangeUnknown bool
}

// Start returns a player for one run.
func (s FictitiousPlay) Start(p *target.Problem, seat game.Seat) (game.Player, error) {
	return newLearnerPlayer(s, s.Feedback, p, seat)
}

// Begin returns a fresh state of the rule.
func (s FictitiousPlay) Begin(stakes game.Stakes) (game.Learning, error) {
	space := game.NewSpace(stakes.Actions)
	initial, err := space.NormalizeMix(s.Initial)
	if err != nil {
		return nil, fmt.Errorf("initial: %w", err)
	}
	state := &fictitiousPlay{space: space, spreadUnknown: s.RangeUnknown, mix: initial, totals: make([]float64, stakes.Actions)}
	if !s.RangeUnknown {
		state.spread = stakes.Spread
	}
	return state, nil
}

func (FictitiousPlay) getRegretBounds(*target.Problem, float64) target.RegretBounds {
	return target.RegretBounds{MaxEntry: noBound, PositivePartNorm: noBound, Internal: noBound}
}

type fictitiousPlay struct {
	space              game.Space
	spread, roundCount float64
	totals, mix        []float64 // each action's total, less a common amount
	leader             int
	spreadUnknown      bool
}

func (s *fictitiousPlay) Mix() []float64 { return s.mix }

func (s *fictitiousPlay) Learn(utilities, _ []float64, _ float64) {
	kernel.AddShifted(s.totals, utilities, utilities[s.leader]+s.totals[s.leader])
	s.roundCount++
	if s.spreadUnknown {
		s.spread = max(s.spread, kernel.Max(utilities)-kernel.Min(utilities))
	}
	// Totals that are equal in decimals differ in binary by an error that grows with the rounds.
	const minTieTolerance, maxTieTolerance = 1e-12, 1e-6
	s.leader = game.FindFirstMax(s.totals, s.spread*math.Min(minTieTolerance+rewardRounding*s.roundCount, maxTieTolerance))
	s.mix = s.space.Pure(s.leader).Mix
}

func (s *fictitiousPlay) TransferState(state *game.State) {
	state.TransferVectors(s.totals)
	state.TransferFloat(&s.spread)
	state.TransferFloat(&s.roundCount)
	state.TransferInt(&s.leader)
}
