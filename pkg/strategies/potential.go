package strategies

import (
	"errors"
	"fmt"
	"math"

	"github.com/approachsim/approachsim/internal/kernel"
	"github.com/approachsim/approachsim/pkg/game"
	"github.com/approachsim/approachsim/pkg/target"
)

// Potential approaches a target of k faces, A x ≤ b, by descending a potential of
// the summed excesses Y = Σ(A r − b). It weighs the faces by the potential's
// gradient w, and plays the mix that keeps w · (A r − b) at or below 0.
//
// The polynomial potential has w = (Y⁺)^(P−1), and ‖ȳ⁺‖_P ≤ max‖y‖_P √((P−1)/n).
// The exponential one has Hedge's weights, and Hedge's bound on the largest ȳ.
// A bound on the distance follows only where the faces form a box. The source is
// Krichene's slides, "Prediction and Playing Games".
type Potential struct {
	Feedback
	Exponential bool
	// Power is the polynomial's P, at least 2; 0 means 2.
	Power float64
	// Rate is the exponential's fixed η; 0 means Hedge's default.
	Rate float64
	// RangeUnknown is Hedge's option, for the exponential's default rate.
	RangeUnknown bool
}

// Start returns a player for one run.
func (s Potential) Start(p *target.Problem, seat game.Seat) (game.Player, error) {
	if s.Power == 0 {
		s.Power = 2
	}
	if !(s.Power >= 2) || math.IsInf(s.Power, 1) {
		return nil, fmt.Errorf("the power is %g, but must be a number that is at least 2", s.Power)
	}
	base, err := newSteeringState(p, seat, s.Feedback, nil, nil)
	if err = errors.Join(err, checkRate(s.Rate)); err != nil {
		return nil, err
	}
	var faces *target.Faces
	if faceSource, ok := base.oracle.(target.FaceSource); ok {
		faces = faceSource.GetFaces()
	}
	if faces == nil {
		return nil, errors.New("it needs a target that is given by faces: an orthant of regrets or, where no side has a box of actions, a point, half-space, box or polytope")
	}
	k := faces.Count
	player := &potential{
		steeringState: base, options: s, faces: faces, response: newTargetResponse(p), hedge: newExponentialWeights(s.Rate, 0, k, s.RangeUnknown),
		totals: make([]float64, k), weights: make([]float64, k), direction: make([]float64, p.Vector.Dim()),
	}
	player.separator, _ = base.oracle.(target.Separator)
	for y := range faces.ComputeExcesses() {
		if s.Exponential {
			player.hedge.spread = max(player.hedge.spread, kernel.Max(y)-kernel.Min(y))
		} else {
			player.maxExcessNorm = max(player.maxExcessNorm, computePowerNorm(y, s.Power))
		}
	}
	return player, nil
}

type potential struct {
	steeringState
	options       Potential
	faces         *target.Faces
	separator     target.Separator // nil if separating takes a matrix game
	response      *targetResponse
	hedge         exponentialWeights
	maxExcessNorm float64 // max‖y‖_P

	totals, weights, direction []float64
	explanation                game.Explanation
}

func (s *potential) Play(r *game.Round) (game.Move, error) {
	return game.Mixed(s.mix), s.chooseMix(r.Number)
}

func (s *potential) chooseMix(round int) error {
	s.explanation = game.Explanation{}
	if s.options.Exponential {
		s.hedge.computeWeights(s.weights, s.totals, float64(round))
	} else if !s.computePolynomialWeights() {
		return nil // the gradient is 0, so every mix meets the condition
	}
	offset := s.faces.CombineFaces(s.direction, s.weights)
	kernel.Scale(s.direction, -1, s.direction)
	s.explanation.Direction = s.direction
	if s.separator != nil {
		s.separator.FindSeparatingMix(s.mix, s.direction)
		return nil
	}
	saddle, err := s.playMaximinMix(s.direction)
	if err != nil {
		return err
	}
	copy(s.response.opponentMix, saddle.OpponentMix)
	s.explanation.MinimaxMix = s.response.opponentMix
	// The weights sum to 1, so q* keeps every reward that far from the target.
	if s.witness == nil && -saddle.Value-offset > minWitnessGap*min(s.problem.Span, math.Abs(kernel.Max(s.totals))/float64(round)) {
		return s.findResponse(s.response, round)
	}
	return nil
}

// computePolynomialWeights divides by the largest excess first, so that no power overflows.
func (s *potential) computePolynomialWeights() bool {
	largest := kernel.Max(s.totals)
	if largest <= 0 {
		return false
	}
	kernel.ComputePositivePart(s.weights, s.totals)
	for i, w := range s.weights {
		if w > 0 {
			s.weights[i] = math.Pow(w/largest, s.options.Power-1)
		}
	}
	kernel.Normalize(s.weights, minFaceWeight)
	return true
}

func (s *potential) Observe(r *game.Round) {
	s.faces.ComputeExcess(s.weights, s.liftReward(r))
	s.hedge.observeTerms(s.weights)
	kernel.Axpy(s.totals, 1, s.weights)
}

func (s *potential) ExplainMove() game.Explanation { return s.explanation }

func (s *potential) GetReport(rounds int) game.Report {
	r := game.Report{SolveCount: new(s.solveCount), Witness: s.witness}
	// Among c positive excesses, ‖·‖₂ ≤ c^(1/2 − 1/P) ‖·‖_P.
	n, axes, power := float64(rounds), float64(s.faces.Axes), s.options.Power
	largest := s.maxExcessNorm * math.Sqrt((power-1)/n)
	if s.options.Exponential {
		largest, power = s.hedge.computeBound(n), math.Inf(1)
	}
	if bound := math.Pow(axes, 0.5-1/power) * largest; axes > 0 && s.witness == nil && !s.isNoisy && !math.IsInf(bound, 1) {
		r.Bound, r.RegretBound = &bound, s.problem.ComputeRegretBound(bound)
	}
	return r
}

func computePowerNorm(y []float64, power float64) float64 {
	largest := kernel.FindMaxMagnitude(y)
	if power == 2 || largest == 0 {
		return kernel.Norm(y)
	}
	sum := 0.0
	for _, x := range y {
		sum += math.Pow(math.Abs(x)/largest, power)
	}
	return largest * math.Pow(sum, 1/power)
}

func (s *potential) TransferState(state *game.State) {
	state.TransferVectors(s.mix, s.totals)
	state.TransferFloat(&s.hedge.observedSpread)
}
