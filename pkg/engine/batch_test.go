package engine_test

import (
	"context"
	"errors"
	"reflect"
	"strings"
	"testing"

	"github.com/approachsim/approachsim/internal/fixture"
	"github.com/approachsim/approachsim/pkg/engine"
	"github.com/approachsim/approachsim/pkg/opponents"
	"github.com/approachsim/approachsim/pkg/strategies"
	"github.com/approachsim/approachsim/pkg/target"
)

// newReplicationBatch returns a batch of one match's replications, each changed by adjust.
func newReplicationBatch(count, rounds int, adjust func(i int, m *engine.Match)) engine.Batch {
	p := fixture.DrawPayoffs(fixture.NewRand(5), 3, 3, 1).PoseProblem(target.NoRegret{})
	return engine.Batch{Count: count, Jobs: 3, Match: func(i int) engine.Match {
		m := engine.Match{Problem: p, Agent: strategies.ResponseBased{}, Opponent: opponents.Fixed{}, Rounds: rounds, Replication: i + 1}
		adjust(i, &m)
		return m
	}}
}

func TestBatchEqualsSingleMatches(t *testing.T) {
	b := newReplicationBatch(20, 0, func(i int, m *engine.Match) { m.Rounds = 400 - 20*i })
	for i, run := range fixture.Must(engine.PlayAll(t.Context(), b)) {
		if !reflect.DeepEqual(run, fixture.Must(engine.Play(t.Context(), b.Match(i)))) {
			t.Errorf("run %d differs", i)
		}
	}
}

func TestProgressCountsRoundsAndAnInterruptKeepsThem(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	b := newReplicationBatch(5, 1e12, func(_ int, m *engine.Match) { m.Checkpoints = []int{} })
	var counted, kept int64
	b.Progress = func(rounds int64) {
		if counted = rounds; rounds > 0 {
			interrupt()
		}
	}
	runs, err := engine.PlayAll(ctx, b)
	for _, run := range runs {
		if run != nil {
			kept += int64(run.Checkpoints[0].Round)
		}
	}
	if !errors.Is(err, context.Canceled) || counted == 0 || kept < counted || runs[3] != nil {
		t.Errorf("counted %d rounds and kept %d; error: %v", counted, kept, err)
	}
}

func TestErrorStopsBatch(t *testing.T) {
	for _, trace := range []func(*engine.Step) error{
		func(*engine.Step) error { return errors.New("broken") },
		func(*engine.Step) error { panic("broken") },
	} {
		_, err := engine.PlayAll(t.Context(), newReplicationBatch(9, 1e12, func(i int, m *engine.Match) {
			if i == 2 {
				m.Trace = trace
			}
		}))
		if failed, ok := errors.AsType[*engine.MatchError](err); !ok || failed.Index != 2 || !strings.Contains(err.Error(), "broken") {
			t.Errorf("actual %v, expected the fault of match 2", err)
		}
	}
}
