package target

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/approachsim/approachsim/internal/convex"
	"github.com/approachsim/approachsim/internal/decide"
	"github.com/approachsim/approachsim/internal/kernel"
	"github.com/approachsim/approachsim/pkg/game"
)

const (
	// maxUniformUnitRatio is the largest ratio of units at which one search in the user's units suffices.
	maxUniformUnitRatio = 16
	// Beyond maxPolytopeRatio, oblique faces meet at angles too small for a distance to be a proof.
	maxPolytopeRatio = 1e6
	// clipGrowth multiplies the clip factor when a clipped game's result does not hold for the game.
	clipGrowth = 16
	// reportedAccuracy of a gap is the accuracy to which a report prints it.
	reportedAccuracy = 1e-4
	// maxIllScaledSteps caps the work on bounds when the units differ widely, where more seldom helps.
	maxIllScaledSteps = 500
)

// regionCheck bounds the gap of a region, and publishes each improvement.
type regionCheck struct {
	*region
	relativeTolerance float64 // of the span, or useDefaultTolerance
	maxSteps          int     // see decide.Limits
	publish           func(Decision)

	matrix           *game.Game
	opponentVertices [][]float64 // set if matrix is a game of the boxes' vertices
	respond          func(mix, point, q []float64) (float64, error)
	decision         Decision
	err              error // the first failed response
}

func (r *region) checkApproachability(ctx context.Context, tolerance float64) (Decision, error) {
	c := r.newCheck(tolerance)
	return runInterruptibly(ctx, c.decision, func(publish func(Decision)) (Decision, error) {
		c.publish = publish
		return c.searchGap(ctx)
	})
}

// newCheck starts from the upper bound that any one reward gives.
func (r *region) newCheck(relativeTolerance float64) *regionCheck {
	p, g := r.problem, r.problem.Game
	c := &regionCheck{region: r, relativeTolerance: relativeTolerance, publish: func(Decision) {}, decision: p.newApproachableDecision(relativeTolerance, "")}
	reward, nearest := make([]float64, g.Dim), make([]float64, g.Dim)
	kernel.DotRows(reward, g.GetRows(make([]float64, g.Dim*g.Agent.Size), game.Mixed(g.Opponent.NewUniformMix())), g.Agent.NewUniformMix())
	c.decision.Verdict, c.decision.GapUpper = Undecided, math.Inf(1)
	for _, member := range r.cloneMembers() {
		c.decision.GapUpper = min(c.decision.GapUpper, member.Project(nearest, reward)+p.Span)
	}
	return c
}

func (c *regionCheck) searchGap(ctx context.Context) (Decision, error) {
	if c.respond == nil {
		c.respond = newRegionResponder(c.problem.Game, c.cloneMembers(), c.getUnits()).Respond
	}
	var err error
	switch c.matrix, c.opponentVertices = toMatrixGame(c.problem.Game); {
	case c.matrix == nil:
		err = c.ascendGap(ctx)
	case c.relativeTolerance == useDefaultTolerance:
		err = c.searchByCoordinate(ctx)
	default:
		err = c.searchUnscaled(ctx)
	}
	if c.err != nil {
		err = c.err
	}
	if err != nil {
		return Decision{}, err
	}
	if c.decision.Verdict == Undecided && ctx.Err() == nil {
		if c.matrix == nil {
			c.decision.Reason = fmt.Sprintf("a proof is searched only for boxes of up to %d corners, or for a half-space", maxProofVertices)
		} else if len(c.members) > 1 {
			c.decision.Reason = "no member was shown to be approachable, and no mix was found without a response; for a set that is not convex, that settles nothing"
		}
	}
	return c.decision, nil
}

// recordUpperBound adds an upper bound in the user's units. withinTolerance says that
// it proves the target approachable.
func (c *regionCheck) recordUpperBound(upper float64, withinTolerance bool) {
	d := &c.decision
	d.GapUpper = max(min(d.GapUpper, upper), d.GapLower)
	if withinTolerance && (d.GapLower == 0 || c.relativeTolerance != useDefaultTolerance) {
		d.Verdict, d.Witness = Approachable, nil
	}
	c.publish(*d)
}

// recordWitness keeps q if it has no response in the game itself, and has a larger gap
// than the witness so far. Its gap is capped at limit.
func (c *regionCheck) recordWitness(q []float64, limit float64) (refuted bool) {
	g, d := c.problem.Game, &c.decision
	if c.opponentVertices != nil {
		weights := q
		q = make([]float64, g.Opponent.Size)
		kernel.CombineRows(q, weights, slices.Concat(c.opponentVertices...))
		g.Opponent.ClampPoint(q)
	}
	gap, err := c.respond(make([]float64, g.Agent.Size), make([]float64, g.Dim), q)
	if err != nil {
		c.err = err
		return false
	}
	if gap = min(gap, limit); gap > d.GapLower {
		d.Verdict, d.Witness, d.GapLower, d.GapUpper = NotApproachable, slices.Clone(q), gap, max(d.GapUpper, gap)
	}
	return gap > 0
}

// searchUnscaled searches the game itself, to the decision's tolerance.
func (c *regionCheck) searchUnscaled(ctx context.Context) error {
	tolerance, testedLower := c.decision.Tolerance, 0.0
	_, err := decide.BoundGap(ctx, c.matrix, c.cloneMembers(), decide.Limits{Tolerance: tolerance, MaxSteps: c.maxSteps, Progress: func(gap decide.Gap) {
		if gap.Lower > testedLower {
			testedLower, c.decision.Tolerance = gap.Lower, tolerance
			// A witness that has a response comes from the rounding of large numbers.
			if !c.recordWitness(gap.Witness, gap.Lower) && c.err == nil && gap.Lower <= c.problem.rounding.floor+kernel.Norm(c.problem.rounding.coordinateErrors) {
				c.decision.Tolerance += gap.Lower
			}
		}
		c.recordUpperBound(gap.Upper, c.err == nil && gap.Upper <= c.decision.Tolerance)
	}})
	return err
}

// searchByCoordinate reaches the verdict with each coordinate divided by its unit and
// the outliers clipped. It clips less for as long as the result fails in the game itself.
func (c *regionCheck) searchByCoordinate(ctx context.Context) error {
	clipper, d := newClipper(c.matrix, c.members), &c.decision
	for factor := float64(initialClipFactor); ctx.Err() == nil; factor *= clipGrowth {
		clipped := clipper.clipOutliers(factor)
		minUnit, maxUnit := slices.Min(clipped.units), slices.Max(clipped.units)
		if factor == initialClipFactor && clipped.cells == nil && max(maxUnit, d.Span/math.Sqrt(float64(c.matrix.Dim))) <= maxUniformUnitRatio*minUnit {
			d.Tolerance = c.problem.toAbsoluteTolerance(useDefaultTolerance)
			return c.searchUnscaled(ctx)
		}
		// Larger outliers enlarge the units, so the relative tolerance falls to match while the solvers allow.
		relativeTolerance := min(defaultRelativeTolerance, max(defaultRelativeTolerance*clipGrowth/factor, solverTolerance))
		d.Tolerance = relativeTolerance * maxUnit
		gap, err := c.searchScaled(ctx, clipped, clipped.units, decide.Limits{Tolerance: relativeTolerance, MaxSteps: c.maxSteps, StopAtWitness: true})
		if err == nil && d.Verdict == NotApproachable {
			c.tightenBounds(ctx, clipped, gap.Witness)
		}
		if isDecided := gap.Lower > 0 || gap.Upper <= relativeTolerance; err != nil || d.Verdict != Undecided || clipped.cells == nil || !isDecided {
			return err
		}
	}
	return nil
}

// tightenBounds tightens the bounds in the user's units, from a clipped game's witness.
// The verdict is proved already, so a failure only leaves them apart.
func (c *regionCheck) tightenBounds(ctx context.Context, clipped clippedGame, witness []float64) {
	d, maxUnit := &c.decision, slices.Max(clipped.units)
	d.Tolerance = defaultRelativeTolerance * slices.Min(clipped.units)
	limits := decide.Limits{
		Tolerance: min(defaultRelativeTolerance, max(reportedAccuracy*d.GapLower/maxUnit, minResolvedGap)),
		MaxSteps:  cmp.Or(c.maxSteps, decide.MaxTighteningSteps), InitialMix: witness,
	}
	if ratio := computeUnitRatio(clipped.units); ratio > maxPolytopeRatio && slices.ContainsFunc(c.members, convex.IsPolytope) {
		return
	} else if ratio > maxUnscaledRatio {
		limits.MaxSteps = maxIllScaledSteps
	}
	_, _ = c.searchScaled(ctx, clipped, slices.Repeat([]float64{maxUnit}, c.matrix.Dim), limits)
	c.err = nil
}

// searchScaled searches a clipped game whose coordinates are divided by units.
func (c *regionCheck) searchScaled(ctx context.Context, clipped clippedGame, units []float64, limits decide.Limits) (decide.Gap, error) {
	scaled, members, err := c.scaleGame(clipped, invertUnits(units))
	if err != nil {
		return decide.Gap{}, err
	}
	testedLower, maxUnit := 0.0, slices.Max(units)
	limits.Progress = func(gap decide.Gap) {
		if gap.Lower > testedLower {
			testedLower = gap.Lower
			for _, q := range listWitnessCandidates(gap.Witness, clipped) {
				c.recordWitness(q, math.Inf(1))
			}
		}
		upper := gap.Upper * maxUnit
		// A search in the user's units can resolve less than the witness proves.
		unresolved := upper < c.decision.GapLower*(1-defaultRelativeTolerance)
		if unresolved {
			upper = c.decision.GapLower + minResolvedGap*maxUnit
		}
		if clipped.cells != nil && clipped.invalidMembers[gap.Member] {
			upper = math.Inf(1)
		}
		c.recordUpperBound(upper, c.err == nil && upper <= limits.Tolerance*maxUnit)
	}
	return decide.BoundGap(ctx, scaled, members, limits)
}

func (c *regionCheck) scaleGame(clipped clippedGame, scale []float64) (*game.Game, []convex.Set, error) {
	g, cells := c.matrix, slices.Clone(clipped.cells)
	if cells == nil {
		cells = g.ListRewards()
	}
	for i := range cells {
		// Smaller values could leave a range under game.MinRange.
		if cells[i] *= scale[i%g.Dim]; math.Abs(cells[i]) < 1e20*game.MinRange {
			cells[i] = 0
		}
	}
	scaled, err := game.NewFromCells(g.Agent.Size, g.Opponent.Size, g.Dim, cells)
	if err != nil {
		return nil, nil, err
	}
	var members []convex.Set
	for _, member := range c.members {
		members = append(members, member.Transform(make([]float64, g.Dim), scale).Transform(scaled.Origin(), nil))
	}
	return scaled, members, nil
}

// listWitnessCandidates returns a clipped game's witness, and mixes near it that allow
// for the outliers: no weight on a shortened column, and some on every other, so that
// an action with a penalty in one column is no response.
func listWitnessCandidates(witness []float64, clipped clippedGame) [][]float64 {
	candidates := [][]float64{witness}
	if clipped.cells == nil || !slices.Contains(clipped.shortenedColumns, false) {
		return candidates
	}
	for _, minWeight := range []float64{1e-6, 1e-4, 1e-2} {
		q := make([]float64, len(witness))
		for b, weight := range witness {
			if !clipped.shortenedColumns[b] {
				q[b] = max(weight, minWeight)
			}
		}
		kernel.Scale(q, 1/kernel.Sum(q), q)
		candidates = append(candidates, q)
	}
	return candidates
}
