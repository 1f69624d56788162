package strategies

import (
	"errors"
	"math"

	"github.com/approachsim/approachsim/internal/kernel"
	"github.com/approachsim/approachsim/pkg/game"
	"github.com/approachsim/approachsim/pkg/target"
)

// errRangeRequired is the error for a target that depends on the origin or unit of the values.
var errRangeRequired = errors.New(`on a target other than no-regret or internal-regret it needs the game's "range", or "range_known: true" for the range of all rows`)

// rescalable is a player whose state can follow a change of coordinates.
type rescalable interface {
	game.Player
	game.Reporter
	game.MoveExplainer
	game.Snapshotter
	// rescaleState applies change to the rounds observed so far.
	rescaleState(change rangeChange)
}

// rangeChange is the map from the old normalised coordinates to the new. A value y becomes
// scale·y + shift, and a vector reward r becomes scale·r + offset, where 0 ≤ scale < 1.
type rangeChange struct {
	scale, shift float64
	offset       []float64
	roundCount   float64
}

// startFunc is a strategy's Start method.
type startFunc func(*target.Problem, game.Seat) (game.Player, error)

// isRegretTarget reports whether the target is invariant under increasing affine maps of the values.
func isRegretTarget(p *target.Problem) bool {
	switch p.Target.(type) {
	case target.NoRegret, target.InternalRegret:
		return true
	}
	return false
}

// startOnObservedRange starts a strategy in a game of experts without reading its range.
func startOnObservedRange(start startFunc, p *target.Problem, seat game.Seat) (game.Player, error) {
	if !p.Game.IsExpertsGame() {
		return nil, errors.New("RangeUnknown needs a game of experts")
	}
	if !isRegretTarget(p) {
		return nil, errRangeRequired
	}
	m, d := p.Game.Agent.Size, p.Vector.Dim()
	unitGame, err := game.Experts(m, 0, 1)
	if err != nil {
		return nil, err
	}
	unitGame.Utility, unitGame.InLosses = p.Game.Utility, p.Game.InLosses
	unitProblem, err := target.Pose(unitGame, p.Target)
	if err != nil {
		return nil, err
	}
	player, err := start(unitProblem, seat)
	if err != nil {
		return nil, err
	}
	o := &observedRange{
		rescalable: player.(rescalable), problem: p, unitProblem: unitProblem,
		round:    game.Round{Opponent: game.Mixed(make([]float64, m)), Expected: make([]float64, 1), Actual: make([]float64, 1)},
		constant: make([]float64, m), opponentMix: make([]float64, m), offset: make([]float64, d), direction: make([]float64, d),
		fullScale: p.Game.GetRange(0),
	}
	if t, ok := p.Target.(target.NoRegret); ok && t.Graph && !t.RawUnits {
		o.fullScale = 1
	}
	return o, nil
}

// observedRange plays a strategy in the game of experts on [0, 1], and normalises each row
// by the range of the rows up to it. The problem's own range affects only what is
// reported. docs/algorithms.md proves that the bounds hold.
type observedRange struct {
	rescalable
	problem, unitProblem *target.Problem
	// fullScale converts lengths from unitProblem to problem, once the whole range is observed.
	fullScale float64

	low, high  float64 // of the rows so far
	roundCount int
	round      game.Round // normalised

	constant, opponentMix, offset, direction []float64
}

func (o *observedRange) Observe(r *game.Round) {
	row := r.Opponent.Mix
	low, high := kernel.Min(row), kernel.Max(row)
	if o.roundCount > 0 {
		low, high = min(low, o.low), max(high, o.high)
	}
	// While all values are equal, they are normalised to 0.
	width := max(high-low, math.SmallestNonzeroFloat64)
	if o.roundCount > 0 && (low < o.low || high > o.high) {
		shift := (o.low - low) / width
		o.rescaleState(rangeChange{(o.high - o.low) / width, shift, o.liftConstant(o.unitProblem, shift), float64(o.roundCount)})
	}
	o.low, o.high = low, high
	o.roundCount++

	normalized := o.round.Opponent.Mix
	for i, value := range row {
		normalized[i] = (value - low) / width
	}
	o.round.Number, o.round.Mix, o.round.Agent = r.Number, r.Mix, r.Agent
	o.round.Expected[0], o.round.Actual[0] = kernel.Dot(r.Mix, normalized), kernel.Dot(r.Agent.Mix, normalized)
	o.rescalable.Observe(&o.round)
}

// liftConstant returns the vector reward in p of a row whose entries all equal value.
func (o *observedRange) liftConstant(p *target.Problem, value float64) []float64 {
	kernel.Fill(o.constant, value)
	p.Vector.Lift(o.offset, p.Game.Agent.Pure(0).Mix, game.Mixed(o.constant), o.constant[:1])
	return o.offset
}

// getScale returns the factor that converts lengths from unitProblem to problem.
func (o *observedRange) getScale() float64 {
	if o.high == o.low {
		return 0
	}
	return o.fullScale * ((o.high - o.low) / o.problem.Game.GetRange(0))
}

func (o *observedRange) ExplainMove() game.Explanation {
	if o.roundCount == 0 {
		return game.Explanation{} // no range yet in which to express an opponent's move
	}
	r := o.rescalable.ExplainMove()
	if r.Direction != nil {
		kernel.Scale(o.direction, o.getScale(), r.Direction)
		r.Direction = o.direction
	}
	if r.MinimaxMix != nil {
		for i, fraction := range r.MinimaxMix {
			o.opponentMix[i] = min(o.low+fraction*(o.high-o.low), o.high)
		}
		r.MinimaxMix = o.opponentMix
	}
	return r
}

func (o *observedRange) GetReport(rounds int) game.Report {
	r := o.rescalable.GetReport(rounds)
	for _, bound := range []**float64{&r.Bound, &r.RegretBound, &r.Bound95} {
		if *bound != nil && o.unitProblem.Span > 0 {
			*bound = new(**bound / o.unitProblem.Span * o.problem.Span)
		}
	}
	if r.SteeringNorm != nil {
		*r.SteeringNorm *= o.getScale()
		kernel.Scale(r.TargetAverage, o.getScale(), r.TargetAverage)
		kernel.Axpy(r.TargetAverage, 1, o.liftConstant(o.problem, o.low))
	}
	return r
}

func (o *observedRange) TransferState(state *game.State) {
	o.rescalable.TransferState(state)
	state.TransferFloat(&o.low)
	state.TransferFloat(&o.high)
	state.TransferInt(&o.roundCount)
}
