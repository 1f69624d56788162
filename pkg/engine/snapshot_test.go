package engine_test

import (
	"context"
	"errors"
	"reflect"
	"testing"
	"testing/synctest"
	"time"

	"github.com/approachsim/approachsim/internal/fixture"
	"github.com/approachsim/approachsim/pkg/engine"
	"github.com/approachsim/approachsim/pkg/opponents"
	"github.com/approachsim/approachsim/pkg/strategies"
	"github.com/approachsim/approachsim/pkg/target"
)

// playUntilBlocked plays m on a fake clock, at over a second a round. The function
// passed to configure cancels the context, and blocks until PlayAll has returned.
func playUntilBlocked(t *testing.T, m engine.Match, configure func(m *engine.Match, block func())) (run *engine.Run) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		configure(&m, func() {
			cancel()
			<-t.Context().Done()
		})
		trace := m.Trace
		m.Trace = func(s *engine.Step) error {
			time.Sleep(1001 * time.Millisecond)
			return trace(s)
		}
		batch := engine.Batch{Count: 1, Match: func(int) engine.Match { return m }, StopTimeout: time.Second}
		runs, err := engine.PlayAll(ctx, batch)
		if run = runs[0]; !errors.Is(err, context.Canceled) || run == nil {
			t.Fatalf("actual run %v and error %v, expected a partial run", run, err)
		}
	})
	return run
}

func TestBlockedRoundKeepsEarlierRounds(t *testing.T) {
	lifted := newRandomMatch(strategies.Blackwell{}, 100)
	lifted.Problem = fixture.DrawPayoffs(fixture.NewRand(1), 4, 5, 1).PoseProblem(target.InternalRegret{})
	for _, m := range []engine.Match{newRandomMatch(strategies.ResponseBased{}, 100), lifted, newTwoPlayerMatch(strategies.RegretMatching{}, false)} {
		run := playUntilBlocked(t, m, func(m *engine.Match, block func()) {
			m.Trace = func(s *engine.Step) error {
				if s.Round == 26 {
					block()
				}
				return nil
			}
		})
		m.Rounds = 25
		expected := fixture.Must(engine.Play(t.Context(), m))
		if expected.SecurityLevel = nil; !reflect.DeepEqual(run, expected) {
			t.Errorf("the run ends at round %d, and differs from a run of 25 rounds", getLastCheckpoint(run).Round)
		}
	}
}

// configureBenchmark gives m a goal whose benchmark calls respond from round 10 on.
func configureBenchmark(m *engine.Match, respond func() error) {
	round := 0
	goal := target.Goal{Cost: func(v []float64) float64 { return v[0] }, Respond: func(p, _ []float64) error {
		if p[0] = 1; round >= 10 {
			return respond()
		}
		return nil
	}}
	*m = engine.Match{
		Problem: fixture.NewScalarPayoffs([][]float64{{1, 1}, {3, 3}}).PoseProblem(goal), Agent: strategies.Fixed{}, Opponent: opponents.Fixed{}, Rounds: 100,
		Trace: func(s *engine.Step) error { round = s.Round; return nil },
	}
}

func TestBlockedOrFailedBenchmarkKeepsOtherFigures(t *testing.T) {
	blocked := playUntilBlocked(t, engine.Match{}, func(m *engine.Match, block func()) {
		configureBenchmark(m, func() error { block(); return nil })
	})
	var m engine.Match
	configureBenchmark(&m, func() error { return errors.New("no solution") })
	failed, err := engine.Play(t.Context(), m)
	if err == nil || err.Error() != "measuring round 10: no solution" {
		t.Fatalf("actual %v, expected the benchmark's error", err)
	}
	for _, run := range []*engine.Run{blocked, failed} {
		if c := getLastCheckpoint(run); c.Round != 10 || *c.Outcome != 2 || c.Benchmark != nil || c.Regret != nil || *run.Checkpoints[0].Regret != 1 {
			t.Errorf("round %d has %+v, expected round 10 with outcome 2 and no benchmark", c.Round, c.Approach)
		}
	}
}

func TestFailedTraceKeepsFinishedRunsAndItsRound(t *testing.T) {
	errTrace := errors.New("disk full")
	batch := newReplicationBatch(4, 50, func(i int, m *engine.Match) {
		m.Trace = func(s *engine.Step) error {
			if i == 2 && s.Round == 20 {
				return errTrace
			}
			return nil
		}
	})
	batch.Jobs = 1
	runs, err := engine.PlayAll(t.Context(), batch)
	if !errors.Is(err, errTrace) || runs[3] != nil {
		t.Fatalf("actual %v, expected the trace's error before the last match", err)
	}
	for i, rounds := range []int{50, 50, 20} {
		m := batch.Match(i)
		m.Rounds, m.Trace = rounds, nil
		if !reflect.DeepEqual(runs[i], fixture.Must(engine.Play(t.Context(), m))) {
			t.Errorf("run %d differs from a run of %d rounds", i, rounds)
		}
	}
}

func TestMatchThatStopsBeforeSecondTimeoutReplacesItsSnapshot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		m := newRandomMatch(strategies.ResponseBased{}, 100)
		m.Trace = func(s *engine.Step) error {
			if s.Round == 26 {
				cancel()
				time.Sleep(1500 * time.Millisecond)
			}
			return nil
		}
		runs, err := engine.PlayAll(ctx, engine.Batch{Count: 1, Match: func(int) engine.Match { return m }, StopTimeout: time.Second})
		if !errors.Is(err, context.Canceled) || getLastCheckpoint(runs[0]).Round != 26 {
			t.Errorf("actual error %v after round %d, expected context.Canceled after round 26", err, getLastCheckpoint(runs[0]).Round)
		}
	})
}
