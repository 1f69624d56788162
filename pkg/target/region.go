package target

import (
	"context"
	"math"
	"slices"
	"sync"

	"github.com/approachsim/approachsim/internal/convex"
	"github.com/approachsim/approachsim/internal/kernel"
	"github.com/approachsim/approachsim/pkg/game"
)

// region is a convex set or a union of them, from the game's origin, as a goal.
// It is read-only, and shared between runs.
type region struct {
	problem *Problem
	members []convex.Set
	// getUnits returns each coordinate's unit, which outliers do not affect.
	getUnits func() []float64
	// getPrePlayDecision returns the result of a default check of maxPrePlaySteps; Undecided if it fails.
	getPrePlayDecision func() Decision
}

func newRegion(p *Problem, members ...convex.Set) *region {
	r := &region{problem: p, members: members, getUnits: sync.OnceValue(func() []float64 {
		if matrix := toTermGame(p.Game); matrix != nil {
			return newClipper(matrix, members).clipOutliers(initialClipFactor).units
		}
		return computeGameUnits(p.Game, members, findNearestTargetPoint(members))
	})}
	r.getPrePlayDecision = sync.OnceValue(func() Decision {
		c := r.newCheck(useDefaultTolerance)
		c.maxSteps = maxPrePlaySteps
		if d, err := c.searchGap(context.Background()); err == nil {
			return d
		}
		return Decision{Verdict: Undecided} // play reports any failure that occurs
	})
	return r
}

// maxPrePlaySteps caps a search before play, at about 20 ms.
const maxPrePlaySteps = 2000

// containsOutliers reports whether g has payoffs far beyond these units.
func containsOutliers(g *game.Game, units []float64) bool {
	for k, unit := range units {
		if g.GetRange(k) > outlierRatio*unit {
			return true
		}
	}
	return false
}

// FindPrePlayWitness returns an opponent's move with no response and its gap, or nil
// and 0. It searches briefly, and only where differing units or outliers would dominate a
// strategy's direction, so that play might never test such a move.
func (p *Problem) FindPrePlayWitness() (witness []float64, gap float64) {
	goal, ok := p.posed.(regionGoal)
	if !ok {
		return nil, 0
	}
	r := goal.getRegion()
	if units := r.getUnits(); computeUnitRatio(units) <= outlierRatio && !containsOutliers(p.Game, units) {
		return nil, 0
	}
	d := r.getPrePlayDecision()
	return slices.Clone(d.Witness), d.GapLower
}

// regionGoal is a goal that embeds a region.
type regionGoal interface{ getRegion() *region }

func (r *region) getRegion() *region { return r }

func (r *region) cloneMembers() []convex.Set {
	clones := make([]convex.Set, len(r.members))
	for i, member := range r.members {
		clones[i] = member.Clone()
	}
	return clones
}

// computeRoundingTolerance is Problem.ComputeRoundingTolerance in each coordinate's own unit.
func (r *region) computeRoundingTolerance(from, to []float64) float64 {
	weighted, origin := 0.0, r.problem.Game.Origin()
	for k, unit := range r.getUnits() {
		roundingError := solverTolerance*unit + relativeRounding*(max(math.Abs(from[k]), math.Abs(to[k]))+math.Abs(origin[k])/2)
		weighted += roundingError * math.Abs(to[k]-from[k])
	}
	if weighted == 0 {
		return solverTolerance * slices.Min(r.getUnits())
	}
	return weighted / kernel.Distance(from, to)
}

const (
	// maxUnscaledRatio is the largest ratio of units at which a Euclidean response
	// is accurate to solverTolerance in every coordinate.
	maxUnscaledRatio = 1e4
	// minResolvedGap of the largest unit is the least Euclidean gap that has several correct digits.
	minResolvedGap = 1e-11
	// weightError is the absolute error of a weight that a response's solver returns.
	weightError = 1e-13
)

// regionResponder is Oracle.Respond for a region. It serves one goroutine.
type regionResponder struct {
	game  *game.Game
	units []float64
	// Only a gap between these two needs isRoundingError.
	minRounding, maxRounding float64
	// euclidean has a responder for each member. If the units differ widely, scaled has
	// one for each member divided by them, which decides whether a response exists.
	euclidean, scaled []responder

	rows, scaledRows, columns   []float64
	mix, trialMix               []float64
	point, trialPoint, residual []float64
}

func newRegionResponder(g *game.Game, members []convex.Set, units []float64) *regionResponder {
	m, d := g.Agent.Size, g.Dim
	r := &regionResponder{
		game: g, units: units, rows: make([]float64, d*m), columns: make([]float64, d*g.Opponent.Size),
		mix: make([]float64, m), trialMix: make([]float64, m),
		point: make([]float64, d), trialPoint: make([]float64, d), residual: make([]float64, d),
	}
	r.minRounding = solverTolerance * slices.Min(units)
	for k, unit := range units {
		r.maxRounding += solverTolerance*(unit+getMagnitude(g, k)) + relativeRounding*math.Abs(g.Origin()[k])
	}
	newMemberResponder := func(member convex.Set, units []float64) responder {
		respond := newResponder(&g.Agent, member)
		if containsOutliers(g, units) && !g.Agent.IsBox() {
			return preferOrdinaryActions(respond, m, units)
		}
		return respond
	}
	for _, member := range members {
		r.euclidean = append(r.euclidean, newMemberResponder(member, units))
	}
	if computeUnitRatio(units) > maxUnscaledRatio {
		r.scaledRows = make([]float64, d*m)
		for _, member := range members {
			r.scaled = append(r.scaled, newMemberResponder(member.Transform(make([]float64, d), invertUnits(units)), slices.Repeat([]float64{1}, d)))
		}
	}
	return r
}

func (r *regionResponder) Respond(mix, point, q []float64) (float64, error) {
	rows := r.game.GetRows(r.rows, game.Mixed(q))
	minGap, err := r.findMemberResponse(0, mix, point, rows, q)
	for h := 1; h < len(r.euclidean) && minGap > 0 && err == nil; h++ {
		var gap float64
		if gap, err = r.findMemberResponse(h, r.mix, r.point, rows, q); gap < minGap {
			minGap = gap
			copy(mix, r.mix)
			copy(point, r.point)
		}
	}
	return minGap, err
}

func (r *regionResponder) findMemberResponse(h int, mix, point, rows, q []float64) (float64, error) {
	if r.scaled == nil {
		gap, err := r.euclidean[h](mix, point, rows)
		if gap <= r.minRounding {
			return 0, err
		}
		if gap <= r.maxRounding {
			kernel.DotRows(r.residual, rows, mix)
			if kernel.Axpy(r.residual, -1, point); r.isRoundingError(r.residual, kernel.Dot(r.residual, r.residual), mix, q) {
				gap = 0
			}
		}
		return gap, err
	}
	m := len(mix)
	for k, unit := range r.units {
		kernel.Scale(r.scaledRows[k*m:][:m], 1/unit, rows[k*m:][:m])
	}
	_, err := r.scaled[h](mix, point, r.scaledRows)
	kernel.DotRows(r.residual, r.scaledRows, mix)
	upper, excess, normal := 0.0, 0.0, r.residual
	for k, unit := range r.units {
		difference := r.residual[k] - point[k]
		if math.Abs(difference) <= relativeRounding*max(1, math.Abs(point[k])) {
			difference = 0 // a small unit would magnify it into the whole normal
		}
		upper, excess, normal[k] = math.Hypot(upper, difference*unit), excess+difference*difference, difference/unit
		point[k] *= unit
	}
	if err != nil || r.isRoundingError(normal, excess, mix, q) {
		return 0, err
	}
	// The normal separates the rewards from the set, which bounds the distance from below.
	lower := min(excess/kernel.Norm(normal), upper)
	gap, err := r.euclidean[h](r.trialMix, r.trialPoint, rows)
	if err != nil || gap < lower || gap > upper || gap <= minResolvedGap*slices.Max(r.units) {
		return lower, nil
	}
	copy(mix, r.trialMix)
	copy(point, r.trialPoint)
	return gap, nil
}

// isRoundingError reports whether rounding explains that the reward of mix against q
// exceeds the target by excess along normal.
func (r *regionResponder) isRoundingError(normal []float64, excess float64, mix, q []float64) bool {
	absoluteTolerance, g := 0.0, r.game
	for k, unit := range r.units {
		absoluteTolerance += math.Abs(normal[k]) * (solverTolerance*unit + relativeRounding*math.Abs(g.Origin()[k])/2)
	}
	// Outliers count only as far as this response and q play them.
	for a, weight := range mix {
		if excess <= absoluteTolerance {
			break
		}
		if weight == 0 {
			continue
		}
		columns, magnitude := g.GetColumns(r.columns, g.Agent.Pure(a)), 0.0
		for k, w := range normal {
			for b, x := range columns[k*len(q):][:len(q)] {
				magnitude += math.Abs(w * x * q[b])
			}
		}
		absoluteTolerance += (relativeRounding*math.Abs(weight) + min(math.Abs(weight), weightError)) * magnitude
	}
	return excess <= absoluteTolerance
}
