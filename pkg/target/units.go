package target

import (
	"math"
	"slices"

	"github.com/approachsim/approachsim/internal/convex"
	"github.com/approachsim/approachsim/internal/kernel"
	"github.com/approachsim/approachsim/pkg/game"
)

// A unit is the scale on which one coordinate is measured. Approachability is invariant
// under a positive scale of each coordinate, so tolerances are fractions of the units.

const (
	// minRelativeUnit of a coordinate's magnitude keeps its rounding error under defaultRelativeTolerance of its unit.
	minRelativeUnit = 4 * relativeRounding / defaultRelativeTolerance
	// minRelativeExtent of a bounded set's extent keeps its scaled squares finite.
	minRelativeExtent = 1e-40
)

// computeUnits returns a unit for each coordinate of rewards that lie from low to high.
// anchor is a point of the target. All three are measured from g.Origin().
func computeUnits(g *game.Game, members []convex.Set, anchor, low, high []float64) []float64 {
	units := slices.Clone(high)
	kernel.Axpy(units, -1, low)
	ranges := slices.Clone(units)
	minUnit, fallback := 0.0, math.Inf(1)
	for k := range units {
		extent := 0.0
		for _, member := range members {
			extent = max(extent, convex.GetExtent(member, k))
		}
		if ranges[k] == 0 {
			units[k] = inferConstantUnit(members, ranges, k, extent)
		}
		magnitude := max(-low[k], high[k], math.Abs(anchor[k])) + math.Abs(g.Origin()[k])
		minUnit = max(minUnit, minRelativeUnit*magnitude)
		if units[k] = max(units[k], minRelativeUnit*magnitude, minRelativeExtent*extent); units[k] > 0 {
			units[k] = max(units[k], game.MinRange)
			fallback = min(fallback, units[k])
		}
	}
	if math.IsInf(fallback, 1) {
		fallback = 1
	}
	for k, unit := range units {
		if unit == 0 {
			units[k] = fallback
		}
	}
	// A ball remains a ball only under equal scales. Its radius relates the coordinates.
	for _, member := range members {
		if radius := convex.GetRadius(member); radius > 0 {
			kernel.Fill(units, max(min(radius, slices.Max(units)), slices.Min(units), minUnit))
		}
	}
	return units
}

// inferConstantUnit takes the unit of constant coordinate k from the target: the least
// change in k that equals the other coordinates' ranges on a face, or else extent.
func inferConstantUnit(members []convex.Set, ranges []float64, k int, extent float64) float64 {
	unit := math.Inf(1)
	for _, member := range members {
		normals, _, _ := member.GetFaces()
		for _, normal := range normals {
			if normal[k] == 0 {
				continue
			}
			faceRange := 0.0
			for j, weight := range normal {
				faceRange += math.Abs(weight) * ranges[j]
			}
			if faceRange > 0 {
				unit = min(unit, faceRange/math.Abs(normal[k]))
			}
		}
	}
	if unit > game.MaxPayoff {
		return extent
	}
	return unit
}

func computeUnitRatio(units []float64) float64 { return slices.Max(units) / slices.Min(units) }

func invertUnits(units []float64) []float64 {
	scale := make([]float64, len(units))
	for k, unit := range units {
		scale[k] = 1 / unit
	}
	return scale
}

// computeGameUnits is computeUnits for all of a game's rewards.
func computeGameUnits(g *game.Game, members []convex.Set, anchor []float64) []float64 {
	low, high := make([]float64, g.Dim), make([]float64, g.Dim)
	for k := range low {
		low[k], high[k] = g.GetLimits(k)
	}
	return computeUnits(g, members, anchor, low, high)
}

// maxTermCount limits the table of toTermGame, which a diagonal game does not store.
const maxTermCount = 1 << 22

// toTermGame returns a matrix game with the same units and outliers as g, or nil if
// that is too large. With a box, a reward is a sum of terms xₐ y_b r(a, b), and its
// payoffs are 0 and each term at its largest.
func toTermGame(g *game.Game) *game.Game {
	if !g.HasBox() {
		return g
	}
	m, n, d := g.Agent.Size, g.Opponent.Size, g.Dim
	if m*n*d > maxTermCount {
		return nil
	}
	getMaxWeight := func(space *game.Space, i int) float64 {
		if space.IsBox() {
			return max(-space.Low[i], space.High[i])
		}
		return 1
	}
	cells := g.ListRewards()
	for i := range cells {
		cells[i] *= getMaxWeight(&g.Agent, i/d/n) * getMaxWeight(&g.Opponent, i/d%n)
	}
	terms, _ := game.NewFromCells(m+1, n, d, append(cells, make([]float64, n*d)...)) // nil beyond the limits on payoffs
	return terms
}
