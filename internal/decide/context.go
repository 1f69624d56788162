package decide

import (
	"context"
	"math"

	"github.com/approachsim/approachsim/internal/kernel"
	"github.com/approachsim/approachsim/internal/lifting"
	"github.com/approachsim/approachsim/pkg/game"
)

const (
	// roundingTolerance is the relative rounding error of a distance.
	roundingTolerance = 1e-13
	// workPerStep is the work in one of Limits.Steps. Work is in estimated nanoseconds, not
	// measured ones, so that results are the same on every machine.
	workPerStep = 10_000
)

// searchContext holds the game and the work budget that all searches share.
type searchContext struct {
	ctx             context.Context
	game            *game.Game
	m, n, d         int
	span, tolerance float64

	work, budget float64
	err          error // the first error, which stops every search
}

func newSearchContext(ctx context.Context, g *game.Game, limits Limits) *searchContext {
	span, _ := lifting.NewIdentity(g).ComputeSpan()
	s := &searchContext{
		ctx: ctx, game: g, m: g.Agent.Size, n: g.Opponent.Size, d: g.Dim,
		span: span, tolerance: max(limits.Tolerance, roundingTolerance*span), budget: math.Inf(1),
	}
	if limits.MaxSteps > 0 {
		s.budget = float64(limits.MaxSteps) * workPerStep
	}
	return s
}

func (s *searchContext) isStopped() bool {
	return s.err != nil || s.work >= s.budget || s.ctx.Err() != nil
}

func (s *searchContext) recordError(err error) {
	if s.err == nil {
		s.err = err
	}
}

// estimateTableWork is for one pass over the payoffs.
func (s *searchContext) estimateTableWork() float64 { return 50 + float64(s.m*s.n*s.d)/4 }

func (s *searchContext) estimateResponseWork() float64 {
	return s.estimateTableWork() + float64(1000+10*s.m*s.d+20*s.d*s.d*min(s.d, s.m))
}

// estimateDistanceWork is for computing a reward and projecting it.
func (s *searchContext) estimateDistanceWork() float64 { return float64(100 + 10*s.d*s.d + s.n*s.d/2) }

// estimateSaddleWork is for a projected game in which the agent has actionCount actions.
func (s *searchContext) estimateSaddleWork(actionCount int) float64 {
	return float64(1500 + actionCount*s.n*(8+s.d+min(actionCount, s.n)/4))
}

// computeColumns returns r(p, b)ₖ at [k·n+b].
func (s *searchContext) computeColumns(p []float64) []float64 {
	s.work += s.estimateTableWork()
	return s.game.GetColumns(make([]float64, s.d*s.n), game.Mixed(p))
}

// computeRows returns r(a, q)ₖ at [k·m+a], in scratch.
func (s *searchContext) computeRows(scratch, q []float64) []float64 {
	return s.game.GetRows(scratch, game.Mixed(q))
}

// normalizeMix returns the positive part of a solver's weights, scaled to sum to 1.
func normalizeMix(weights []float64) []float64 {
	mix := make([]float64, len(weights))
	kernel.Scale(mix, 1/kernel.ComputePositivePart(mix, weights), mix)
	return mix
}
