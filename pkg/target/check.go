package target

import (
	"context"
	"fmt"
	"sync/atomic"
)

// Verdict says whether a target is approachable.
type Verdict string

// A verdict other than Undecided has a proof.
const (
	Approachable    Verdict = "approachable"
	NotApproachable Verdict = "not-approachable"
	Undecided       Verdict = "undecided"
)

// Decision is a verdict with its evidence.
type Decision struct {
	Verdict Verdict `json:"verdict"`
	// The gap is the least enlargement of the target that is approachable.
	GapLower float64 `json:"gap_lower"`
	GapUpper float64 `json:"gap_upper"`
	// Witness is an opponent mix whose nearest response is at distance GapLower.
	Witness []float64 `json:"witness"`
	// Tolerance is the largest gap that counts as approachable, and Span is ρ.
	Span      float64 `json:"span"`
	Tolerance float64 `json:"tolerance"`
	// Reason explains a verdict that the bounds alone do not.
	Reason string `json:"reason,omitempty"`
}

// defaultRelativeTolerance is the default tolerance as a fraction of each coordinate's unit.
// useDefaultTolerance requests it, in place of a fraction of the span.
const (
	defaultRelativeTolerance = 1e-6
	useDefaultTolerance      = -1
)

// CheckDefault decides whether the target is approachable, to within 1e-6 of each
// coordinate's own range, without the outliers that play avoids. Any witness makes
// the verdict NotApproachable. If ctx ends first, it reports the bounds so far.
func (p *Problem) CheckDefault(ctx context.Context) (Decision, error) {
	return p.posed.checkApproachability(ctx, useDefaultTolerance)
}

// Check decides whether the target is approachable to within tolerance, which is
// a fraction of the span. If ctx ends first, it reports the bounds so far.
func (p *Problem) Check(ctx context.Context, tolerance float64) (Decision, error) {
	if !(tolerance >= 0) {
		return Decision{}, fmt.Errorf("the tolerance is %g, but must be at least 0", tolerance)
	}
	return p.posed.checkApproachability(ctx, tolerance)
}

// runInterruptibly returns the result of search or, as soon as ctx ends, the last
// decision that it published. A solver cannot be interrupted, so search may go on in
// the background until its current step ends.
func runInterruptibly(ctx context.Context, initial Decision, search func(publish func(Decision)) (Decision, error)) (Decision, error) {
	if ctx.Err() != nil {
		return initial, nil
	}
	var (
		latest   atomic.Pointer[Decision]
		decision Decision
		err      error
	)
	latest.Store(&initial)
	done := make(chan any, 1) // the value of a panic, or nil
	go func() {
		defer func() { done <- recover() }()
		decision, err = search(func(d Decision) { latest.Store(&d) })
	}()
	select {
	case <-ctx.Done():
		return *latest.Load(), nil
	case panicValue := <-done:
		if panicValue != nil {
			panic(panicValue)
		}
		return decision, err
	}
}

// CheckFeasibility runs a short search for an opponent mix that makes a constraint
// infeasible, and returns an error if it finds one.
func (p *Problem) CheckFeasibility() error {
	if p.checkFeasibility == nil {
		return nil
	}
	return p.checkFeasibility()
}

// toAbsoluteTolerance is a fraction of the span as a distance, and at least the solvers' accuracy.
func (p *Problem) toAbsoluteTolerance(relativeTolerance float64) float64 {
	if relativeTolerance == useDefaultTolerance {
		relativeTolerance = defaultRelativeTolerance
	}
	return max(relativeTolerance*p.Span, p.rounding.floor)
}

func (p *Problem) newApproachableDecision(tolerance float64, reason string) Decision {
	return Decision{Verdict: Approachable, Span: p.Span, Tolerance: p.toAbsoluteTolerance(tolerance), Reason: reason}
}
