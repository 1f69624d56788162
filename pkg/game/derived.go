package game

import (
	"slices"

	"github.com/approachsim/approachsim/internal/kernel"
)

// ProjectRewards returns the scalar game weights · r, with origin weights · Origin.
func (g *Game) ProjectRewards(weights []float64) *Game {
	if g.Dim == 1 && weights[0] == 1 && !g.InLosses {
		return g
	}
	if g.Dim == 1 && g.diagonal*weights[0] != 0 {
		return newDiagonalGame(g.Agent, g.Opponent, 1, g.diagonal*weights[0])
	}
	cells := make([]float64, g.Agent.Size*g.Opponent.Size)
	g.ProjectInto(cells, weights)
	scalar := newTableGame(g.Agent, g.Opponent, 1, cells)
	scalar.origin[0] = kernel.Dot(weights, g.origin)
	return scalar
}

// SliceCoordinates returns the game whose coordinate k is scale[k]·r(a, b)[first+k].
// len(scale) must be Dim − first.
func (g *Game) SliceCoordinates(first int, scale []float64) *Game {
	sliced := newTableGame(g.Agent, g.Opponent, g.Dim-first, g.ListScaledRewards(scale))
	for k, factor := range scale {
		sliced.origin[k] = factor * g.origin[first+k]
	}
	return sliced
}

// RestrictToVertices returns the matrix game whose actions are the given mixes or points.
func (g *Game) RestrictToVertices(agent, opponent [][]float64) *Game {
	n, scratch := len(opponent), make([]float64, g.Dim*g.Agent.Size)
	cells := make([]float64, len(agent)*n*g.Dim)
	for b, y := range opponent {
		rows := g.GetRows(scratch, Mixed(y))
		for a, x := range agent {
			kernel.DotRows(cells[(a*n+b)*g.Dim:][:g.Dim], rows, x)
		}
	}
	restricted := newTableGame(NewSpace(len(agent)), NewSpace(n), g.Dim, cells)
	restricted.origin = g.origin
	return restricted
}

// SelectActions returns the subgame of the given rows and columns, with the same
// Origin and no utility. A nil list selects all. Neither side may be a box.
func (g *Game) SelectActions(rows, columns []int) *Game {
	var cells []float64
	rowCount := 0
	for a, row := range slices.Collect(slices.Chunk(g.ListRewards(), g.Opponent.Size*g.Dim)) {
		if rows != nil && !slices.Contains(rows, a) {
			continue
		}
		if rowCount++; columns == nil {
			cells = append(cells, row...)
		}
		for _, b := range columns {
			cells = append(cells, row[b*g.Dim:][:g.Dim]...)
		}
	}
	subgame := newTableGame(NewSpace(rowCount), NewSpace(len(cells)/rowCount/g.Dim), g.Dim, cells)
	subgame.origin, subgame.Utility = g.origin, nil
	return subgame
}
