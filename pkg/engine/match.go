// Package engine plays repeated games and measures them. [Play] takes a [Match] and
// returns its [Run]; [PlayAll] plays many at once.
package engine

import (
	"context"
	"errors"
	"fmt"

	"github.com/approachsim/approachsim/pkg/game"
	"github.com/approachsim/approachsim/pkg/target"
)

// Contestant is a strategy or an opponent with its options.
type Contestant interface {
	// Start returns a fresh player, or the reason why the contestant does not
	// apply to the problem. With the zero Seat it has no side effects.
	Start(*target.Problem, game.Seat) (game.Player, error)
}

// Match is one run to be played.
type Match struct {
	Problem                   *target.Problem
	Agent, Opponent           Contestant
	AgentLabel, OpponentLabel string
	// Group, if set, replaces Problem, Agent and Opponent. AgentLabel
	// then names the run.
	Group  *Group
	Rounds int
	// Each side draws from its own stream, made from Seed and Replication, which
	// counts from 1. So two agents get the same draws of a scripted opponent.
	Seed        uint64
	Replication int
	// Mixed disables sampling: each side observes the other's mix and gets r(p, q).
	Mixed bool
	// Checkpoints are the rounds to measure; nil means 1, 10, 100 and so on. The
	// last round is always measured.
	Checkpoints []int
	// Trace, if set, receives every round. Its error ends the run.
	Trace func(*Step) error
	// Timing enables measuring the duration of the rounds.
	Timing bool
}

// stepper is a match in progress: a twoPlayerRun or a groupRun.
type stepper interface {
	playRound(round int) error
	measureRound(round int) (Checkpoint, error)
	// finalizeRun sets the metrics of the whole run.
	finalizeRun(*Run)
	// copyState copies the running sums after that round.
	copyState(round int) measureFunc
}

func newStepper(ctx context.Context, m Match, caches *seriesCaches) (stepper, error) {
	switch {
	case m.Rounds < 1:
		return nil, fmt.Errorf("Match.Rounds is %d; expected at least one round", m.Rounds)
	case m.Group != nil:
		return newGroupRun(m)
	case m.Problem == nil || m.Agent == nil || m.Opponent == nil:
		return nil, errors.New("a match needs a problem, an agent and an opponent, or else a group")
	}
	return newTwoPlayerRun(ctx, m, caches)
}

// Play plays a match. If ctx ends first or the match fails, it returns the rounds
// played so far together with the error. The run is nil if a player could not be
// started or closed.
func Play(ctx context.Context, m Match) (*Run, error) {
	w := progressMonitor{caches: new(seriesCaches)}
	defer context.AfterFunc(ctx, w.requestPoll)()
	return w.playMatch(ctx, m)
}
