package engine

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"sync"

	"github.com/approachsim/approachsim/internal/kahan"
	"github.com/approachsim/approachsim/internal/kernel"
	"github.com/approachsim/approachsim/pkg/game"
	"github.com/approachsim/approachsim/pkg/target"
)

// twoPlayerRun is a run between an agent and an opponent.
type twoPlayerRun struct {
	problem                   *target.Problem
	game                      *game.Game
	agent, opponent           game.Player
	agentSeat, opponentSeat   game.Seat
	agentDraws, opponentDraws bool
	tracer                    *tracer // nil without a trace
	// The moves of built-in players are not validated.
	validateAgent, validateOpponent bool

	round game.Round
	rows  []float64
	// lastMix is the agent's mix in the last whole round. The agent overwrites its own
	// copy in the next round, which may fail.
	lastMix []float64

	// totals sums the expected reward, the actual one, the agent's mix and the
	// opponent's move, end to end.
	totals kahan.Sum
	lifted *liftedSums // nil where the lifted averages follow from the others
}

// liftedSums totals the vector rewards of a lifting that depends on the agent's mix.
type liftedSums struct {
	expected, actual kahan.Sum
	reward           []float64
}

func (s *liftedSums) addRound(vector game.Vector, r *game.Round) {
	vector.Lift(s.reward, r.Mix, r.Opponent, r.Expected)
	s.expected.Add(s.reward)
	vector.Lift(s.reward, r.Agent.Mix, r.Opponent, r.Actual)
	s.actual.Add(s.reward)
}

func newTwoPlayerRun(ctx context.Context, m Match, caches *seriesCaches) (*twoPlayerRun, error) {
	g := m.Problem.Game
	newSeat := func(side int) game.Seat {
		return game.Seat{
			Context: ctx, Stream: game.NewStream(m.Seed, m.Replication, side), Seed: computeSeatSeed(m, side),
			Mixed: m.Mixed, Rounds: m.Rounds,
		}
	}
	d := &twoPlayerRun{
		problem: m.Problem, game: g, agentSeat: newSeat(0), opponentSeat: newSeat(1),
		round:      game.Round{Expected: make([]float64, g.Dim), Actual: make([]float64, g.Dim)},
		rows:       make([]float64, g.Dim*g.Agent.Size),
		totals:     kahan.NewSum(2*g.Dim + g.Agent.Size + g.Opponent.Size),
		agentDraws: !m.Mixed && !g.Agent.IsBox(), opponentDraws: !m.Mixed && !g.Opponent.IsBox(),
		validateAgent: containsUserCode(m.Agent), validateOpponent: containsUserCode(m.Opponent),
		lastMix: make([]float64, g.Agent.Size),
	}
	if _, ok := m.Problem.Vector.(game.MixDependent); ok {
		dim := m.Problem.Vector.Dim()
		d.lifted = &liftedSums{kahan.NewSum(dim), kahan.NewSum(dim), make([]float64, dim)}
	}
	if m.Trace != nil {
		d.tracer = newTracer(m.Trace, g.Dim)
	}
	if err := d.startPlayers(m, caches); err != nil {
		return nil, err
	}
	return d, nil
}

// computeSeatSeed has 31 bits, which the generators of NumPy and R accept. An odd stride
// makes every side of every replication differ.
func computeSeatSeed(m Match, side int) int32 {
	const stride = 0x9e3779b1
	return int32((game.NewStream(m.Seed, 0, 2).Uint64() + stride*uint64(2*m.Replication+side)) & math.MaxInt32)
}

// startPlayers starts both players, or neither.
func (d *twoPlayerRun) startPlayers(m Match, caches *seriesCaches) error {
	agent, err := m.Agent.Start(m.Problem, d.agentSeat)
	if err != nil {
		return fmt.Errorf("the agent cannot play: %w", err)
	}
	defer func() {
		if d.agent == nil {
			game.ClosePlayer(agent)
		}
	}()
	if _, holdsResources := agent.(io.Closer); !holdsResources {
		d.opponentSeat.GetSeriesCache = func() *sync.Map { return caches.getCache(m) }
		d.opponentSeat.StartAgent = func(seat game.Seat) (game.Player, error) {
			player, err := m.Agent.Start(m.Problem, seat)
			if d.validateAgent {
				player = validatedPlayer{player, &d.game.Agent}
			}
			return player, err
		}
	}
	opponent, err := m.Opponent.Start(m.Problem, d.opponentSeat)
	if err != nil {
		return fmt.Errorf("the opponent cannot play: %w", err)
	}
	d.agent, d.opponent = agent, opponent
	return nil
}

// Close closes the players that need it.
func (d *twoPlayerRun) Close() error {
	return errors.Join(wrapPlayerError("agent", game.ClosePlayer(d.agent)), wrapPlayerError("opponent", game.ClosePlayer(d.opponent)))
}

func wrapPlayerError(side string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("the %s: %w", side, err)
}

// rollBackRound undoes a round in which a side failed to move, so that the rounds
// before it can still be measured.
func (d *twoPlayerRun) rollBackRound(side string, err error) error {
	d.round.Number--
	d.round.Mix = d.lastMix
	return wrapPlayerError(side, err)
}

// playRound plays round n.
func (d *twoPlayerRun) playRound(n int) error {
	r, g := &d.round, d.game
	r.Number = n
	p, err := d.agent.Play(r)
	if d.validateAgent && err == nil {
		err = validateMove(&g.Agent, p)
	}
	if err != nil {
		return d.rollBackRound("agent", err)
	}
	r.Mix = p.Mix
	q, err := d.opponent.Play(r)
	if d.validateOpponent && err == nil {
		err = validateMove(&g.Opponent, q)
	}
	if err != nil {
		return d.rollBackRound("opponent", err)
	}
	if q.Action == game.NoAction && d.opponentDraws {
		q = g.Opponent.Pure(kernel.SampleIndex(q.Mix, d.opponentSeat.Stream.Float64()))
	}
	r.Opponent.Action, r.Opponent.Mix = q.Action, q.Mix

	rows, m, dim, sums := g.GetRows(d.rows, q), len(p.Mix), len(r.Expected), d.totals.BeginTerm()
	if dim == 1 {
		r.Expected[0] = kernel.Dot(p.Mix, rows)
	} else {
		kernel.DotRows(r.Expected, rows, p.Mix)
	}
	if p.Action == game.NoAction && d.agentDraws {
		p = g.Agent.Pure(kernel.SampleIndex(p.Mix, d.agentSeat.Stream.Float64()))
	}
	r.Agent.Action, r.Agent.Mix = p.Action, p.Mix
	for k, reward := range r.Expected {
		sums[k] += reward
		if p.Action != game.NoAction {
			reward = rows[k*m+p.Action]
		}
		r.Actual[k] = reward
		sums[dim+k] += reward
	}
	kernel.Axpy(sums[2*dim:][:m], 1, r.Mix)
	q.AddToTotal(sums[2*dim+m:])
	if d.lifted != nil {
		d.lifted.addRound(d.problem.Vector, r)
	}

	copy(d.lastMix, r.Mix)
	if d.tracer != nil {
		err = d.tracer.recordRound(d)
	}
	d.agent.Observe(r)
	d.opponent.Observe(r)
	return err
}

// checkMoves validates the sides' average moves, which also covers built-in players.
func (d *twoPlayerRun) checkMoves(p, q []float64) error {
	if err := d.game.Agent.ValidateMix(p); err != nil {
		return fmt.Errorf("the agent's play: %w", err)
	}
	if err := d.game.Opponent.ValidateMix(q); err != nil {
		return fmt.Errorf("the opponent's play: %w", err)
	}
	return nil
}
