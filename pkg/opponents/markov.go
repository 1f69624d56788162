package opponents

import (
	"errors"
	"fmt"

	"github.com/approachsim/approachsim/internal/kernel"
	"github.com/approachsim/approachsim/pkg/game"
	"github.com/approachsim/approachsim/pkg/target"
)

// Markov plays the row of Transition that its own last action selects, or the
// agent's if GivenAgent is set. Its first mix is uniform. Where nobody draws,
// it plays the rows' average under the last mix.
type Markov struct {
	Transition [][]float64
	GivenAgent bool
	// Points, laid end to end, are the actions of an opponent with a box.
	Points []float64
}

// Start returns a player for one run.
func (o Markov) Start(p *target.Problem, seat game.Seat) (game.Player, error) {
	space := &p.Game.Opponent
	if space.IsBox() || o.Points != nil {
		if err := checkPoints(space, o.Points); err != nil {
			return nil, err
		}
		space = new(game.NewSpace(len(o.Points) / space.Size))
	}
	expectedRowCount, sideName := space.Size, "opponent"
	if o.GivenAgent {
		if p.Game.Agent.IsBox() {
			return nil, errors.New("an agent with a box has no last action to follow")
		}
		expectedRowCount, sideName = p.Game.Agent.Size, "agent"
	}
	if len(o.Transition) != expectedRowCount {
		return nil, fmt.Errorf("the transition has %d rows, but needs one for each of the %s's %d actions", len(o.Transition), sideName, expectedRowCount)
	}
	player := &markov{givenAgent: o.GivenAgent, mix: space.NewUniformMix(), next: space.NewUniformMix()}
	for i, row := range o.Transition {
		if row == nil {
			row = []float64{}
		}
		mix, err := space.NormalizeMix(row)
		if err != nil {
			return nil, fmt.Errorf("row %d of the transition: %w", i+1, err)
		}
		player.transition = append(player.transition, mix...)
	}
	if o.Points != nil {
		return &markovOnPoints{chain: player, states: space, box: &p.Game.Opponent, seat: seat, points: o.Points, point: p.Game.Opponent.NewUniformMix()}, nil
	}
	return player, nil
}

type markov struct {
	transition []float64
	givenAgent bool
	mix, next  []float64
}

func (o *markov) Play(*game.Round) (game.Move, error) {
	o.mix, o.next = o.next, o.mix
	return game.Mixed(o.mix), nil
}

func (o *markov) Observe(r *game.Round) {
	last := r.Opponent
	if o.givenAgent {
		last = r.Agent
	}
	if last.Action != game.NoAction {
		copy(o.next, o.transition[last.Action*len(o.next):])
		return
	}
	kernel.CombineRows(o.next, last.Mix, o.transition)
	// Rounding would otherwise compound from round to round.
	kernel.Scale(o.next, 1/kernel.Sum(o.next), o.next)
}

// markovOnPoints runs a chain whose actions stand for points of a box.
type markovOnPoints struct {
	chain         *markov
	states, box   *game.Space
	seat          game.Seat
	points, point []float64
	chainRound    game.Round // the last round, as the chain sees it
}

func (o *markovOnPoints) Play(r *game.Round) (game.Move, error) {
	move, err := o.chain.Play(r)
	if o.chainRound.Opponent = move; !o.seat.Mixed {
		o.chainRound.Opponent = o.states.Pure(kernel.SampleIndex(move.Mix, o.seat.Stream.Float64()))
	}
	kernel.CombineRows(o.point, o.chainRound.Opponent.Mix, o.points)
	o.box.ClampPoint(o.point)
	return game.Mixed(o.point), err
}

func (o *markovOnPoints) Observe(r *game.Round) {
	if o.chainRound.Agent = r.Agent; o.chainRound.Opponent.Mix != nil {
		o.chain.Observe(&o.chainRound)
	}
}
