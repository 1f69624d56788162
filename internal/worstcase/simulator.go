package worstcase

import (
	"cmp"

	"github.com/approachsim/approachsim/internal/kernel"
	"github.com/approachsim/approachsim/pkg/game"
)

// position is a point of a simulated run, at which the agent has chosen its next mix.
type position struct {
	schedule schedule
	// snapshot is the state of the agent and the history. If it is nil, the schedule is replayed.
	snapshot []float64
}

func (p position) getRound() int {
	if len(p.schedule) == 0 {
		return 0
	}
	return p.schedule[len(p.schedule)-1].lastRound
}

// simulator plays a private copy of the agent. After its first error it does nothing.
type simulator struct {
	*history
	search *search
	// streamIndex selects the draws. None is a stream of the real run.
	streamIndex  int
	useSnapshots bool

	agent  game.Player
	stream *game.Stream
	action int // of the agent's next move
	view   game.Round
	state  game.State
}

func (s *search) newSimulator(streamIndex int, useSnapshots bool) *simulator {
	g := s.problem.Game
	sim := &simulator{history: newHistory(s.problem, s.moves), search: s, streamIndex: streamIndex, useSnapshots: useSnapshots}
	sim.view = game.Round{Mix: make([]float64, g.Agent.Size), Expected: make([]float64, g.Dim), Actual: make([]float64, g.Dim)}
	return sim
}

// searchSide is the side of the search's random streams; a run uses sides 0 to 2.
const searchSide = 3

// startAgent begins a new run, up to the agent's first mix.
func (s *simulator) startAgent() {
	seat := s.search.seat
	s.stream = game.NewStream(0, s.streamIndex, searchSide)
	s.round = 0
	clear(s.counts)
	clear(s.total)
	if s.err == nil {
		s.agent, s.err = seat.StartAgent(game.Seat{Context: seat.Context, Stream: s.stream, Seed: int32(s.streamIndex), Mixed: seat.Mixed, Rounds: seat.Rounds})
	}
	s.requestMix()
}

func (s *simulator) requestMix() {
	if s.err != nil || s.round == s.search.seat.Rounds {
		return
	}
	s.view.Number = s.round + 1
	move, err := s.agent.Play(&s.view)
	copy(s.view.Mix, move.Mix)
	s.action, s.err = move.Action, cmp.Or(err, s.search.seat.Context.Err())
}

// playRound finishes a round with the given move, and obtains the agent's next mix.
func (s *simulator) playRound(move int) { s.finishRound(s.moves[move], s.addRound(s.view.Mix, move)) }

// finishRound shows the agent the round that the history has just recorded.
func (s *simulator) finishRound(move game.Move, rows []float64) {
	if s.err != nil {
		return
	}
	r, agent := &s.view, &s.game.Agent
	r.Number, r.Opponent, r.Agent = s.round, move, game.Mixed(r.Mix)
	copy(r.Expected, s.reward)
	copy(r.Actual, s.reward)
	if s.action == game.NoAction && !s.search.seat.Mixed && !agent.IsBox() {
		s.action = kernel.SampleIndex(r.Mix, s.stream.Float64())
	}
	if s.action != game.NoAction {
		r.Agent = agent.Pure(s.action)
		for k := range r.Actual {
			r.Actual[k] = rows[k*agent.Size+s.action]
		}
	}
	s.agent.Observe(r)
	s.requestMix()
}

func (s *simulator) playUntil(lastRound int, r rule) {
	for s.round < lastRound && s.err == nil {
		s.playRound(r(s.history, s.view.Mix))
	}
}

// TransferState saves or restores the whole simulated run.
func (s *simulator) TransferState(state *game.State) {
	state.TransferInt(&s.round)
	state.TransferInt(&s.action)
	state.TransferVectors(s.total, s.view.Mix)
	s.agent.(game.Snapshotter).TransferState(state)
}

// capturePosition returns the present position, to which sched has led.
func (s *simulator) capturePosition(sched schedule) position {
	if !s.useSnapshots || s.err != nil {
		return position{schedule: sched}
	}
	return position{sched, append(s.state.Save(nil, s), s.counts...)}
}

func (s *simulator) restorePosition(p position) {
	if s.agent == nil || p.snapshot == nil {
		s.startAgent()
	}
	if p.snapshot == nil {
		for _, part := range p.schedule {
			s.playUntil(part.lastRound, part.rule)
		}
	} else if s.err == nil {
		copy(s.counts, s.state.Restore(p.snapshot, s))
	}
}

// playAdversary plays the adversary's own rule from round 1, and returns its final score.
func (s *simulator) playAdversary(lastRound int) float64 {
	evaluator := s.search.problem.NewMoveEvaluator()
	// The history indexes moves, so it is given a list of one that changes every round.
	s.moves = make([]game.Move, 1)
	for s.startAgent(); s.round < lastRound && s.err == nil; {
		if s.moves[0], s.err = evaluator.FindWorstMove(s.view.Mix); s.err == nil {
			rows := s.addRound(s.view.Mix, 0)
			s.view.Number, s.view.Opponent = s.round, s.moves[0]
			copy(s.view.Expected, s.reward)
			evaluator.Observe(&s.view)
			s.finishRound(s.moves[0], rows)
		}
	}
	return s.computeScore()
}
