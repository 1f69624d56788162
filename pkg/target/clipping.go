package target

import (
	"iter"
	"math"
	"slices"

	"github.com/approachsim/approachsim/internal/convex"
	"github.com/approachsim/approachsim/internal/kernel"
	"github.com/approachsim/approachsim/pkg/game"
)

const (
	// outlierRatio is the ratio between consecutive payoff sizes that separates outliers.
	outlierRatio = 100
	// initialClipFactor is the multiple of the ordinary payoffs to which outliers are first clipped.
	initialClipFactor = 2
)

// clipper shrinks a matrix game's outliers, such as a penalty of 1e15, to the size of
// its other payoffs, in two ways that never help the agent:
//
//   - An outlier along a direction in which the target is unbounded is shortened.
//   - An action with any other outlier is replaced by its mix with baseAction.
//
// So an upper bound on the clipped game's gap holds for the game. A witness may not.
type clipper struct {
	game      *game.Game
	columns   [][]float64 // of each action, as game.GetColumns gives them
	members   []convex.Set
	normals   [][][]float64 // of each member
	isBounded []bool        // of each member

	nearestTargetPoint []float64 // the target's point nearest to the origin
	// A payoff of coordinate k is an outlier if it is more than limits[k] from reference[k].
	reference, limits []float64
	maxRatio          float64 // the largest deviation, in limits
	baseAction        int
}

// clippedGame is a game whose outliers are at most some multiple of their limits.
type clippedGame struct {
	cells []float64 // as game.ListRewards gives them; nil if nothing was clipped
	units []float64
	// shortenedColumns marks the opponent's actions that have a shortened outlier, and
	// invalidMembers the members that are bounded along one, whose upper bounds are invalid.
	shortenedColumns, invalidMembers []bool
}

func newClipper(g *game.Game, members []convex.Set) *clipper {
	c := &clipper{game: g, members: members, nearestTargetPoint: findNearestTargetPoint(members), reference: make([]float64, g.Dim), limits: make([]float64, g.Dim)}
	scratch := make([]float64, g.Dim*g.Opponent.Size)
	for a := range g.Agent.Size {
		c.columns = append(c.columns, g.GetColumns(scratch, g.Agent.Pure(a)))
	}
	for k, anchor := range c.nearestTargetPoint {
		nearest, minDeviation := math.Inf(1), math.Inf(1)
		for x := range c.iterateCoordinate(k) {
			if distance := math.Abs(x - anchor); distance < nearest {
				nearest, c.reference[k] = distance, x
			}
		}
		for x := range c.iterateCoordinate(k) {
			if deviation := math.Abs(x - c.reference[k]); 0 < deviation && deviation < minDeviation {
				minDeviation = deviation
			}
		}
		if nearest > 0 {
			minDeviation = min(minDeviation, nearest)
		}
		c.extendLimit(k, min(minDeviation, game.MaxPayoff))
	}
	if c.updateMaxRatio(); c.maxRatio > 1 {
		c.chooseBaseAction()
		c.updateMaxRatio()
	}
	return c
}

func findNearestTargetPoint(members []convex.Set) (anchor []float64) {
	minDistance := math.Inf(1)
	for _, member := range members {
		point := make([]float64, member.Dim())
		if distance := member.Clone().Project(point, point); anchor == nil || distance < minDistance {
			anchor, minDistance = point, distance
		}
	}
	return anchor
}

// iterateCoordinate yields coordinate k of every payoff.
func (c *clipper) iterateCoordinate(k int) iter.Seq[float64] {
	return func(yield func(float64) bool) {
		for _, values := range c.columns {
			n := c.game.Opponent.Size
			for _, x := range values[k*n:][:n] {
				if !yield(x) {
					return
				}
			}
		}
	}
}

// extendLimit raises limits[k] from start through the deviations that follow within outlierRatio.
func (c *clipper) extendLimit(k int, start float64) {
	for limit := start; limit > c.limits[k]; {
		c.limits[k] = limit
		for x := range c.iterateCoordinate(k) {
			if deviation := math.Abs(x - c.reference[k]); deviation > limit && deviation <= outlierRatio*c.limits[k] {
				limit = deviation
			}
		}
	}
}

func (c *clipper) updateMaxRatio() {
	c.maxRatio = 0
	for k, reference := range c.reference {
		low, high := c.game.GetLimits(k)
		c.maxRatio = max(c.maxRatio, max(high-reference, reference-low)/c.limits[k])
	}
}

// chooseBaseAction takes the action with the smallest outliers, and makes those ordinary.
func (c *clipper) chooseBaseAction() {
	for _, member := range c.members {
		normals, _, isPolyhedral := member.GetFaces()
		c.normals, c.isBounded = append(c.normals, normals), append(c.isBounded, !isPolyhedral)
	}
	clipped := c.shortenOutliers(c.game.ListRewards(), 1)
	rows := slices.Collect(slices.Chunk(clipped.cells, c.game.Opponent.Size*c.game.Dim))
	minRatio := math.Inf(1)
	for a, row := range rows {
		if ratio := c.computeDeviationRatio(row); ratio < minRatio {
			c.baseAction, minRatio = a, ratio
		}
	}
	for i, x := range rows[c.baseAction] {
		k := i % c.game.Dim
		c.extendLimit(k, math.Abs(x-c.reference[k]))
	}
}

// computeDeviationRatio returns the largest deviation of consecutive cells, in limits.
func (c *clipper) computeDeviationRatio(cells []float64) (ratio float64) {
	for cell := range slices.Chunk(cells, c.game.Dim) {
		for k, x := range cell {
			ratio = max(ratio, math.Abs(x-c.reference[k])/c.limits[k])
		}
	}
	return ratio
}

// shortenOutliers applies the first way of clipping to cells, down to factor times the limits.
func (c *clipper) shortenOutliers(cells []float64, factor float64) clippedGame {
	n, d := c.game.Opponent.Size, c.game.Dim
	clipped := clippedGame{cells: cells, shortenedColumns: make([]bool, n), invalidMembers: make([]bool, len(c.members))}
	outlier, isRecessionDirection := make([]float64, d), make([]bool, len(c.members))
	for i := range len(clipped.cells) / d {
		cell := clipped.cells[i*d:][:d]
		ratio := c.computeDeviationRatio(cell)
		if ratio <= factor {
			continue
		}
		for k, x := range cell {
			if outlier[k] = x - c.reference[k]; math.Abs(outlier[k]) <= factor*c.limits[k] {
				outlier[k] = 0
			}
		}
		for h, normals := range c.normals {
			isRecessionDirection[h] = !c.isBounded[h] && !slices.ContainsFunc(normals, func(normal []float64) bool { return kernel.Dot(normal, outlier) > 0 })
		}
		if !slices.Contains(isRecessionDirection, true) {
			continue
		}
		clipped.shortenedColumns[i%n] = true
		for h := range isRecessionDirection {
			clipped.invalidMembers[h] = clipped.invalidMembers[h] || !isRecessionDirection[h]
		}
		for k, deviation := range outlier {
			if deviation != 0 {
				cell[k] = c.reference[k] + deviation*(factor/ratio)
			}
		}
	}
	return clipped
}

// clipOutliers returns the game whose deviations are at most about factor times the limits.
func (c *clipper) clipOutliers(factor float64) clippedGame {
	g := c.game
	if c.maxRatio <= factor {
		return clippedGame{units: computeGameUnits(g, c.members, c.nearestTargetPoint)}
	}
	// Mixing comes first, which keeps the proportions among one action's outliers.
	cells, rowSize := g.ListRewards(), g.Opponent.Size*g.Dim
	shortened, base := c.shortenOutliers(g.ListRewards(), factor).cells, cells[c.baseAction*rowSize:][:rowSize]
	for a := range g.Agent.Size {
		if weight := factor / c.computeDeviationRatio(shortened[a*rowSize:][:rowSize]); weight < 1 {
			row := cells[a*rowSize:][:rowSize]
			for i, x := range row {
				row[i] = base[i] + weight*(x-base[i])
			}
		}
	}
	clipped := c.shortenOutliers(cells, factor)
	low, high := slices.Clone(cells[:g.Dim]), slices.Clone(cells[:g.Dim])
	for i, x := range cells {
		k := i % g.Dim
		low[k], high[k] = min(low[k], x), max(high[k], x)
	}
	clipped.units = computeUnits(g, c.members, c.nearestTargetPoint, low, high)
	return clipped
}

// preferOrdinaryActions returns a responder for a list of actions that first tries
// without those whose rewards are outliers, which cost a solver its accuracy.
func preferOrdinaryActions(respond responder, actionCount int, units []float64) responder {
	ordinaryRows, sizes := make([]float64, len(units)*actionCount), make([]float64, actionCount)
	trialMix, trialPoint := make([]float64, actionCount), make([]float64, len(units))
	return func(mix, point, rows []float64) (float64, error) {
		clear(sizes)
		for i, x := range rows {
			sizes[i%actionCount] = max(sizes[i%actionCount], math.Abs(x)/units[i/actionCount])
		}
		base := kernel.ArgMin(sizes)
		limit := sizes[base] + outlierRatio
		if kernel.Max(sizes) <= limit {
			return respond(mix, point, rows)
		}
		for i, x := range rows {
			if a := i % actionCount; sizes[a] > limit {
				x = rows[i-a+base]
			}
			ordinaryRows[i] = x
		}
		gap, err := respond(mix, point, ordinaryRows)
		for a, size := range sizes {
			if size > limit {
				mix[base], mix[a] = mix[base]+mix[a], 0
			}
		}
		if err != nil || gap <= solverTolerance*slices.Min(units) {
			return gap, err
		}
		trialGap, err := respond(trialMix, trialPoint, rows)
		if trialGap < gap {
			gap = trialGap
			copy(mix, trialMix)
			copy(point, trialPoint)
		}
		return gap, err
	}
}
