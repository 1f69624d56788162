package engine

import (
	"github.com/approachsim/approachsim/internal/kernel"
	"github.com/approachsim/approachsim/pkg/game"
)

// tracer passes each round to a callback, in one reused Step.
type tracer struct {
	callback func(*Step) error
	step     Step
}

func newTracer(callback func(*Step) error, dim int) *tracer {
	return &tracer{callback, Step{Reward: make([]float64, dim), Average: make([]float64, dim)}}
}

func (t *tracer) recordRound(d *twoPlayerRun) error {
	r, s := &d.round, &t.step
	s.Round, s.Mix = r.Number, r.Mix
	if d.agentSeat.Mixed || d.game.Opponent.IsBox() {
		s.OpponentMix = r.Opponent.Mix
	}
	if !d.agentSeat.Mixed {
		s.Action, s.OpponentAction = r.Agent.Action+1, r.Opponent.Action+1
	}
	copy(s.Reward, r.Actual)
	d.totals.ComputeMean(s.Average, float64(r.Number))
	kernel.Axpy(s.Reward, 1, d.game.Origin())
	kernel.Axpy(s.Average, 1, d.game.Origin())
	if agent, ok := d.agent.(game.MoveExplainer); ok {
		explanation := agent.ExplainMove()
		s.Direction, s.FictitiousMix, s.Response = explanation.Direction, explanation.MinimaxMix, explanation.Response
	}
	return wrapTraceError(t.callback(s))
}

// traceError is an error of Match.Trace. The round passed to it is complete.
type traceError struct{ error }

func (e traceError) Unwrap() error { return e.error }

func wrapTraceError(err error) error {
	if err == nil {
		return nil
	}
	return traceError{err}
}
