package opponents

import (
	"github.com/approachsim/approachsim/pkg/game"
	"github.com/approachsim/approachsim/pkg/target"
)

// Adversary plays the action that makes the next round's distance largest.
// While every action leaves the average in the target, it moves the average towards the
// boundary. On a target lifted with its mix, it maximises the shortfall from
// hindsight. It looks only one round ahead; WorstCase searches the whole run.
type Adversary struct{}

// Start returns a player for one run.
func (Adversary) Start(p *target.Problem, _ game.Seat) (game.Player, error) {
	return adversary{p.NewMoveEvaluator()}, nil
}

type adversary struct{ target.MoveEvaluator }

func (o adversary) Play(r *game.Round) (game.Move, error) { return o.FindWorstMove(r.Mix) }
