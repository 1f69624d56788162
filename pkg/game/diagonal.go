package game

import (
	"fmt"
	"slices"

	"github.com/approachsim/approachsim/internal/kernel"
)

// These limits keep a round's linear program to a few tens of megabytes.
const (
	maxExperts  = 2000
	maxMachines = 500
)

// Experts returns the game in which the opponent assigns each of expertCount actions a
// payoff in [low, high].
func Experts(expertCount int, low, high float64) (*Game, error) {
	if expertCount < 1 || expertCount > maxExperts {
		return nil, fmt.Errorf("there are %d experts, but there must be from 1 to %d", expertCount, maxExperts)
	}
	box, err := NewBox(slices.Repeat([]float64{low}, expertCount), slices.Repeat([]float64{high}, expertCount))
	if err != nil {
		return nil, err
	}
	return newDiagonalGame(NewSpace(expertCount), box, 1, 1), nil
}

// IsExpertsGame reports whether the game is one of Experts.
func (g *Game) IsExpertsGame() bool { return g.IsDiagonal() && g.Dim == 1 }

// LoadBalancing returns the game in which the opponent selects a load ℓₐ in [0, 1] for
// each machine a, and the agent's action a adds ℓₐ to coordinate a.
func LoadBalancing(machineCount int) (*Game, error) {
	if machineCount < 1 || machineCount > maxMachines {
		return nil, fmt.Errorf("there are %d machines, but there must be from 1 to %d", machineCount, maxMachines)
	}
	box, err := NewBox(make([]float64, machineCount), slices.Repeat([]float64{1}, machineCount))
	return newDiagonalGame(NewSpace(machineCount), box, machineCount, 1), err
}

// IsLoadBalancing reports whether the game is one of LoadBalancing, with at least 2 machines.
func (g *Game) IsLoadBalancing() bool { return g.IsDiagonal() && g.Dim > 1 }

func newDiagonalGame(agent, opponent Space, d int, diagonal float64) *Game {
	g := newGame(agent, opponent, d)
	g.diagonal = diagonal
	// Every coordinate of the box has the same limits, and a load's lower limit is 0.
	from, to := diagonal*opponent.Low[0], diagonal*opponent.High[0]
	g.low, g.high = slices.Repeat([]float64{min(from, to)}, d), slices.Repeat([]float64{max(from, to)}, d)
	return g
}

// contractDiagonal is contractTable for either side: the implicit tables are equal.
func (g *Game) contractDiagonal(scratch, mix []float64) []float64 {
	if g.Dim == 1 {
		kernel.Scale(scratch, g.diagonal, mix)
		return scratch
	}
	clear(scratch)
	for k, weight := range mix {
		scratch[k*len(mix)+k] = g.diagonal * weight
	}
	return scratch
}

// IsDiagonal reports whether the game is one of Experts or LoadBalancing, which store no table.
func (g *Game) IsDiagonal() bool { return g.diagonal != 0 }
