package game

import (
	"context"
	"io"
	"sync"

	"github.com/approachsim/approachsim/internal/kernel"
)

// NoAction is the Action of a move that is a mix.
const NoAction = -1

// Move is what a side plays: one action, or a mix. Mix is always set, and is
// read-only; Space.Pure and Mixed construct the two kinds.
type Move struct {
	Action int
	Mix    []float64
}

// Mixed returns the move that plays mix.
func Mixed(mix []float64) Move { return Move{Action: NoAction, Mix: mix} }

// AddToTotal adds m.Mix to total.
func (m Move) AddToTotal(total []float64) {
	if m.Action != NoAction {
		total[m.Action]++
	} else {
		kernel.Axpy(total, 1, m.Mix)
	}
}

// Round is the state of the current round. Its slices are read-only, and valid until the
// next round.
type Round struct {
	// Number counts from 1.
	Number int
	// Mix is the agent's mix p. The opponent observes it before it moves.
	Mix []float64
	// Agent and Opponent are the moves after any sampling. Until both sides have
	// moved, they and the rewards are still the previous round's.
	Agent, Opponent Move
	// Expected is r(p, b) and Actual is r(a, b), both relative to the game's Origin.
	Expected, Actual []float64
}

// Player is one side of a run. If it is also an io.Closer, the engine closes it
// once, however the run ends. If Play blocks, it returns Seat.Context.Err()
// when that context is done.
type Player interface {
	// Play returns the player's move. If it is a mix, the engine does any sampling.
	// The mix must not change until the player's next Play.
	Play(*Round) (Move, error)
	// Observe passes a completed round to the player.
	Observe(*Round)
}

// ClosePlayer closes p if it is an io.Closer.
func ClosePlayer(p Player) error {
	if closer, ok := p.(io.Closer); ok {
		return closer.Close()
	}
	return nil
}

// Seat holds the parameters of a run for one player. The zero Seat requests a
// dry run: the player is validated against the game, and Play is never called.
type Seat struct {
	Context context.Context
	// Stream is the side's random number generator.
	Stream *Stream
	// Seed is for a player with a generator of its own. It is not negative, and
	// differs by side and replication.
	Seed int32
	// Mixed means that no action is sampled: each side observes the other's mix.
	Mixed  bool
	Rounds int

	// StartAgent, in the opponent's seat, starts a private copy of the agent for a simulation.
	// It is nil if the agent is an io.Closer, whose copies would hold external resources.
	StartAgent func(Seat) (Player, error)
	// GetSeriesCache, set with StartAgent, returns a map that the replications of a batch share.
	GetSeriesCache func() *sync.Map
}

// Learner is a rule for choosing among actions from their scalar utilities.
// One rule serves as the agent, as an opponent, or as one of many players.
type Learner interface {
	// Begin returns the initial state of the rule.
	Begin(Stakes) (Learning, error)
	// LearnsFromDraws reports whether its regrets are those of its sampled actions,
	// rather than of its mixes.
	LearnsFromDraws() bool
}

// Learning is the state of a Learner during a run.
type Learning interface {
	// Mix returns the next mix, which is valid until the next call.
	Mix() []float64
	// Learn takes each action's utility in the last round, the mix that regret is
	// measured against, and the utility of that mix.
	Learn(utilities, playedMix []float64, playedUtility float64)
}
