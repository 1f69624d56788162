package opponents

import (
	"errors"
	"fmt"

	"github.com/approachsim/approachsim/pkg/game"
	"github.com/approachsim/approachsim/pkg/target"
)

// Sequence plays Actions in order, cyclically.
type Sequence struct{ Actions []int }

// Start returns a player for one run.
func (o Sequence) Start(p *target.Problem, _ game.Seat) (game.Player, error) {
	if p.Game.Opponent.IsBox() {
		return nil, target.ErrNoActionList
	}
	if len(o.Actions) == 0 {
		return nil, errors.New("a sequence needs at least one action")
	}
	for i, b := range o.Actions {
		if b < 0 || b >= p.Game.Opponent.Size {
			return nil, fmt.Errorf("step %d of the sequence is action %d, but the opponent has %d", i+1, b+1, p.Game.Opponent.Size)
		}
	}
	return &sequence{space: &p.Game.Opponent, actions: o.Actions}, nil
}

type sequence struct {
	oblivious
	space   *game.Space
	actions []int
	next    int
}

func (o *sequence) Play(*game.Round) (game.Move, error) {
	if o.next == len(o.actions) {
		o.next = 0
	}
	o.next++
	return o.space.Pure(o.actions[o.next-1]), nil
}
