// Package opponents holds the agent's opponents, one in each file. An opponent
// moves second: it may see the agent's mix, but never its draw.
package opponents

import (
	"github.com/approachsim/approachsim/pkg/game"
	"github.com/approachsim/approachsim/pkg/target"
)

// Opponent is a struct of options whose Start returns a fresh player, or the
// reason why it does not apply.
type Opponent interface {
	Start(*target.Problem, game.Seat) (game.Player, error)
}

// oblivious is embedded by the players that learn nothing from a round.
type oblivious struct{}

func (oblivious) Observe(*game.Round) {}
