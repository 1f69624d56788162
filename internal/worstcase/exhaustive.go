package worstcase

import (
	"math"
	"slices"

	"github.com/approachsim/approachsim/pkg/game"
)

// maxSequenceCount is the most sequences that are always tried in full.
const maxSequenceCount = 100_000

func (s *search) countSequences() float64 {
	return math.Pow(float64(len(s.moves)), float64(s.seat.Rounds))
}

// isEnumerable reports whether to try every sequence. That finds the worst case only if the agent does not depend on draws.
func (s *search) isEnumerable() bool {
	return s.streamCount == 1 && s.countSequences() <= maxSequenceCount
}

// enumerateSequences searches depth first. Each sequence is replayed from round 1 if the budget
// allows, since a restored solver may break ties differently.
func (s *search) enumerateSequences(budget float64) (schedule, game.SearchMethod, error) {
	const maxBudgetMultiple = 2
	n, method := s.seat.Rounds, game.Exhaustive
	if len(s.moves) == 1 {
		return schedule{{n, newCycleRule(0, 0)}}, method, nil
	} else if s.problem.Game.Opponent.IsBox() {
		method = game.Heuristic // a point inside the box may be worse than every corner
	}
	replayCost := s.countSequences() / float64(len(s.moves)) * (s.startCost + float64(n)*s.roundCost)
	useSnapshots := s.useSnapshots && replayCost > maxBudgetMultiple*budget
	results := make([]candidate, len(s.moves))
	if n == 1 {
		results = results[:1]
	}
	err := s.runTasks(len(results), func(firstMove int) error {
		sim, best := s.newSimulator(0, useSnapshots), &results[firstMove]
		moves := make([]int, n)
		best.score = math.Inf(-1)
		var visit func()
		visit = func() {
			round := sim.round
			if sim.err != nil {
				return
			} else if round == n-1 { // the last move needs no reply from the agent
				scores := sim.scoreMoves(sim.view.Mix, 1)
				if moves[round] = game.FindFirstMax(scores, 0); scores[moves[round]] > best.score {
					best.score, best.schedule = scores[moves[round]], schedule{{n, newCycleRule(0, slices.Clone(moves)...)}}
				}
				return
			}
			here := sim.capturePosition(schedule{{round, newCycleRule(0, moves...)}})
			for move := range s.moves {
				if move > 0 {
					sim.restorePosition(here)
				}
				moves[round] = move
				sim.playRound(move)
				visit()
			}
		}
		if sim.startAgent(); n > 1 {
			moves[0] = firstMove
			sim.playRound(firstMove)
		}
		visit()
		return sim.err
	})
	return slices.MaxFunc(results, compareByScore).schedule, method, err
}
