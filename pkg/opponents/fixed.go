package opponents

import (
	"github.com/approachsim/approachsim/pkg/game"
	"github.com/approachsim/approachsim/pkg/target"
)

// Fixed plays the same mix in every round; nil means uniform. In a box, Mix is
// a point, and nil means a point drawn uniformly in each round or, where nobody
// draws, the centre.
type Fixed struct{ Mix []float64 }

// Start returns a player for one run.
func (o Fixed) Start(p *target.Problem, seat game.Seat) (game.Player, error) {
	mix, err := p.Game.Opponent.NormalizeMix(o.Mix)
	if err != nil {
		return nil, err
	}
	if space := &p.Game.Opponent; space.IsBox() {
		if o.Mix == nil && !seat.Mixed {
			return &uniformBoxPlayer{space: space, stream: seat.Stream, point: mix}, nil
		}
		return Replay{Points: mix}.Start(p, seat)
	}
	return &fixed{space: &p.Game.Opponent, seat: seat, mix: mix, sampler: newCategoricalSampler(mix)}, nil
}

type fixed struct {
	oblivious
	space   *game.Space
	seat    game.Seat
	mix     []float64
	sampler categoricalSampler
}

func (o *fixed) Play(*game.Round) (game.Move, error) {
	if o.seat.Mixed {
		return game.Mixed(o.mix), nil
	}
	return o.space.Pure(o.sampler.sampleAction(o.seat.Stream.Float64())), nil
}

type uniformBoxPlayer struct {
	oblivious
	space  *game.Space
	stream *game.Stream
	point  []float64
}

func (o *uniformBoxPlayer) Play(*game.Round) (game.Move, error) {
	for j, low := range o.space.Low {
		o.point[j] = min(low+o.stream.Float64()*(o.space.High[j]-low), o.space.High[j])
	}
	return game.Mixed(o.point), nil
}
