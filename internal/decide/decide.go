// Package decide bounds the gap max_q min_p d(r(p, q), S), which is 0 exactly
// when the convex set S is approachable.
//
// Solvers only propose mixes. Each bound is then recomputed from those mixes, so it is valid,
// up to rounding, whatever the solver's accuracy.
package decide

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/approachsim/approachsim/internal/convex"
	"github.com/approachsim/approachsim/pkg/game"
)

// zeroGapTolerance is the fraction of the span up to which a lower bound counts as 0, unless it
// exceeds Limits.Tolerance.
const zeroGapTolerance = 1e-9

// Gap holds bounds on max_q min_p d(r(p, q), S).
type Gap struct {
	Lower, Upper float64
	// Witness is an opponent's mix that attains Lower, or nil if Lower is 0.
	Witness []float64
	// Member is the index of the union's member that attains Upper.
	Member int
}

// Limits holds the stopping criteria.
type Limits struct {
	// Tolerance is a distance. The search ends when Upper is within it of 0, or
	// of a Lower that exceeds it.
	Tolerance float64
	// MaxSteps caps the work, which is estimated from the problem's size and never timed. A step is
	// about 10 µs; 0 means no cap.
	MaxSteps int
	// StopAtWitness ends the search once Lower exceeds Tolerance, without closing the bounds.
	StopAtWitness bool
	// InitialMix is an opponent's mix to try first, or nil.
	InitialMix []float64
	// Progress, unless it is nil, receives the bounds whenever they have changed.
	Progress func(Gap)
}

// BoundGap bounds the gap of the union of members, which are relative to g.Origin(). Once Lower
// exceeds the tolerance, it spends at most ClosingSteps on closing the bounds. With several
// members, Upper is the least of their upper bounds and Lower bounds the distance to the union,
// so the two need not meet. If ctx is canceled, it returns the current bounds and no error.
func BoundGap(ctx context.Context, g *game.Game, members []convex.Set, limits Limits) (Gap, error) {
	if err := validateArguments(g, members, limits); err != nil {
		return Gap{}, err
	}
	s := newSearchContext(ctx, g, limits)
	var memberSearches []*gapSearch
	for _, set := range members {
		memberSearches = append(memberSearches, newGapSearch(s, set))
	}
	union := memberSearches[0]
	if len(memberSearches) > 1 {
		union = newGapSearch(s, members...)
	}
	if limits.InitialMix != nil {
		union.ascendGap(limits.InitialMix)
	}
	gap := searchUnion(s, union, memberSearches, limits)
	if s.err != nil {
		return Gap{}, fmt.Errorf("cannot bound the gap: %w", s.err)
	}
	return gap, nil
}

// collectBounds combines the union's lower bound with the members' upper bounds.
func collectBounds(s *searchContext, union *gapSearch, memberSearches []*gapSearch) Gap {
	gap := Gap{Upper: math.Inf(1)}
	for h, memberSearch := range memberSearches {
		if memberSearch.upper < gap.Upper {
			gap.Upper, gap.Member = memberSearch.upper, h
		}
	}
	if union.lower > min(zeroGapTolerance*s.span, s.tolerance) {
		gap.Lower, gap.Upper, gap.Witness = union.lower, max(gap.Upper, union.lower), union.witness
	} else if gap.Upper <= roundingTolerance*s.span {
		gap.Upper = 0
	}
	return gap
}

// searchUnion divides the work among the union and its members, until a member is approachable
// or no bound can improve.
func searchUnion(s *searchContext, union *gapSearch, memberSearches []*gapSearch, limits Limits) Gap {
	for reported := (Gap{Lower: -1}); ; {
		gap := collectBounds(s, union, memberSearches)
		if limits.Progress != nil && s.err == nil && (gap.Lower != reported.Lower || gap.Upper != reported.Upper) {
			limits.Progress(gap)
			reported = gap
		}
		if gap.Upper <= s.tolerance || s.isStopped() || limits.StopAtWitness && gap.Lower > s.tolerance {
			return gap
		}
		var next *gapSearch
		if !union.isFinished() {
			next = union
		}
		for _, memberSearch := range memberSearches {
			// A member whose lower bound exceeds gap.Upper cannot decrease it.
			if !memberSearch.isFinished() && memberSearch.lower < gap.Upper && (next == nil || memberSearch.workSpent < next.workSpent) {
				next = memberSearch
			}
		}
		if next == nil {
			return gap
		}
		previousLower := next.lower
		next.runNextStep()
		if next != union && next.lower > previousLower {
			union.ascendGap(next.witness)
		}
	}
}

func validateArguments(g *game.Game, members []convex.Set, limits Limits) error {
	for i, set := range members {
		if set.Dim() != g.Dim {
			return fmt.Errorf("members[%d] has %d coordinates; expected the game's %d", i, set.Dim(), g.Dim)
		}
	}
	switch {
	case len(members) == 0:
		return errors.New("members is empty; expected at least one set")
	case !(limits.Tolerance >= 0):
		return fmt.Errorf("the tolerance is %v; expected a number that is not negative", limits.Tolerance)
	}
	return nil
}
