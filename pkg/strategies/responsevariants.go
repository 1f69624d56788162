package strategies

import (
	"errors"
	"fmt"

	"github.com/approachsim/approachsim/internal/kernel"
	"github.com/approachsim/approachsim/pkg/game"
	"github.com/approachsim/approachsim/pkg/target"
)

// responseVariants wraps Algorithm 1 with ResponseBased's options. A disabled one is nil or 0.
type responseVariants struct {
	*responseBased

	membership target.MembershipTester // Idle
	isInside   bool

	recession target.RecessionProjector // Unbounded

	lazyFraction float64
	lazyRewards  game.RewardSet
	isMixReused  bool // lazyRewards is set to the present mix

	empiricalResponse *targetResponse // Opportunistic: the response to the frequencies
	empiricalRewards  game.RewardSet

	moveSum, frequencies        []float64 // of the opponent
	average, next, nextSteering []float64
	observeError                error
}

// maxRewardSetSize limits the numbers in a game.RewardSet on a box: a reward for each coordinate.
const maxRewardSetSize = 1 << 25

// applyVariants returns base itself if no variant is enabled.
func (s ResponseBased) applyVariants(base *responseBased) (game.Player, error) {
	p, d, n := base.problem, len(base.steeringSum), base.problem.Game.Opponent.Size
	switch {
	case !(0 <= s.Lazy && s.Lazy <= 1):
		return nil, fmt.Errorf("lazy is %g, but must be above 0 and at most 1", s.Lazy)
	case s.Idle && p.IdleError != nil:
		return nil, fmt.Errorf("idle would void the guarantee: %w", p.IdleError)
	case !s.Idle && !s.Unbounded && s.Lazy == 0 && !s.Opportunistic:
		return base, nil
	case p.Game.Opponent.IsBox() && (s.Lazy > 0 || s.Opportunistic) && n*d > maxRewardSetSize:
		return nil, fmt.Errorf("against a box of %d coordinates, lazy and opportunistic would keep %d numbers; the limit is %d", n, n*d, maxRewardSetSize)
	}
	v := &responseVariants{
		responseBased: base, lazyFraction: s.Lazy, moveSum: make([]float64, n), frequencies: make([]float64, n),
		average: make([]float64, d), next: make([]float64, d), nextSteering: make([]float64, d),
	}
	if s.Idle {
		if v.membership, _ = base.oracle.(target.MembershipTester); v.membership == nil {
			return nil, errors.New("idle needs a target that can tell when the average is in it")
		}
	}
	if recession, ok := base.oracle.(target.RecessionProjector); ok && s.Unbounded {
		v.recession, v.direction = recession, make([]float64, d)
	}
	// Under noisy feedback, skipping solves up to F·ρ/√n adds that much to Theorem 6's level.
	if s.Lazy > 0 {
		v.lazyRewards, v.confidenceFactor95 = p.Vector.NewRewardSet(), s.Lazy+confidenceFactor95
	}
	if s.Opportunistic {
		v.empiricalResponse, v.empiricalRewards, v.confidenceFactor95 = newTargetResponse(p), p.Vector.NewRewardSet(), 1+confidenceFactor95
	}
	return v, nil
}

func (v *responseVariants) Play(r *game.Round) (game.Move, error) {
	if r.Number > 1 {
		if isChosen, err := v.chooseWithoutSolving(r.Number); isChosen || err != nil {
			return game.Mixed(v.mix), err
		}
	}
	return v.responseBased.Play(r)
}

// chooseWithoutSolving tries idling, the empirical response, and the last mix, in that order.
func (v *responseVariants) chooseWithoutSolving(round int) (isChosen bool, err error) {
	if v.observeError != nil {
		return false, v.observeError
	}
	if v.isInside {
		// Any mix keeps the bound, and the average serves as r*.
		v.playIdleMix()
		copy(v.response.point, v.average)
		v.solvedRoundCount, v.isResponseStale, v.isMixReused = 0, true, false
		return true, nil
	}
	if v.empiricalResponse != nil {
		kernel.Scale(v.empiricalResponse.opponentMix, 1/float64(round-1), v.moveSum)
		if err := v.findResponse(v.empiricalResponse, round); err != nil {
			return false, err
		}
		if v.empiricalRewards.SetMix(v.empiricalResponse.mix); v.preservesBound(v.empiricalRewards, v.empiricalResponse, 1, round) {
			v.response, v.empiricalResponse = v.empiricalResponse, v.response
			copy(v.mix, v.response.mix)
			v.solvedRoundCount, v.isResponseStale, v.isMixReused = 0, false, false
			return true, nil
		}
	}
	if v.lazyFraction > 0 {
		if !v.isMixReused {
			v.lazyRewards.SetMix(v.mix)
		}
		v.isMixReused = v.preservesBound(v.lazyRewards, v.response, v.lazyFraction, round)
	}
	if !v.isMixReused && v.recession != nil && isZero(v.direction) { // §4.3 has removed all of λ
		v.playIdleMix()
		clear(v.solvedDirection)
		v.solvedRoundCount = round - 1
		return true, nil
	}
	return v.isMixReused, nil
}

// preservesBound reports whether ‖Λ + r* − r(p, b)‖² ≤ fraction²·nρ² for every b, where Λ = (n−1)λ.
// That is all that Theorem 4's induction needs of a round.
func (v *responseVariants) preservesBound(rewards game.RewardSet, response *targetResponse, fraction float64, round int) bool {
	limit := fraction * fraction * float64(round) * v.problem.Span * v.problem.Span
	copy(v.next, v.direction)
	kernel.Axpy(v.next, 1, response.point)
	squares := rewards.ComputeSquaredDistances(v.next)
	if isWithin := kernel.Max(squares) <= limit; isWithin || v.recession == nil || v.problem.Game.Opponent.IsBox() {
		return isWithin
	}
	// Under §4.3 the norm is taken after RemoveRecession, and squares only bound it.
	for b, square := range squares {
		if square > limit {
			rewards.GetReward(v.next, b)
			for k, reward := range v.next {
				v.next[k] = v.steeringSum[k] + response.point[k] - reward
			}
			if v.recession.RemoveRecession(v.nextSteering, v.next); kernel.Dot(v.nextSteering, v.nextSteering) > limit {
				return false
			}
		}
	}
	return true
}

func (v *responseVariants) Observe(r *game.Round) {
	v.responseBased.Observe(r)
	r.Opponent.AddToTotal(v.moveSum)
	if v.membership != nil {
		v.rewardSum.ComputeMean(v.average, float64(r.Number))
		kernel.Scale(v.frequencies, 1/float64(r.Number), v.moveSum)
		if v.isInside, v.observeError = v.membership.Contains(v.average, v.frequencies); v.isInside {
			clear(v.steeringSum)
		}
	}
	if v.recession != nil {
		v.recession.RemoveRecession(v.direction, v.steeringSum)
	}
}

// rescaleState maps only the sums. The Observe that follows recomputes the rest.
func (v *responseVariants) rescaleState(c rangeChange) {
	v.responseBased.rescaleState(c)
	for i, total := range v.moveSum {
		v.moveSum[i] = c.scale*total + c.roundCount*c.shift
	}
}

func (v *responseVariants) TransferState(state *game.State) {
	v.responseBased.TransferState(state)
	transferSum(state, &v.rewardSum)
	state.TransferVectors(v.moveSum)
	state.TransferBool(&v.isResponseStale)
	v.isMixReused = false // lazyRewards may belong to another mix
}
