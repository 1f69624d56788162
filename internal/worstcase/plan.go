package worstcase

import (
	"slices"

	"github.com/approachsim/approachsim/internal/kernel"
	"github.com/approachsim/approachsim/pkg/game"
	"github.com/approachsim/approachsim/pkg/target"
)

// A rule returns the index of the opponent's next move, given the history and the agent's mix.
type rule func(h *history, mix []float64) int

// segment is a rule that is played up to and including lastRound.
type segment struct {
	lastRound int
	rule      rule
}

// schedule is a sequence of segments from round 1. Its size does not depend on the rounds.
type schedule []segment

func (s schedule) extend(lastRound int, r rule) schedule {
	return append(slices.Clip(s), segment{lastRound, r})
}

// truncate returns the schedule up to lastRound, which it must reach.
func (s schedule) truncate(lastRound int) schedule {
	i := slices.IndexFunc(s, func(part segment) bool { return part.lastRound >= lastRound })
	return s[:i].extend(lastRound, s[i].rule)
}

// newCycleRule repeats moves, and plays moves[0] after round start.
func newCycleRule(start int, moves ...int) rule {
	return func(h *history, _ []float64) int { return moves[(h.round-start)%len(moves)] }
}

// newTrackingRule follows the mix q with the least discrepancy: it plays argmax_b (n·q_b − count_b).
func newTrackingRule(q []float64) rule {
	return func(h *history, _ []float64) (move int) {
		n, largest := float64(h.round+1), -float64(h.round+1)
		for b, weight := range q {
			if deficit := float64(n*weight) - h.counts[b]; weight > 0 && deficit > largest {
				move, largest = b, deficit
			}
		}
		return move
	}
}

// newRandomRule draws uniformly, by hashing the round with SplitMix64's finalizer, so that it has no state.
func newRandomRule(seed uint64) rule {
	return func(h *history, _ []float64) int {
		x := (seed<<48 + uint64(h.round) + 1) * 0x9e3779b97f4a7c15
		x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
		x = (x ^ x>>27) * 0x94d049bb133111eb
		return int((x ^ x>>31) % uint64(len(h.moves)))
	}
}

// chooseGreedily is the rule that maximises the next round's score.
func chooseGreedily(h *history, mix []float64) int {
	return game.FindFirstMax(h.scoreMoves(mix, 1), 0)
}

// history is what the opponent has seen of a run.
type history struct {
	game      *game.Game
	moves     []game.Move
	objective target.Objective

	round  int
	counts []float64 // of each move
	total  []float64 // of the rewards r(p, b), lifted for the objective
	err    error     // the objective's first error

	rows, reward, lifted, scores []float64
}

func newHistory(p *target.Problem, moves []game.Move) *history {
	g, objective := p.Game, p.NewObjective()
	dim := objective.Vector.Dim()
	return &history{
		game: g, moves: moves, objective: objective, counts: make([]float64, len(moves)), total: make([]float64, dim),
		rows: make([]float64, g.Dim*g.Agent.Size), reward: make([]float64, g.Dim), lifted: make([]float64, dim), scores: make([]float64, len(moves)),
	}
}

// computeReward sets h.reward to r(mix, move) and h.lifted to its lift, and returns the rewards of the agent's actions.
func (h *history) computeReward(mix []float64, move int) (rows []float64) {
	rows = h.game.GetRows(h.rows, h.moves[move])
	kernel.DotRows(h.reward, rows, mix)
	h.objective.Vector.Lift(h.lifted, mix, h.moves[move], h.reward)
	return rows
}

// addRound records a round, and returns what computeReward does.
func (h *history) addRound(mix []float64, move int) (rows []float64) {
	rows = h.computeReward(mix, move)
	kernel.Axpy(h.total, 1, h.lifted)
	h.counts[move]++
	h.round++
	return rows
}

func (h *history) evaluateAverage(total []float64, rounds int) float64 {
	kernel.Scale(h.lifted, 1/float64(rounds), total)
	score, err := h.objective.Evaluate(h.lifted)
	if h.err == nil {
		h.err = err
	}
	return score
}

// computeScore returns the objective at the present average.
func (h *history) computeScore() float64 { return h.evaluateAverage(h.total, h.round) }

// scoreMoves returns the score after each move is played repeatCount times against a constant mix.
func (h *history) scoreMoves(mix []float64, repeatCount int) []float64 {
	for move := range h.scores {
		h.computeReward(mix, move)
		for k, total := range h.total {
			h.lifted[k] = total + float64(float64(repeatCount)*h.lifted[k])
		}
		h.scores[move] = h.evaluateAverage(h.lifted, h.round+repeatCount)
	}
	return h.scores
}

// Plan is the result of a search. It is read-only, so replications share it.
type Plan struct {
	Method game.SearchMethod

	problem  *target.Problem
	moves    []game.Move
	schedule schedule // nil for the adversary's rule
}

// NewPlayer returns an opponent that plays the plan, or nil if the plan is the adversary's rule.
func (p *Plan) NewPlayer() game.Player {
	if p.schedule == nil {
		return nil
	}
	return &planPlayer{newHistory(p.problem, p.moves), p.schedule}
}

type planPlayer struct {
	history   *history
	remaining schedule
}

func (p *planPlayer) Play(r *game.Round) (game.Move, error) {
	for len(p.remaining) > 1 && r.Number > p.remaining[0].lastRound {
		p.remaining = p.remaining[1:]
	}
	move := p.remaining[0].rule(p.history, r.Mix)
	p.history.addRound(r.Mix, move)
	return p.history.moves[move], p.history.err
}

func (*planPlayer) Observe(*game.Round) {}
