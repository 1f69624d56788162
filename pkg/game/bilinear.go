package game

import (
	"fmt"
	"slices"

	"github.com/approachsim/approachsim/internal/kernel"
)

// ActionSet is a convex set of actions: the box from Low to High or, if Points is
// set, their convex hull.
type ActionSet struct {
	Low, High []float64
	Points    [][]float64
}

// Bilinear returns the game r(x, y) = Σ xᵢyⱼ payoffs[i][j] of §6. A side with a
// hull mixes its points as actions; a side with a box plays points of it.
func Bilinear(agent, opponent ActionSet, payoffs [][][]float64) (*Game, error) {
	if _, err := New(payoffs); err != nil {
		return nil, err
	}
	m, n, d := len(payoffs), len(payoffs[0]), len(payoffs[0][0])
	agentSpace, agentBasis, err := agent.buildSpace(m, "row")
	if err != nil {
		return nil, fmt.Errorf("the agent's set: %w", err)
	}
	opponentSpace, opponentBasis, err := opponent.buildSpace(n, "column")
	if err != nil {
		return nil, fmt.Errorf("the opponent's set: %w", err)
	}
	coefficients, row := slices.Concat(slices.Concat(payoffs...)...), make([]float64, n*d)
	cells := make([]float64, agentSpace.Size*opponentSpace.Size*d)
	for a, x := range agentBasis {
		kernel.CombineRows(row, x, coefficients)
		for b, y := range opponentBasis {
			kernel.CombineRows(cells[(a*opponentSpace.Size+b)*d:][:d], y, row)
		}
	}
	return newValidatedGame(agentSpace, opponentSpace, d, cells)
}

// buildSpace returns the set's space, and the basis in which its moves are expressed.
// The payoffs have dim entries along the set's axis, which is "row" or "column".
func (s ActionSet) buildSpace(dim int, axis string) (space Space, basis [][]float64, err error) {
	points := s.Points
	if len(points) == 0 {
		points = [][]float64{s.Low}
	}
	for _, point := range points {
		if len(point) != dim {
			return Space{}, nil, fmt.Errorf("it has %d coordinates, but needs %d, one for each %s of the payoffs", len(point), dim, axis)
		}
	}
	if len(s.Points) > 0 {
		return NewSpace(len(points)), points, nil
	}
	space, err = NewBox(s.Low, s.High)
	return space, new(NewSpace(dim)).ListVertices(dim), err
}
