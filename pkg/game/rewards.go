package game

import (
	"slices"

	"github.com/approachsim/approachsim/internal/kernel"
)

// GetCell returns r(a, b), including Origin.
func (g *Game) GetCell(a, b int) []float64 {
	cell := slices.Clone(g.origin)
	if g.IsDiagonal() {
		cell[min(a, g.Dim-1)] = g.diagonal * g.Agent.Pure(a).Mix[b]
		return cell
	}
	for k := range cell {
		cell[k] += g.byAgent[(a*g.Dim+k)*g.Opponent.Size+b]
	}
	return cell
}

// GetAgentTable returns r(a, b)ₖ at [(a·Dim+k)·n+b], relative to Origin. It is
// read-only, and nil for a diagonal game.
func (g *Game) GetAgentTable() []float64 { return g.byAgent }

// GetRows returns r(a, q)ₖ at [k·m+a], relative to Origin. The result is read-only: it
// is scratch, of length Dim·m, or part of the game's table.
func (g *Game) GetRows(scratch []float64, q Move) []float64 {
	return g.contractTable(scratch, g.byOpponent, q)
}

// GetColumns returns r(p, b)ₖ at [k·n+b], as GetRows does.
func (g *Game) GetColumns(scratch []float64, p Move) []float64 {
	return g.contractTable(scratch, g.byAgent, p)
}

// contractTable returns Σᵢ move.Mix[i]·table[i], summing over the table's first index.
func (g *Game) contractTable(scratch, table []float64, move Move) []float64 {
	if g.IsDiagonal() {
		return g.contractDiagonal(scratch, move.Mix)
	}
	if move.Action != NoAction {
		return table[move.Action*len(scratch):][:len(scratch)]
	}
	kernel.CombineRows(scratch, move.Mix, table)
	return scratch
}

// ComputeUtility returns Utility · reward.
func (g *Game) ComputeUtility(reward []float64) float64 { return ScalarizeReward(g.Utility, reward) }

// ScalarizeReward returns weights · reward, without a kernel call for a scalar game.
func ScalarizeReward(weights, reward []float64) float64 {
	if len(weights) == 1 {
		return weights[0] * reward[0]
	}
	return kernel.Dot(weights, reward)
}

// ProjectInto writes weights · r(a, b), relative to Origin, at dst[a·n+b].
func (g *Game) ProjectInto(dst, weights []float64) {
	n := g.Opponent.Size
	if g.IsDiagonal() {
		clear(dst)
		for a := range n {
			dst[a*n+a] = g.diagonal * weights[min(a, g.Dim-1)]
		}
		return
	}
	for a := range g.Agent.Size {
		kernel.CombineRows(dst[a*n:][:n], weights, g.byAgent[a*g.Dim*n:][:g.Dim*n])
	}
}

// ListRewards returns r(a, b)ₖ, relative to Origin, at [(a·n+b)·Dim+k].
func (g *Game) ListRewards() []float64 {
	return g.ListScaledRewards(slices.Repeat([]float64{1}, g.Dim))
}

// ListScaledRewards is ListRewards for the last len(scale) coordinates, each times its scale.
func (g *Game) ListScaledRewards(scale []float64) []float64 {
	n, d := g.Opponent.Size, len(scale)
	rewards, scratch := make([]float64, g.Agent.Size*n*d), make([]float64, g.Dim*n)
	for a := range g.Agent.Size {
		columns := g.GetColumns(scratch, g.Agent.Pure(a))[(g.Dim-d)*n:]
		for k := range d {
			for b, x := range columns[k*n:][:n] {
				rewards[(a*n+b)*d+k] = scale[k] * x
			}
		}
	}
	return rewards
}

// ComputeRewardLimits returns the extremes of r(a, ·)ₖ at [a·Dim+k], for each unit vector a.
func (g *Game) ComputeRewardLimits() (low, high []float64) {
	n := g.Opponent.Size
	scratch := make([]float64, g.Dim*n)
	for a := range g.Agent.Size {
		for column := range slices.Chunk(g.GetColumns(scratch, g.Agent.Pure(a)), n) {
			l, h := g.Opponent.computeInterval(column)
			low, high = append(low, l), append(high, h)
		}
	}
	return low, high
}
