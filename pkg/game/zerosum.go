package game

import (
	"errors"
	"fmt"
	"math"
)

const (
	// constantSumTolerance is the rounding error of a sum, relative to the payoffs' range.
	constantSumTolerance = 1e-12
	// maxParsingError limits, relative to that range, the further error allowed for
	// decimals far from 0, which are rounded when they are parsed.
	maxParsingError = 1e-6
)

// IsConstantSum reports whether the players' payoffs have the same sum at every joint
// action, up to rounding.
func (m *Multi) IsConstantSum() bool {
	var spread, maxOriginMagnitude float64
	for _, table := range m.tables {
		spread, maxOriginMagnitude = max(spread, table.spread), max(maxOriginMagnitude, math.Abs(table.origin))
	}
	low, high := math.Inf(1), math.Inf(-1)
	for joint := range m.jointCount {
		sum := 0.0
		for k := range m.tables {
			sum += m.getRelativePayoff(k, joint)
		}
		low, high = min(low, sum), max(high, sum)
	}
	parsingError := min(float64(len(m.tables))*0x1p-52*maxOriginMagnitude, maxParsingError*spread)
	return high-low <= constantSumTolerance*spread+parsingError
}

// ConvertToGame returns player 1's scalar game, if there are two players and the sum
// of their payoffs is constant.
func (m *Multi) ConvertToGame() (*Game, error) {
	if len(m.tables) != 2 {
		return nil, fmt.Errorf("an agent against an opponent needs a game of 2 players, not %d", len(m.tables))
	}
	if !m.IsConstantSum() {
		return nil, errors.New("an agent against an opponent needs a constant-sum game, but the sum of the two payoffs varies")
	}
	cells := make([]float64, m.jointCount)
	for joint := range cells {
		cells[joint] = m.GetPayoff(0, joint)
	}
	g, err := NewFromCells(m.Actions[0].Size, m.Actions[1].Size, 1, cells)
	if err != nil {
		return nil, err
	}
	g.Agent, g.Opponent = m.Actions[0], m.Actions[1]
	if m.InLosses {
		return g.ConvertToLosses(), nil
	}
	return g, nil
}

// ConvertToMulti returns a scalar game as a two-player Multi, in which the opponent's
// payoff is the negative of the agent's.
func (g *Game) ConvertToMulti() (*Multi, error) {
	if g.Dim != 1 || g.Utility == nil {
		return nil, fmt.Errorf("only a scalar game is zero-sum, and this one has %d coordinates", g.Dim)
	}
	weight := g.Utility[0]
	if g.InLosses {
		weight = -weight
	}
	payoffs := make([]float64, 0, 2*len(g.byAgent))
	for _, x := range g.byAgent {
		x = weight * (g.origin[0] + x)
		payoffs = append(payoffs, x, 0-x)
	}
	m, err := NewMulti([]int{g.Agent.Size, g.Opponent.Size}, payoffs)
	if err != nil {
		return nil, err
	}
	m.Actions[0], m.Actions[1], m.InLosses = g.Agent, g.Opponent, g.InLosses
	return m, nil
}
