package target

import (
	"math"
	"sync"

	"github.com/approachsim/approachsim/internal/envelope"
)

// refinedScorer scores a goal in a game that has undominated penalties.
type refinedScorer struct {
	*liftedGoal
	target           Target
	refined          *envelope.Refined
	envelopeError    float64 // bounds the rounding error of the goal's envelope
	getSecurityLevel func() (*float64, error)
}

func newRefinedScorer(g *liftedGoal, t Target, refined *envelope.Refined) *refinedScorer {
	ordinary := *g
	ordinary.extent = min(g.extent, refined.Unit)
	// A penalty in any coordinate, a cost included, magnifies the envelope's rounding.
	playedGame, extent := g.problem.Game, g.extent
	for k := range playedGame.Dim {
		if playedGame.GetRange(k) > 0 {
			extent = max(extent, refined.Unit*playedGame.GetRange(k)/playedGame.ComputeOrdinaryRange(k))
		}
	}
	return &refinedScorer{&ordinary, t, refined, solverTolerance * extent, sync.OnceValues(refined.ComputeSecurityLevel)}
}

func (j *refinedScorer) computeSecurityLevel() (*float64, error) {
	if j.envelope == nil {
		return j.securityLevel, nil
	}
	level, _ := j.getSecurityLevel() // nil if uncertified, so that the run keeps its results
	return level, nil
}

func (j *refinedScorer) computeBenchmark(q []float64) (Benchmark, error) {
	s, err := j.computeBound(q)
	if level, _ := j.computeSecurityLevel(); err == nil && !s.IsInfeasible && level != nil {
		// The envelope lies between the security level and any bound.
		s.IsExact = s.IsExact || math.Abs(s.Value-*level) <= benchmarkAccuracy*j.refined.Unit
	}
	return s, err
}

// computeBound returns a benchmark that is exact only if the support of q
// excludes the penalties.
func (j *refinedScorer) computeBound(q []float64) (Benchmark, error) {
	isBox := j.problem.Game.Opponent.IsBox()
	if actions, weights := envelope.FindSupport(q); !isBox && len(actions) < len(q) {
		if reduced, err := poseSubgame(j.target, j.problem.Game.SelectActions(nil, actions)); err == nil {
			s, err := reduced.scorer.computeBenchmark(weights)
			// A constraint's closed envelope also depends on the actions outside the support.
			s.IsExact = s.IsExact && j.computeUserViolation == nil
			return s, err
		}
	}
	hindsight, err := j.refined.ComputeHindsight(q)
	if err != nil || hindsight == nil {
		return Benchmark{IsInfeasible: true}, err
	}
	bound := *hindsight
	if !isBox {
		if found, err := j.envelope.ComputeEnvelope(q); err == nil {
			bound = j.sign * min(j.sign*bound, j.sign*found.Estimate+j.envelopeError)
		}
	}
	return Benchmark{Value: bound, IsExact: !isBox && len(q) == 1, Hindsight: *hindsight, relativeValue: j.sign * (bound - j.shift)}, nil
}
