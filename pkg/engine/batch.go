package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// Batch is many matches, to be played concurrently.
type Batch struct {
	Count int
	// Match returns the i-th match, from 0. Several goroutines call it at once.
	Match func(i int) Match
	// Jobs is the maximum number of concurrent matches. With 1 they are played in order.
	Jobs int
	// Progress, if set, receives the number of rounds played so far, ten times a second, on
	// the goroutine that called PlayAll.
	Progress func(rounds int64)
	// StopTimeout, if positive, limits the wait for matches once the context has ended.
	// After it, their last snapshots are measured for at most StopTimeout more, and replace
	// the matches that are still in a slow step. Such a match continues in the background
	// until that step ends, and may call its Trace once more.
	StopTimeout time.Duration
}

// MatchError is the failure of one match of a batch.
type MatchError struct {
	Index int
	Cause error
}

// Error is the cause's message.
func (e *MatchError) Error() string { return e.Cause.Error() }

// Unwrap returns the cause.
func (e *MatchError) Unwrap() error { return e.Cause }

// PlayAll plays a batch, and returns each match's run at its index, whatever Jobs
// is. A match that fails stops the others, and gives a *MatchError; if ctx ends
// first, the error is the context's. In both cases PlayAll returns the runs as far
// as they got, with nil for those that have no checkpoint.
func PlayAll(ctx context.Context, b Batch) ([]*Run, error) {
	batchContext, stop := context.WithCancel(ctx)
	defer stop()
	results := batchResults{runs: make([]*Run, b.Count), snapshots: map[int]snapshot{}}
	monitors := make([]progressMonitor, max(1, min(b.Jobs, b.Count)))
	pollAll := func() (played int64) {
		for i := range monitors {
			monitors[i].requestPoll()
			played += monitors[i].roundCount.Load()
		}
		return played
	}
	defer context.AfterFunc(batchContext, func() { pollAll() })()

	var next, finishedCount atomic.Int64
	var failure atomic.Pointer[MatchError]
	var workers sync.WaitGroup
	caches := &seriesCaches{capacity: len(monitors)}
	for job := range monitors {
		monitors[job].caches = caches
		workers.Go(func() {
			var i int
			if b.StopTimeout > 0 {
				monitors[job].onSnapshot = func(s snapshot) { results.storeSnapshot(i, s) }
			}
			for i = int(next.Add(1) - 1); i < b.Count && batchContext.Err() == nil; i = int(next.Add(1) - 1) {
				run, err := monitors[job].playSafely(batchContext, b.Match(i))
				if _, isPanic := errors.AsType[panicError](err); !isPanic {
					results.storeFinalRun(i, run)
				}
				if err == nil {
					finishedCount.Add(1)
				} else if batchContext.Err() == nil {
					failure.CompareAndSwap(nil, &MatchError{i, err})
					stop()
				}
			}
		})
	}
	b.waitForWorkers(ctx, &workers, &results, pollAll)
	// Counted first, since a match can finish after the runs have been cloned.
	isComplete := int(finishedCount.Load()) == b.Count
	runs := results.cloneRuns()
	if failed := failure.Load(); failed != nil {
		return runs, failed
	}
	if !isComplete {
		return runs, ctx.Err()
	}
	return runs, nil
}

// waitForWorkers polls the workers ten times a second, until they are done or twice
// StopTimeout has passed since ctx ended. It measures the snapshots in the second half.
func (b Batch) waitForWorkers(ctx context.Context, workers *sync.WaitGroup, results *batchResults, countRounds func() int64) {
	done, canceled := make(chan struct{}), ctx.Done()
	go func() {
		workers.Wait()
		close(done)
	}()
	var firstTimeout, secondTimeout <-chan time.Time
	ticker := time.NewTicker(100 * time.Millisecond)
	defer ticker.Stop()
	for {
		select {
		case <-done:
			return
		case <-canceled:
			if canceled = nil; b.StopTimeout > 0 {
				firstTimeout, secondTimeout = time.After(b.StopTimeout), time.After(2*b.StopTimeout)
			}
		case <-firstTimeout:
			results.measureSnapshots()
		case <-secondTimeout:
			return
		case <-ticker.C:
			if rounds := countRounds(); b.Progress != nil {
				b.Progress(rounds)
			}
		}
	}
}

// batchResults holds, by index, the longest run that each match has given so far,
// and the last snapshot of those that have not returned.
type batchResults struct {
	mutex     sync.Mutex
	runs      []*Run
	snapshots map[int]snapshot
}

func (r *batchResults) storeSnapshot(index int, s snapshot) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.snapshots[index] = s
	r.keepLongerRun(index, s.run)
}

func (r *batchResults) storeFinalRun(index int, run *Run) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	delete(r.snapshots, index)
	r.runs[index] = nil
	r.keepLongerRun(index, run)
}

func (r *batchResults) keepLongerRun(index int, run *Run) {
	if round := getLastRound(run); round > 0 && round >= getLastRound(r.runs[index]) {
		r.runs[index] = run
	}
}

func getLastRound(run *Run) int {
	if run == nil || len(run.Checkpoints) == 0 {
		return 0
	}
	return run.Checkpoints[len(run.Checkpoints)-1].Round
}

// measureSnapshots starts to measure each snapshot in the background.
func (r *batchResults) measureSnapshots() {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	for index, s := range r.snapshots {
		go s.measureLastRound(func(run *Run) {
			r.mutex.Lock()
			defer r.mutex.Unlock()
			// A later snapshot has at least these rounds, but may not have measured them.
			if latest, isRunning := r.snapshots[index]; isRunning && getLastRound(latest.run) < getLastRound(run) {
				r.keepLongerRun(index, run)
			}
		})
	}
}

func (r *batchResults) cloneRuns() []*Run {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return slices.Clone(r.runs)
}

type panicError struct{ error }

// playSafely turns a panic into an error, since no caller could recover it from
// a worker's goroutine.
func (w *progressMonitor) playSafely(ctx context.Context, m Match) (run *Run, err error) {
	defer func() {
		if panicValue := recover(); panicValue != nil {
			run, err = nil, panicError{fmt.Errorf("internal error, please report it with the scenario: %v", panicValue)}
		}
	}()
	return w.playMatch(ctx, m)
}
