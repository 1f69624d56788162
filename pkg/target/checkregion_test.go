package target

import (
	"context"
	"errors"
	"math"
	"testing"

	"github.com/approachsim/approachsim/pkg/game"
)

// poseQueues returns the queues game with both coordinates at most limit, times size for
// the first, and shifted by shift. Its gap is √2·(1/4 − limit) at size 1.
func poseQueues(t *testing.T, limit, size, shift float64) *region {
	t.Helper()
	g, err := game.New([][][]float64{{{shift, shift}, {shift, shift + 1}}, {{shift + size, shift}, {shift, shift}}})
	if err != nil {
		t.Fatal(err)
	}
	p, err := Pose(g, Box{Max: []float64{shift + limit*size, shift + limit}})
	if err != nil {
		t.Fatal(err)
	}
	return p.posed.(setGoal).region
}

// At a shift of 1e14 the gap of 0.066 is within rounding, so a witness that has a
// response widens the tolerance. A witness whose response failed must not.
func TestFailedResponseDoesNotWidenTolerance(t *testing.T) {
	r := poseQueues(t, 0.2, 1, 1e14)
	if d, err := r.checkApproachability(t.Context(), 1e-6); err != nil || d.Verdict != Approachable || d.Tolerance < 0.06 {
		t.Fatalf("actual %+v and error %v, expected a widened tolerance", d, err)
	}
	errResponse := errors.New("the response failed")
	for _, r := range []*region{r, poseQueues(t, 0.2, 1, 0), poseQueues(t, 0.2, 1e6, 0)} {
		for _, share := range []float64{1e-9, useDefaultTolerance} {
			c := r.newCheck(share)
			if share == useDefaultTolerance && r.problem.Game.Origin()[0] != 0 {
				continue // the default tolerance includes the rounding
			}
			c.respond = func(_, _, _ []float64) (float64, error) { return 0, errResponse }
			c.publish = func(d Decision) {
				if d.Verdict == Approachable {
					t.Errorf("tolerance %g: published %+v", share, d)
				}
			}
			if d, err := c.searchGap(t.Context()); !errors.Is(err, errResponse) {
				t.Errorf("tolerance %g: actual %+v and error %v, expected %v", share, d, err, errResponse)
			}
		}
	}
}

// The search blocks after its first witness, as it would inside a large linear program.
func TestCancellationDoesNotWaitForBlockedStep(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	c := poseQueues(t, 0.2, 1, 0).newCheck(useDefaultTolerance)
	d, err := runInterruptibly(ctx, c.decision, func(publish func(Decision)) (Decision, error) {
		c.publish = func(d Decision) {
			if publish(d); d.Witness != nil {
				cancel()
				<-t.Context().Done()
			}
		}
		return c.searchGap(ctx)
	})
	if gap := math.Sqrt2 / 20; err != nil || d.Verdict != NotApproachable || math.Abs(d.GapLower-gap) > 1e-12 || d.GapUpper < gap {
		t.Errorf("actual %+v and error %v, expected bounds around %g", d, err, gap)
	}
}

func TestCancelledContextStartsNoSearch(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	r := poseQueues(t, 0.2, 1, 0)
	r.getUnits = func() []float64 { panic("the search started") }
	if d, err := r.checkApproachability(ctx, useDefaultTolerance); err != nil || d.Verdict != Undecided || d.GapUpper < math.Sqrt2/20 || d.GapUpper > 2*d.Span {
		t.Errorf("actual %+v and error %v, expected undecided with a finite bound", d, err)
	}
}
