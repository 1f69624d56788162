package strategies

import (
	"errors"
	"slices"

	"github.com/approachsim/approachsim/internal/kahan"
	"github.com/approachsim/approachsim/internal/kernel"
	"github.com/approachsim/approachsim/pkg/game"
	"github.com/approachsim/approachsim/pkg/target"
)

// ResponseBased is Algorithm 1, and on a goal lifted with the opponent's mix it
// is Algorithm 2. It needs no projection: it steers the average r̄ along
// λ = r̄* − r̄, towards an average r̄* of points that responses reach. If every mix
// has a response, d(r̄ₙ, S) ≤ ‖λₙ‖ ≤ ρ/√n (Theorem 4), with any of the variants.
type ResponseBased struct {
	Feedback
	// Initial is the first mix; nil means uniform.
	Initial []float64
	// IdleMix is played while λ = 0; nil means the last mix.
	IdleMix []float64

	// Idle resets λ to 0 whenever the average is in the target (§4.2).
	Idle bool
	// Unbounded ignores the part of λ along which the target is unbounded (§4.3).
	Unbounded bool
	// Lazy, in (0, 1], keeps the last round's mix and response for as long as no
	// action can then take ‖λ‖ past Lazy·ρ/√n. 0 disables it.
	Lazy float64
	// Opportunistic plays the response to the opponent's frequencies so far
	// whenever no action can then take ‖λ‖ past ρ/√n.
	Opportunistic bool

	// RangeUnknown hides the range of a game of experts. It needs a regret target.
	RangeUnknown bool
}

// Start returns a player for one run.
func (s ResponseBased) Start(p *target.Problem, seat game.Seat) (game.Player, error) {
	if p.IsNonconvex {
		return nil, errors.New("it needs a convex target, as an average of responses can lie outside a union")
	}
	if s.RangeUnknown {
		s.RangeUnknown = false
		return startOnObservedRange(s.Start, p, seat)
	}
	base, err := newSteeringState(p, seat, s.Feedback, s.Initial, s.IdleMix)
	if err != nil {
		return nil, err
	}
	d := p.Vector.Dim()
	player := &responseBased{
		steeringState: base, response: newTargetResponse(p), rewardSum: kahan.NewSum(d), confidenceFactor95: confidenceFactor95,
		steeringSum: make([]float64, d), solvedDirection: make([]float64, d), explainedDirection: make([]float64, d),
	}
	player.direction = player.steeringSum
	return s.applyVariants(player)
}

type responseBased struct {
	steeringState
	response *targetResponse // q*, p* and r*
	// steeringSum is nλₙ = Σ(r* − r). It is summed directly, so a small λ keeps its precision.
	// direction is the same slice, unless a variant replaces it.
	steeringSum, direction []float64
	// isResponseStale is set by a variant that has made r* a point that is not q*'s response.
	isResponseStale bool

	// The rest is only reported. solvedDirection chose the mix after solvedAfter rounds; 0 if none did.
	rewardSum                           kahan.Sum
	solvedDirection, explainedDirection []float64
	solvedRoundCount                    int
	confidenceFactor95                  float64
}

func (s *responseBased) Play(r *game.Round) (game.Move, error) {
	if r.Number == 1 { // Initialization: any p, and any r* in S.
		return game.Mixed(s.mix), s.findResponse(s.response, r.Number)
	}
	direction := s.direction                                // 1. (n−1)λ = Σ(r* − r)
	qStar, err := s.solveProjectedGame(direction, r.Number) // 2. the saddle point (p, q*) of λ · r
	if err != nil {
		return game.Move{}, err
	}
	move := game.Mixed(s.mix)                         // 3. the engine draws an action from p
	return move, s.updateTargetPoint(qStar, r.Number) // 4. r* = r(p*, q*) in S
}

func (s *responseBased) Observe(r *game.Round) {
	reward := s.liftReward(r)
	kernel.AddDifference(s.steeringSum, s.response.point, reward)
	s.rewardSum.Add(reward)
}

// solveProjectedGame sets s.mix to p and returns q*. If direction is 0, every pair of mixes is
// a saddle point; it then takes the idle mix and returns nil, which keeps the last q*.
func (s *responseBased) solveProjectedGame(direction []float64, round int) (qStar []float64, err error) {
	copy(s.solvedDirection, direction)
	s.solvedRoundCount = round - 1
	if isZero(direction) {
		s.solveCount++
		s.playIdleMix()
		return nil, nil
	}
	saddle, err := s.playMaximinMix(direction)
	if err != nil {
		return nil, err
	}
	return saddle.OpponentMix, nil
}

func isZero(x []float64) bool { return !slices.ContainsFunc(x, func(v float64) bool { return v != 0 }) }

// updateTargetPoint finds the response p* to qStar and the point r*, unless qStar is unchanged.
func (s *responseBased) updateTargetPoint(qStar []float64, round int) error {
	if qStar == nil || !s.isResponseStale && slices.Equal(s.response.opponentMix, qStar) {
		return nil
	}
	s.isResponseStale = false
	copy(s.response.opponentMix, qStar)
	return s.findResponse(s.response, round)
}

// rescaleState leaves the round's r* as it is, so r* grows with the range.
func (s *responseBased) rescaleState(c rangeChange) {
	kernel.Scale(s.steeringSum, c.scale, s.steeringSum)
	s.rewardSum.MapAffine(c.scale, c.offset, c.roundCount)
}

func (s *responseBased) ExplainMove() (e game.Explanation) {
	if !s.isResponseStale {
		e.MinimaxMix, e.Response = s.response.opponentMix, s.response.mix
	}
	if s.solvedRoundCount > 0 {
		e.Direction = s.explainedDirection
		kernel.Scale(e.Direction, 1/float64(s.solvedRoundCount), s.solvedDirection)
	}
	return e
}

func (s *responseBased) GetReport(rounds int) game.Report {
	n := float64(rounds)
	r := s.buildReport(rounds, 1, s.confidenceFactor95)
	r.SteeringNorm = new(kernel.Norm(s.direction) / n)
	r.TargetAverage = make([]float64, len(s.steeringSum))
	s.rewardSum.ComputeMean(r.TargetAverage, n)
	kernel.Axpy(r.TargetAverage, 1/n, s.steeringSum)
	return r
}

func (s *responseBased) TransferState(state *game.State) {
	state.TransferVectors(s.mix, s.steeringSum, s.response.opponentMix, s.response.mix, s.response.point)
}
