package target

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/approachsim/approachsim/internal/convex"
	"github.com/approachsim/approachsim/internal/lifting"
	"github.com/approachsim/approachsim/pkg/game"
)

// newFeasibilityRegion is the problem of approaching the set in the game of the costs
// alone. It is approachable exactly when every mix has a feasible response.
func (c *constraint) newFeasibilityRegion(set convex.Set, scale []float64) *region {
	costs := c.problem.Game.SliceCoordinates(1, scale)
	p := &Problem{Game: costs}
	p.Span, _ = lifting.NewIdentity(costs).ComputeSpan()
	p.rounding = newGameTolerance(costs, p.Span)
	return newRegion(p, set)
}

// newUnscaledFeasibility is feasibility in the units of the costs.
func (c *constraint) newUnscaledFeasibility() *region {
	return c.newFeasibilityRegion(c.set, slices.Repeat([]float64{1}, len(c.scale)))
}

func (c *constraint) checkApproachability(ctx context.Context, tolerance float64) (d Decision, err error) {
	if tolerance == useDefaultTolerance {
		d, err = c.newUnscaledFeasibility().checkApproachability(ctx, tolerance)
	} else {
		d, err = c.checkScaled(ctx, tolerance)
	}
	switch d.Verdict {
	case Approachable:
		d.Reason = "the constraint can be met against every mix, and the best mix that meets it is a response"
		if d.GapUpper > 0 {
			d.Reason = "the constraint can be met that closely against every mix"
		}
	case Undecided:
		d.Reason = "it is not settled whether the constraint can be met against every mix"
	case NotApproachable:
		d.Reason = "no mix meets the constraint against the witness; the gap is in the units of the costs"
	}
	return d, err
}

// checkScaled applies an explicit tolerance to the costs divided by their ranges, and
// converts the result to the units of the costs.
func (c *constraint) checkScaled(ctx context.Context, tolerance float64) (Decision, error) {
	d, err := c.newFeasibilityRegion(c.scaled, c.scale).checkApproachability(ctx, tolerance)
	if err != nil {
		return d, err
	}
	unscaled, minScale := c.newUnscaledFeasibility(), slices.Min(c.scale)
	d.GapLower, d.GapUpper = d.GapLower/slices.Max(c.scale), d.GapUpper/minScale
	d.Span, d.Tolerance = unscaled.problem.Span, d.Tolerance/minScale
	if d.Verdict != NotApproachable {
		return d, nil
	}
	refined, err := unscaled.checkApproachability(ctx, useDefaultTolerance)
	if refined.GapLower >= d.GapLower {
		d.GapLower, d.GapUpper, d.Witness = refined.GapLower, refined.GapUpper, refined.Witness
	}
	return d, err
}

func (c *constraint) searchInfeasibility() error {
	d := c.newUnscaledFeasibility().getPrePlayDecision()
	if d.Verdict != NotApproachable {
		return nil // play reports any witness that it finds
	}
	return fmt.Errorf("the constraint is infeasible: against the opponent's %s, the nearest costs miss it by %.6g",
		describeMove(&c.problem.Game.Opponent, d.Witness), d.GapLower)
}

func describeMove(space *game.Space, move []float64) string {
	if space.IsBox() {
		return fmt.Sprintf("point %.6g", move)
	}
	var weights []string
	for b, w := range move {
		if w > 0 {
			weights = append(weights, fmt.Sprintf("%.6g on action %s", w, space.GetActionName(b)))
		}
	}
	return "mix of " + strings.Join(weights, ", ")
}
