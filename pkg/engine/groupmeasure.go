package engine

import (
	"slices"

	"github.com/approachsim/approachsim/internal/kernel"
	"github.com/approachsim/approachsim/pkg/game"
)

// measureRound returns the metrics after n rounds.
func (e *groupRun) measureRound(n int) (Checkpoint, error) {
	sizes, joint := e.Game.ListActionCounts(), make([]float64, e.Game.CountJointActions())
	e.products.ComputeMean(joint, float64(n))
	q := &Equilibrium{Joint: new(NewJoint(sizes, joint))}
	q.ActualJoint = q.Joint
	if !e.mixed {
		joint = make([]float64, len(joint))
		for i, count := range e.jointActionCounts {
			joint[i] = count / float64(n)
		}
		q.ActualJoint = new(NewJoint(sizes, joint))
	}
	q.setJointMetrics(e.Game, e.evaluator, joint)

	for k, size := range sizes {
		marginal := make([]float64, size)
		e.players[k].weightedMixSum.ComputeMean(marginal, 1)
		kernel.Normalize(marginal, 0)
		q.Marginals, q.Mixes = append(q.Marginals, marginal), append(q.Mixes, slices.Clone(e.mixes[k]))
	}
	gains := computeDeviationGains(e.evaluator, q.Marginals)
	q.NashGap, q.LastNashGap = slices.Max(gains), slices.Max(computeDeviationGains(e.evaluator, q.Mixes))
	if e.constantSum {
		q.DualityGap = new(kernel.Sum(gains))
	}
	return Checkpoint{Round: n, Equilibrium: q}, nil
}

// setJointMetrics sets the metrics that depend only on the joint distribution.
func (q *Equilibrium) setJointMetrics(g *game.Multi, evaluator *game.UtilityEvaluator, joint []float64) {
	for k, space := range g.Actions {
		var meanUtility, maxSwapRegret float64
		externalRegrets := make([]float64, space.Size) // the gain from playing one action throughout
		for own := range space.Size {
			utilities := evaluator.EvaluateJoint(k, own, joint)
			meanUtility += utilities[own]
			for other, u := range utilities {
				gain := u - utilities[own]
				externalRegrets[other] += gain
				maxSwapRegret = max(maxSwapRegret, gain)
			}
		}
		q.Payoffs = append(q.Payoffs, g.ToReportedPayoff(k, meanUtility))
		q.Regrets, q.InternalRegrets = append(q.Regrets, slices.Max(externalRegrets)), append(q.InternalRegrets, maxSwapRegret)
	}
	q.HannanGap, q.CorrelatedGap = max(0, slices.Max(q.Regrets)), slices.Max(q.InternalRegrets)
}

// computeDeviationGains returns the most that each player gains by deviating from its mix while
// the others keep theirs. No term of a sum is negative, so none cancels.
func computeDeviationGains(evaluator *game.UtilityEvaluator, mixes [][]float64) []float64 {
	gains := make([]float64, len(mixes))
	for k, mix := range mixes {
		utilities := evaluator.EvaluateMixes(k, mixes)
		best := slices.Max(utilities)
		for a, u := range utilities {
			gains[k] += mix[a] * (best - u)
		}
	}
	return gains
}

func (e *groupRun) finalizeRun(run *Run) {
	largest := 0.0
	for k := range e.players {
		largest = max(largest, e.Game.ComputeStakes(k).Spread)
	}
	run.LargestGain = &largest
}
