package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"sync/atomic"
	"time"
)

const (
	// Snapshots are at least minSnapshotInterval apart. Those that copy the running sums
	// are also apart by snapshotCostRatio times the duration of the last copy.
	minSnapshotInterval = 10 * time.Millisecond
	snapshotCostRatio   = 50
)

// progressMonitor connects a worker goroutine with the one that reports progress. A
// round only reads pollRequested; roundCount is updated when that is set.
type progressMonitor struct {
	pollRequested atomic.Bool
	roundCount    atomic.Int64
	caches        *seriesCaches
	// onSnapshot, if set, receives the state of the match before a step that may be slow.
	onSnapshot func(snapshot)
	// These span matches, so that short ones rarely take a snapshot.
	nextSnapshotTime, nextCopyTime time.Time
	_                              [128]byte // prevents false sharing with the next monitor
}

// requestPoll sets pollRequested, so the worker publishes its round count and checks ctx.Err.
func (w *progressMonitor) requestPoll() { w.pollRequested.Store(true) }

// activeRun is a match in progress, with its record so far.
type activeRun struct {
	monitor *progressMonitor
	stepper stepper
	timing  bool
	run     Run

	playedRounds, measuredRounds int
	playDuration                 time.Duration
}

func (w *progressMonitor) playMatch(ctx context.Context, m Match) (run *Run, err error) {
	m.Replication = max(m.Replication, 1)
	active := activeRun{monitor: w, timing: m.Timing}
	if active.stepper, err = newStepper(ctx, m, w.caches); err != nil {
		return nil, err
	}
	if closer, ok := active.stepper.(io.Closer); ok {
		defer func() {
			// After this error no move is reliable, so the run is discarded.
			if closeError := closer.Close(); closeError != nil && err == nil {
				run, err = nil, fmt.Errorf("after round %d: %w", m.Rounds, closeError)
			}
		}()
	}
	checkpoints := listCheckpointRounds(m.Checkpoints, m.Rounds)
	active.run = Run{
		Strategy: m.AgentLabel, Opponent: m.OpponentLabel, Replication: m.Replication,
		Checkpoints: make([]Checkpoint, 0, len(checkpoints)),
	}
	for _, checkpoint := range checkpoints {
		playError := active.playUntil(ctx, checkpoint)
		if err = cmp.Or(playError, active.appendCheckpoint()); err != nil {
			break
		}
	}
	run = active.buildRun()
	if m.Group != nil || active.playedRounds == 0 {
		return run, err
	}
	if w.onSnapshot != nil {
		w.onSnapshot(snapshot{run: new(*run)})
	}
	var securityError error
	if run.SecurityLevel, securityError = m.Problem.GetSecurityLevel(); err == nil && securityError != nil {
		err = fmt.Errorf("computing security_level: %w", securityError)
	}
	return run, err
}

// playUntil plays up to lastRound, or returns the error that stopped it earlier.
func (a *activeRun) playUntil(ctx context.Context, lastRound int) error {
	for a.playedRounds < lastRound {
		if err := ctx.Err(); err != nil {
			return err
		}
		a.publishSnapshotIfDue()
		w, c, round, start := a.monitor, a.stepper, a.playedRounds, time.Now()
		var err error
		for round < lastRound && err == nil && !w.pollRequested.Load() {
			round++
			err = c.playRound(round)
		}
		completedRounds := round
		if _, isTraceError := errors.AsType[traceError](err); err != nil && !isTraceError {
			completedRounds--
		}
		w.roundCount.Add(int64(completedRounds - a.playedRounds))
		w.pollRequested.Store(false)
		a.playedRounds, a.playDuration = completedRounds, a.playDuration+time.Since(start)
		if err != nil {
			if ctx.Err() != nil && errors.Is(err, ctx.Err()) {
				return ctx.Err() // a player was waiting when ctx ended
			}
			return fmt.Errorf("round %d: %w", round, err)
		}
	}
	return nil
}

// appendCheckpoint measures the last round played, unless it has been measured.
func (a *activeRun) appendCheckpoint() error {
	if a.playedRounds == a.measuredRounds {
		return nil
	}
	a.publishSnapshotIfDue()
	checkpoint, err := a.stepper.measureRound(a.playedRounds)
	if err != nil {
		err = fmt.Errorf("measuring round %d: %w", a.playedRounds, err)
		var retryError error
		if checkpoint, retryError = a.stepper.copyState(a.playedRounds)(false); retryError != nil {
			return err
		}
	}
	a.run.Checkpoints, a.measuredRounds = append(a.run.Checkpoints, checkpoint), a.playedRounds
	return err
}

// buildRun returns a copy of the record, with the metrics of the run so far.
func (a *activeRun) buildRun() *Run {
	run := a.run
	a.stepper.finalizeRun(&run)
	if seconds := a.playDuration.Seconds(); a.timing && a.playedRounds > 0 {
		run.Seconds, run.MicrosecondsPerRound = new(seconds), new(1e6*seconds/float64(a.playedRounds))
	}
	return &run
}

func (a *activeRun) publishSnapshotIfDue() {
	w := a.monitor
	if w.onSnapshot == nil || a.playedRounds == 0 || time.Until(w.nextSnapshotTime) > 0 {
		return
	}
	var measure measureFunc
	if start := time.Now(); a.playedRounds > a.measuredRounds {
		if start.Before(w.nextCopyTime) {
			return
		}
		measure = a.stepper.copyState(a.playedRounds)
		w.nextCopyTime = start.Add(snapshotCostRatio * time.Since(start))
	}
	w.onSnapshot(snapshot{run: a.buildRun(), measure: measure})
	w.nextSnapshotTime = time.Now().Add(minSnapshotInterval)
}
