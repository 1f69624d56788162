package game

import (
	"errors"
	"fmt"
	"slices"

	"github.com/approachsim/approachsim/internal/kahan"
	"github.com/approachsim/approachsim/internal/solver"
)

// Solution is a saddle point of a zero-sum game in which the agent maximises.
type Solution struct {
	Value       float64   `json:"value"`
	AgentMix    []float64 `json:"agent_mix"`
	OpponentMix []float64 `json:"opponent_mix"`
}

// FindSaddlePoint returns a saddle point of the game direction · r. A nil direction
// selects Utility, and the value is then a loss if InLosses is set. The value
// is rounded to the digits that its duality gap certifies.
func (g *Game) FindSaddlePoint(direction []float64) (Solution, error) {
	weights := direction
	if direction == nil {
		weights = g.Utility
	}
	switch {
	case weights == nil:
		return Solution{}, errors.New("a vector game needs a direction or a utility to be solved")
	case len(weights) != g.Dim:
		return Solution{}, fmt.Errorf("the direction has %d weights, but the game has %d coordinates", len(weights), g.Dim)
	case slices.ContainsFunc(weights, exceedsMaxPayoff):
		return Solution{}, fmt.Errorf("the direction is %v; each weight must be a number within ±%g", weights, MaxPayoff)
	}
	payoffs, shift := make([]float64, g.Agent.Size*g.Opponent.Size), 0.0
	g.projectCompensated(payoffs, weights, 0)
	if !g.HasBox() {
		shift = solver.FindShift(payoffs, g.Opponent.Size)
		g.projectCompensated(payoffs, weights, shift)
	}
	solution, err := solver.SolveCertified(g.Agent.GetDomain(), g.Opponent.GetDomain(), payoffs, shift)
	if err != nil {
		return Solution{}, err
	}
	if direction == nil && g.InLosses {
		solution.Value = 0 - solution.Value
	}
	return Solution{solution.Value, solution.Row, solution.Column}, nil
}

// projectCompensated writes weights · r(a, b) − shift at [a·n+b], with one rounding
// each, so that coordinates may cancel. Unlike ProjectInto, it includes Origin.
func (g *Game) projectCompensated(dst, weights []float64, shift float64) {
	var constant kahan.Dot
	constant.Add(shift, -1)
	for k, weight := range weights {
		constant.Add(weight, g.origin[k])
	}
	n := g.Opponent.Size
	scratch := make([]float64, g.Dim*n)
	for a := range g.Agent.Size {
		columns := g.GetColumns(scratch, g.Agent.Pure(a))
		for b := range n {
			sum := constant
			for k, weight := range weights {
				sum.Add(weight, columns[k*n+b])
			}
			dst[a*n+b] = sum.Round()
		}
	}
}

// roundTolerance is the duality gap allowed in a round, relative to the payoffs in
// the supports.
const roundTolerance = 1e-9

// NewSolver returns a solver for the game's projections.
func (g *Game) NewSolver() solver.GameSolver {
	if g.isWellScaled() {
		return solver.NewGameSolver(g.Agent.GetDomain(), g.Opponent.GetDomain())
	}
	return solver.NewRefinedGame(g.Agent.GetDomain(), g.Opponent.GetDomain(), roundTolerance)
}

// isWellScaled reports whether any two payoffs of a row or a column are equal or
// differ by a substantial fraction of the widest range, so that normalising by the
// range loses no difference. A small game can then skip the refinement's check,
// whose cost is negligible in a large one.
func (g *Game) isWellScaled() bool {
	const maxCellCount, minDifference = 1024, 1e-5
	if g.IsDiagonal() {
		return true
	}
	if g.Agent.Size*g.Opponent.Size > maxCellCount {
		return false
	}
	maxRange := 0.0
	for k := range g.Dim {
		maxRange = max(maxRange, g.GetRange(k))
	}
	isSeparated := func(table []float64, length int) bool {
		for payoffs := range slices.Chunk(slices.Clone(table), length) {
			slices.Sort(payoffs)
			for i, payoff := range payoffs[1:] {
				if difference := payoff - payoffs[i]; 0 < difference && difference < minDifference*maxRange {
					return false
				}
			}
		}
		return true
	}
	return isSeparated(g.byAgent, g.Opponent.Size) && isSeparated(g.byOpponent, g.Agent.Size)
}
