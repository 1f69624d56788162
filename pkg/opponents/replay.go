package opponents

import (
	"errors"
	"fmt"

	"github.com/approachsim/approachsim/pkg/game"
	"github.com/approachsim/approachsim/pkg/target"
)

// Replay is Sequence for an opponent with a box. It plays Points, which are laid
// end to end, cyclically.
type Replay struct {
	Points []float64
	// RangeUnknown marks points whose range the agent must not be told: the box was fitted
	// to them. It does not affect the replay.
	RangeUnknown bool
}

// Start returns a player for one run.
func (o Replay) Start(p *target.Problem, _ game.Seat) (game.Player, error) {
	if err := checkPoints(&p.Game.Opponent, o.Points); err != nil {
		return nil, err
	}
	return &replay{points: o.Points, size: p.Game.Opponent.Size}, nil
}

func checkPoints(space *game.Space, points []float64) error {
	if !space.IsBox() {
		return errors.New("points need an opponent with a box")
	}
	if len(points) == 0 || len(points)%space.Size != 0 {
		return fmt.Errorf("%d numbers do not make points of %d coordinates", len(points), space.Size)
	}
	for i := 0; i < len(points); i += space.Size {
		if err := space.ValidateMix(points[i:][:space.Size]); err != nil {
			return fmt.Errorf("point %d: %w", i/space.Size+1, err)
		}
	}
	return nil
}

type replay struct {
	oblivious
	points     []float64
	size, next int
}

func (o *replay) Play(*game.Round) (game.Move, error) {
	if o.next == len(o.points) {
		o.next = 0
	}
	o.next += o.size
	return game.Mixed(o.points[o.next-o.size : o.next : o.next]), nil
}
