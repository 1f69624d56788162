// Package external lets another program play either side of a run, over JSON
// Lines on its standard input and output. docs/external.md gives the protocol.
package external

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/approachsim/approachsim/pkg/game"
	"github.com/approachsim/approachsim/pkg/target"
)

// DefaultTimeout is the Timeout of a Player that gives none.
const DefaultTimeout = 10 * time.Second

// Player is a program that plays one side. Each run starts its own process.
type Player struct {
	// Name stands for the program in messages. Command is a line for the system's
	// shell: sh, or cmd on Windows.
	Name, Command string
	// Timeout limits the wait for each answer; 0 means DefaultTimeout.
	Timeout time.Duration
	// Opponent says that it plays the opponent, and not the agent.
	Opponent bool
}

// Start returns a player for one run, which is an io.Closer. With the zero Seat it
// starts no process, and needs no Command.
func (p Player) Start(problem *target.Problem, seat game.Seat) (game.Player, error) {
	if p.Timeout < 0 {
		return nil, fmt.Errorf("the timeout must be above 0, not %s", p.Timeout)
	}
	encoder := newMessageEncoder(problem.Game, p.Opponent, seat.Mixed)
	s := &session{name: cmp.Or(p.Name, p.Command), encoder: encoder, replies: newReplyParser(encoder.own)}
	if seat.Context == nil {
		return s, nil
	}
	if strings.TrimSpace(p.Command) == "" {
		return nil, fmt.Errorf("%q has no command", p.Name)
	}
	start, err := encoder.encodeStart(seat)
	if err != nil {
		return nil, err
	}
	s.ctx, s.message = seat.Context, start
	if s.process, err = startProcess(s.ctx, p.Command, cmp.Or(p.Timeout, DefaultTimeout), s.replies.getMaxLineBytes()); err != nil {
		return nil, fmt.Errorf("%q could not be started: %w", s.name, err)
	}
	return s, nil
}

// session is a Player during a run.
type session struct {
	name    string
	ctx     context.Context
	encoder messageEncoder
	replies replyParser
	process *process // nil in a dry run, and once closed

	// message is yet to be sent. The start message is held until round 1, so that the
	// programs of both sides load at the same time.
	message []byte
	// lastRoundJSON describes the round before. It is written as that round ends, since
	// the players then overwrite their mixes.
	lastRoundJSON []byte
	hasReplied    bool
}

func (s *session) Play(r *game.Round) (game.Move, error) {
	s.message = s.encoder.appendPlay(s.message, r, s.lastRoundJSON)
	s.flushMessage()
	line, err := s.process.receiveLine()
	if err != nil {
		return game.Move{}, s.stopWithError(err)
	}
	move, err := s.replies.parseReply(line)
	if err != nil {
		return game.Move{}, s.stopWithError(fmt.Errorf("answered %s: %w", truncateLine(line), err))
	}
	s.hasReplied = true
	return move, nil
}

func (s *session) Observe(r *game.Round) {
	s.flushMessage() // the start, where another phase played round 1
	s.lastRoundJSON = s.encoder.appendLastRound(s.lastRoundJSON[:0], r)
}

func (s *session) flushMessage() {
	if len(s.message) > 0 {
		s.process.sendMessage(s.message)
		s.message = s.message[:0]
	}
}

// Close ends the program's input, and then the program. It reports an answer that
// is left over, since the earlier ones may then have gone to the wrong rounds.
func (s *session) Close() error {
	if s.process == nil {
		return nil
	}
	defer func() { s.process = nil }()
	parser := newReplyParser(s.encoder.own)
	hasExtraReply := s.process.stopProcess(func(line []byte) bool {
		_, err := parser.parseReply(line)
		return err == nil
	})
	if hasExtraReply && s.ctx.Err() == nil {
		return s.stopWithError(errors.New(`gave more answers than it was asked for; answer each "play" once, and never the "start"`))
	}
	return nil
}

// stopWithError ends the program, and returns an error that describes cause.
func (s *session) stopWithError(cause error) error {
	s.process.waitOrKill(stderrTimeout)
	if err := s.ctx.Err(); err != nil {
		return err
	}
	var notes string
	if errors.Is(cause, errTimeout) && !s.hasReplied {
		notes = "\nend each answer with a line break, and flush it; in Python: print(..., flush=True)" +
			"\nif it is only slow to start, raise its timeout"
	}
	if text := s.process.stderr.formatLines(); text != "" {
		notes += "\nthe end of its standard error:\n" + text
	}
	return fmt.Errorf("%q %w%s", s.name, cause, notes)
}
