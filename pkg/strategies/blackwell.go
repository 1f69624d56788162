package strategies

import (
	"math"

	"github.com/approachsim/approachsim/internal/kahan"
	"github.com/approachsim/approachsim/internal/kernel"
	"github.com/approachsim/approachsim/pkg/game"
	"github.com/approachsim/approachsim/pkg/target"
)

// Blackwell is the strategy of Theorem 3. While the average r̄ is outside the
// target S it finds the nearest point c of S, and plays the maximin mix of the
// game projected on c − r̄. If that mix keeps the reward on c's far side in every
// round, as it does for an approachable convex S, then d(r̄ₙ, S) ≤ ρ/√n.
//
// On a target with no projection it projects on a hull of response points.
type Blackwell struct {
	Feedback
	// Initial is the first mix; nil means uniform.
	Initial []float64
	// IdleMix is played while the average is in S; nil means the last mix.
	IdleMix []float64
	// RangeUnknown hides the range of a game of experts, on the regret targets.
	RangeUnknown bool
}

// Start returns a player for one run.
func (s Blackwell) Start(p *target.Problem, seat game.Seat) (game.Player, error) {
	if s.RangeUnknown && isRegretTarget(p) {
		s.RangeUnknown = false
		return startOnObservedRange(s.Start, p, seat)
	}
	base, err := newSteeringState(p, seat, s.Feedback, s.Initial, s.IdleMix)
	if err != nil {
		return nil, err
	}
	if projector, ok := base.oracle.(target.Projector); ok {
		return newBlackwell(base, projector), nil
	}
	return newHullBlackwell(newProjectionState(base)), nil
}

// projectionState is the state of a strategy that steers from r̄ towards a point c.
type projectionState struct {
	steeringState
	response                    *targetResponse
	total                       kahan.Sum
	average, nearest, direction []float64 // r̄, c and c − r̄
	explanation                 game.Explanation
}

func newProjectionState(base steeringState) projectionState {
	d := base.problem.Vector.Dim()
	return projectionState{
		steeringState: base, response: newTargetResponse(base.problem), total: kahan.NewSum(d),
		average: make([]float64, d), nearest: make([]float64, d), direction: make([]float64, d),
	}
}

func (b *projectionState) ExplainMove() game.Explanation { return b.explanation }

// isNegligible reports whether the distance from r̄ to c is only rounding error. Each
// coordinate is compared with its own values in play, as ρ may come from another
// coordinate, or from a payoff that play avoids.
func (b *projectionState) isNegligible(distance float64) bool {
	if distance > rewardRounding*b.problem.Span {
		return false
	}
	for k := 0; distance > 0 && k < len(b.average); k++ {
		if math.Abs(b.nearest[k]-b.average[k]) > averageRounding*(math.Abs(b.average[k])+math.Abs(b.liftedReward[k])) {
			return false
		}
	}
	return true
}

func (b *projectionState) updateDirection() {
	for k, c := range b.nearest {
		b.direction[k] = c - b.average[k]
	}
	b.explanation.Direction = b.direction
}

// solveSeparation plays the maximin mix for c − r̄, stores the minimax q*, and returns by
// how much the mix falls short of (c − r̄) · r ≥ (c − r̄) · c.
func (b *projectionState) solveSeparation() (shortfall float64, err error) {
	b.updateDirection()
	saddle, err := b.playMaximinMix(b.direction)
	if err != nil {
		return 0, err
	}
	copy(b.response.opponentMix, saddle.OpponentMix)
	b.explanation.MinimaxMix = b.response.opponentMix
	return kernel.Dot(b.direction, b.nearest) - saddle.Value, nil
}

type blackwell struct {
	projectionState
	projector             target.Projector
	separator             target.Separator      // nil if separating takes a matrix game
	multiProjector        target.MultiProjector // nil for a convex target
	separationFailedRound *int
}

func newBlackwell(base steeringState, projector target.Projector) *blackwell {
	b := &blackwell{projectionState: newProjectionState(base), projector: projector}
	b.separator, _ = base.oracle.(target.Separator)
	b.multiProjector, _ = base.oracle.(target.MultiProjector)
	return b
}

func (b *blackwell) Play(r *game.Round) (game.Move, error) {
	b.total.ComputeMean(b.average, float64(max(r.Number-1, 1)))
	return game.Mixed(b.mix), b.chooseMix(r.Number)
}

// chooseMix sets the mix that separates b.average from the target.
func (b *blackwell) chooseMix(round int) error {
	b.explanation = game.Explanation{}
	if round == 1 {
		// The bound needs d(r₁, S) ≤ ρ, which any one response proves.
		return b.findResponse(b.response, round)
	}
	distance, err := b.projector.Project(b.nearest, b.average)
	switch {
	case err != nil:
		return err
	case b.isNegligible(distance):
		b.playIdleMix()
	case b.separator != nil:
		b.updateDirection()
		b.separator.FindSeparatingMix(b.mix, b.direction)
	default:
		return b.chooseSeparatingMix(round, distance)
	}
	return nil
}

func (b *blackwell) chooseSeparatingMix(round int, distance float64) error {
	shortfall, err := b.solveSeparation()
	// tolerance starts as the rounding error of a short direction, so most rounds skip the other term.
	tolerance, maxTolerance := rewardRounding*b.problem.Span*b.problem.Span, math.Inf(1)
	if b.multiProjector == nil {
		// On a convex target a shortfall only triggers the response, which decides.
		maxTolerance = maxRelativeShortfall * distance * distance
	}
	if err != nil || b.witness != nil || shortfall <= min(tolerance, maxTolerance) {
		return err
	}
	if tolerance += b.problem.ComputeRoundingTolerance(b.average, b.nearest) * distance; shortfall <= min(tolerance, maxTolerance) {
		return nil
	}
	if b.multiProjector != nil {
		// Theorem 3(i) asks only that some nearest point separates.
		for from, found := 0, true; ; {
			if from, found = b.multiProjector.FindNextNearest(b.nearest, b.average, distance, from); !found {
				break
			}
			if shortfall, err = b.solveSeparation(); err != nil || shortfall <= tolerance {
				return err
			}
		}
		if b.separationFailedRound == nil {
			b.separationFailedRound = new(round)
		}
	}
	return b.findResponse(b.response, round)
}

func (b *blackwell) Observe(r *game.Round) { b.total.Add(b.liftReward(r)) }

func (b *blackwell) rescaleState(c rangeChange) { b.total.MapAffine(c.scale, c.offset, c.roundCount) }

func (b *blackwell) GetReport(rounds int) game.Report {
	r := b.buildReport(rounds, 1, confidenceFactor95)
	r.UsesProjection = true
	if r.SeparationFailedRound = b.separationFailedRound; b.separationFailedRound != nil {
		r.Bound, r.Bound95 = nil, nil
	}
	return r
}

func (b *projectionState) TransferState(state *game.State) {
	state.TransferVectors(b.mix)
	transferSum(state, &b.total)
}
