package engine

import (
	"errors"
	"fmt"

	"github.com/approachsim/approachsim/pkg/game"
)

// Averaging is the weight of round n in the reported marginals.
type Averaging int

// The weights are 1, n and n².
const (
	Uniform Averaging = iota
	Linear
	Quadratic
)

func (a Averaging) getWeight(round int) float64 {
	weight := 1.0
	for range a {
		weight *= float64(round)
	}
	return weight
}

// Group is a game of many players with a learner in each seat.
type Group struct {
	Game     *game.Multi
	Learners []game.Learner
	// Labels names each player's strategy, or is nil.
	Labels []string
	// Alternating has the players learn in order within a round, each from the
	// others' newest mixes. It needs a Mixed match.
	Alternating bool
	Averaging   Averaging
}

// Check returns the reason why the group cannot play, or nil. It plays no round.
func (g *Group) Check() error {
	_, err := g.beginLearners()
	return err
}

// beginLearners returns each player's fresh state.
func (g *Group) beginLearners() ([]game.Learning, error) {
	if g.Game == nil {
		return nil, errors.New("the players need a game")
	}
	if players := len(g.Game.Actions); len(g.Learners) != players {
		return nil, fmt.Errorf("the game has %d players, so it needs %[1]d strategies, not %d", players, len(g.Learners))
	}
	if g.Averaging < Uniform || g.Averaging > Quadratic {
		return nil, errors.New("the averaging must be uniform, linear or quadratic")
	}
	states := make([]game.Learning, len(g.Learners))
	for k, learner := range g.Learners {
		if learner == nil {
			return nil, fmt.Errorf("player %s has no strategy", g.Game.GetPlayerName(k))
		}
		var err error
		if states[k], err = learner.Begin(g.Game.ComputeStakes(k)); err != nil {
			return nil, fmt.Errorf("player %s cannot play %s: %w", g.Game.GetPlayerName(k), g.getLabel(k), err)
		}
	}
	return states, nil
}

func (g *Group) getLabel(k int) string {
	if k < len(g.Labels) {
		return g.Labels[k]
	}
	return "its strategy"
}
