package opponents

import (
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/approachsim/approachsim/pkg/game"
	"github.com/approachsim/approachsim/pkg/target"
)

// Phases cycles through several opponents. Each observes every
// round, and resumes its own sequence at its next turn.
type Phases struct {
	Phases []Phase
	// Growth multiplies the lengths at each switch; 0 means 1. A length is rounded
	// to a whole number of rounds, and is at least 1.
	Growth float64
}

// Phase is one opponent's turn.
type Phase struct {
	Rounds   int
	Opponent Opponent
}

// Start returns a player for one run.
func (o Phases) Start(p *target.Problem, seat game.Seat) (game.Player, error) {
	if o.Growth == 0 {
		o.Growth = 1
	}
	if len(o.Phases) == 0 {
		return nil, errors.New("phases needs at least one phase")
	}
	if !(o.Growth > 0) || math.IsInf(o.Growth, 0) {
		return nil, fmt.Errorf("growth must be a positive number, not %g", o.Growth)
	}
	player := &phases{options: o, remainingRounds: float64(o.Phases[0].Rounds), lengthFactor: 1}
	started := false
	defer func() {
		if !started {
			closingPhases{player}.Close()
		}
	}()
	for i, phase := range o.Phases {
		if phase.Rounds < 1 || phase.Opponent == nil {
			return nil, fmt.Errorf("phase %d needs an opponent and at least one round", i+1)
		}
		if _, ok := phase.Opponent.(WorstCase); ok {
			return nil, fmt.Errorf("phase %d: worst-case plans the whole run, so it cannot be a phase; use adversary", i+1)
		}
		member, err := phase.Opponent.Start(p, seat)
		if err != nil {
			return nil, fmt.Errorf("phase %d: %w", i+1, err)
		}
		player.members = append(player.members, member)
	}
	started = true
	if slices.ContainsFunc(player.members, func(member game.Player) bool { _, ok := member.(io.Closer); return ok }) {
		return closingPhases{player}, nil
	}
	return player, nil
}

type phases struct {
	options                       Phases
	members                       []game.Player
	current                       int
	remainingRounds, lengthFactor float64
}

// closingPhases has a member that needs closing.
type closingPhases struct{ *phases }

func (o closingPhases) Close() (err error) {
	for _, member := range o.members {
		err = errors.Join(err, game.ClosePlayer(member))
	}
	return err
}

func (o *phases) Play(r *game.Round) (game.Move, error) {
	if o.remainingRounds == 0 {
		o.current = (o.current + 1) % len(o.members)
		o.lengthFactor *= o.options.Growth
		o.remainingRounds = max(1, math.Round(o.lengthFactor*float64(o.options.Phases[o.current].Rounds)))
	}
	o.remainingRounds--
	return o.members[o.current].Play(r)
}

func (o *phases) Observe(r *game.Round) {
	for _, member := range o.members {
		member.Observe(r)
	}
}
