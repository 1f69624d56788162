// Package experiment plays a scenario's runs, or one shard of them, into a report.Result.
package experiment

import (
	"context"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/approachsim/approachsim/internal/jsonformat"
	"github.com/approachsim/approachsim/internal/textio"
	"github.com/approachsim/approachsim/pkg/engine"
	"github.com/approachsim/approachsim/pkg/report"
	"github.com/approachsim/approachsim/pkg/scenario"
)

// Experiment is a shard of a scenario's runs, with the options for playing it.
type Experiment struct {
	Scenario *scenario.Scenario
	Shard    report.Shard
	JobCount int // concurrent runs; see FitMemory for 0
	IsTimed  bool
	// StopTimeout is how long a run may continue after the context is done.
	StopTimeout time.Duration
	// CommandDigests is saved with a shard, so that report.Merge can compare external players.
	CommandDigests map[string]string
	// Trace, if set, receives each round as a line of JSON, so it should be buffered.
	Trace io.Writer
	// ReportProgress, if set, receives the number of rounds played, out of CountRounds.
	ReportProgress func(rounds int64)
}

func (e *Experiment) countRuns() int { return e.Shard.CountRuns(e.Scenario.About.CountRuns()) }

// CountRounds returns the sum of the rounds of the shard's runs.
func (e *Experiment) CountRounds() (rounds int64) {
	for i := range e.countRuns() {
		m, _ := e.Scenario.GetMatch(e.Shard.GetRunIndex(i))
		rounds += int64(m.Rounds)
	}
	return rounds
}

// PlayRuns returns the result. If ctx ends first, or a run fails with an *engine.MatchError,
// it returns the cause, with a partial result unless no round was kept.
func (e *Experiment) PlayRuns(ctx context.Context) (*report.Result, error) {
	batch := engine.Batch{Count: e.countRuns(), Jobs: e.JobCount, StopTimeout: e.StopTimeout, Progress: e.ReportProgress}
	var trace *traceWriter
	if e.Trace != nil {
		trace = &traceWriter{encoder: jsontext.NewEncoder(e.Trace, jsonformat.Options), hasReplications: e.Scenario.About.Replications > 1}
		defer trace.stopWriting()
		batch.Jobs = 1 // so that the lines are in order
	}
	batch.Match = func(i int) engine.Match {
		m, _ := e.Scenario.GetMatch(e.Shard.GetRunIndex(i))
		if m.Timing = e.IsTimed; trace != nil {
			m.Trace = func(step *engine.Step) error { return trace.writeStep(step, m.Replication) }
		}
		return m
	}
	runs, err := engine.PlayAll(ctx, batch)
	if matchError, ok := errors.AsType[*engine.MatchError](err); ok {
		err = e.wrapMatchError(matchError)
	}
	result := report.NewResult(e.Scenario)
	result.Partial, result.Runs = err != nil, make([]report.Run, 0, len(runs))
	if e.Shard.Count > 1 {
		result.Shard, result.About.CommandDigests = new(e.Shard), e.CommandDigests
	}
	for i, run := range runs {
		if run != nil {
			_, varied := e.Scenario.GetMatch(e.Shard.GetRunIndex(i))
			result.Runs = append(result.Runs, report.Run{Run: *run, Varied: varied})
		}
	}
	if result.Partial {
		if result.DropUnfinishedRuns(); len(result.Runs) == 0 {
			return nil, err
		}
	}
	return result, err
}

// wrapMatchError names the run that failed.
func (e *Experiment) wrapMatchError(matchError *engine.MatchError) error {
	m, varied := e.Scenario.GetMatch(e.Shard.GetRunIndex(matchError.Index))
	name := textio.EscapeControls(report.FormatLabel(m.AgentLabel, varied))
	if m.Replication > 1 {
		name += fmt.Sprintf(", replication %d", m.Replication)
	}
	return fmt.Errorf("%s could not finish: %w", name, matchError)
}
