package engine

import (
	"github.com/approachsim/approachsim/internal/kahan"
	"github.com/approachsim/approachsim/internal/kernel"
)

// groupTracer passes each round to a callback, in one reused Step.
type groupTracer struct {
	callback  func(*Step) error
	step      Step
	payoffSum kahan.Sum
}

func newGroupTracer(callback func(*Step) error, e *groupRun) *groupTracer {
	playerCount := len(e.players)
	step := Step{Mixes: e.mixes, Reward: make([]float64, playerCount), Average: make([]float64, playerCount)}
	if !e.mixed {
		step.Actions = make([]int, playerCount)
	}
	return &groupTracer{callback, step, kahan.NewSum(playerCount)}
}

func (t *groupTracer) recordRound(e *groupRun, n int) error {
	s := &t.step
	s.Round = n
	for k, p := range e.players {
		if utilities := e.computeUtilities(k, e.mixes); e.mixed {
			s.Reward[k] = kernel.Dot(e.mixes[k], utilities)
		} else {
			s.Reward[k], s.Actions[k] = utilities[p.action], p.action+1
		}
	}
	t.payoffSum.Add(s.Reward)
	t.payoffSum.ComputeMean(s.Average, float64(n))
	for k := range s.Reward {
		s.Reward[k], s.Average[k] = e.Game.ToReportedPayoff(k, s.Reward[k]), e.Game.ToReportedPayoff(k, s.Average[k])
	}
	return wrapTraceError(t.callback(s))
}
