package strategies

import (
	"errors"
	"math"

	"github.com/approachsim/approachsim/internal/kernel"
	"github.com/approachsim/approachsim/pkg/game"
	"github.com/approachsim/approachsim/pkg/target"
)

// OnlineGradient lets online gradient ascent choose the direction (Abernethy,
// Bartlett and Hazan, 2011). The distance is the largest w · r̄ − sup w · S over
// the unit ball, and the mix keeps each round's term at or below 0 for the
// learner's w. So the learner's regret bounds it: d(r̄ₙ, S) ≤ 2√2 ρ/√n.
//
// With ηₙ = √2/(ρ√n) and z = rₙ + wₙ/ηₙ, the next w is ηₙ(z − Proj z), projected
// on the ball. Its mix is therefore the one that Blackwell's strategy plays at z.
type OnlineGradient struct {
	Feedback
	// RangeUnknown hides the range of a game of experts, where the target is an orthant of regrets.
	RangeUnknown bool
}

// Start returns a player for one run.
func (s OnlineGradient) Start(p *target.Problem, seat game.Seat) (game.Player, error) {
	if s.RangeUnknown && isRegretTarget(p) && !p.GetTerms().Lifted {
		s.RangeUnknown = false
		return startOnObservedRange(s.Start, p, seat)
	}
	base, err := newSteeringState(p, seat, s.Feedback, nil, nil)
	if err != nil {
		return nil, err
	}
	projector, ok := base.oracle.(target.Projector)
	if !ok || p.IsNonconvex {
		return nil, errors.New("it needs a convex target with a projection")
	}
	return onlineGradient{newBlackwell(base, projector)}, nil
}

// onlineGradient stores z in the field for Blackwell's average.
type onlineGradient struct{ *blackwell }

func (s onlineGradient) Play(r *game.Round) (game.Move, error) {
	return game.Mixed(s.mix), s.chooseMix(r.Number)
}

func (s onlineGradient) Observe(r *game.Round) {
	copy(s.average, s.liftReward(r))
	// The round's direction was Proj z − z, so wₙ = −ηₙ₋₁·direction, projected on the ball.
	if direction := s.explanation.Direction; direction != nil {
		computeInverseRate := func(round int) float64 { return s.problem.Span * math.Sqrt(float64(round)/2) }
		length := kernel.Norm(direction)
		kernel.Axpy(s.average, -computeInverseRate(r.Number)/max(computeInverseRate(r.Number-1), length), direction)
	}
}

// rescaleState does nothing, as the direction w has no unit.
func (onlineGradient) rescaleState(rangeChange) {}

func (s onlineGradient) GetReport(rounds int) game.Report {
	r := s.buildReport(rounds, 2*math.Sqrt2, noBound)
	r.UsesProjection = true
	return r
}

func (s onlineGradient) TransferState(state *game.State) {
	hasDirection := s.explanation.Direction != nil
	state.TransferBool(&hasDirection)
	if state.TransferVectors(s.mix, s.direction); hasDirection {
		s.explanation.Direction = s.direction
	} else {
		s.explanation.Direction = nil
	}
}
