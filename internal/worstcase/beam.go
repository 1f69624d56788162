package worstcase

import (
	"cmp"
	"math"
	"slices"
)

const (
	// The maxima, at effort 1, keep a short run from spending the whole budget.
	minBeamWidth, maxPlainWidth, maxTotalWidth = 2, 500, 2000
	// beamCount is the number of beams: a plain one, and one with shareByMix.
	beamCount = 2
	// maxBeamState limits the numbers in one generation of snapshots.
	maxBeamState = 1 << 22
	// rankCost is the operations that sorting and merging take for one successor.
	rankCost = 150
)

// chooseBeamWidths returns the largest widths of the beams within the budget, or zeros, and their cost.
func (s *search) chooseBeamWidths(length int, budget float64) (widths [beamCount]int, cost float64) {
	cost = float64(length) * (s.roundCost + float64(len(s.moves))*(s.scoreCost+rankCost))
	total := int(max(0, min(budget/cost, s.effort*maxTotalWidth, float64(maxBeamState/(s.stateSize+1)))))
	plain := min(total/beamCount, int(s.effort*maxPlainWidth))
	if !s.useSnapshots || plain < minBeamWidth {
		return widths, 0
	}
	return [...]int{plain, total - plain}, float64(total) * cost
}

// edge is a move from the node at index parent of the previous generation.
type edge struct{ parent, move int32 }

// searchBeam extends start to horizon. Restored solvers round differently, and some strategies amplify that
// over thousands of rounds. So it commits beamWindow rounds at a time to a simulator that is never restored.
func (s *search) searchBeam(start position, horizon, width int, shareByMix bool) (schedule, error) {
	const beamWindow, lookahead = 400, 40
	exact, sim := s.newSimulator(0, true), s.newSimulator(0, true)
	exact.restorePosition(position{schedule: start.schedule})
	var moves []int
	for exact.round < horizon && exact.err == nil && sim.err == nil {
		sim.restorePosition(exact.capturePosition(nil))
		window := sim.findBeamMoves(min(exact.round+beamWindow+lookahead, horizon), width, shareByMix)
		if exact.round+len(window) < horizon {
			window = window[:min(len(window), beamWindow)]
		}
		exact.playUntil(exact.round+len(window), newCycleRule(exact.round, window...))
		moves = append(moves, window...)
	}
	return start.schedule.extend(horizon, newCycleRule(start.getRound(), moves...)), cmp.Or(exact.err, sim.err)
}

// findBeamMoves keeps, in each round up to horizon, the width distinct states with the highest scores.
// It returns the moves that lead to the best, or nil after an error. Similar states can fill a beam, so it
// keeps one for each score or, with shareByMix, divides the width among the distinct mixes.
func (s *simulator) findBeamMoves(horizon, width int, shareByMix bool) []int {
	type successor struct {
		edge
		score float64
	}
	if s.err != nil {
		return nil
	}
	var successors []successor
	var generations [][]edge
	snapshots, nextSnapshots, seen := [][]float64{s.state.Save(nil, s)}, [][]float64{}, map[uint64]bool{}
	// The successors of a snapshot are scored when it is saved, while the simulator is in that state.
	appendSuccessors := func(dst []successor, parent int) []successor {
		for move, score := range s.scoreMoves(s.view.Mix, 1) {
			dst = append(dst, successor{edge{int32(parent), int32(move)}, score})
		}
		return dst
	}
	nextSuccessors, countByMix := appendSuccessors(nil, 0), map[uint64]int{}
	for round := s.round + 1; ; round++ {
		successors, nextSuccessors = nextSuccessors, successors[:0]
		slices.SortFunc(successors, func(a, b successor) int {
			return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(a.parent, b.parent), cmp.Compare(a.move, b.move))
		})
		if round == horizon {
			generations = append(generations, []edge{successors[0].edge})
			break
		}
		if !shareByMix {
			successors = slices.CompactFunc(successors, func(a, b successor) bool {
				return hashSnapshot([]float64{a.score}) == hashSnapshot([]float64{b.score})
			})
		}
		edges := make([]edge, 0, min(width, len(successors)))
		maxPerMix := width
		if shareByMix {
			maxPerMix = max(1, width/(2*max(len(countByMix), 1)))
		}
		clear(seen)
		clear(countByMix)
		for _, next := range successors[:min(len(successors), 2*width)] {
			if len(edges) == len(nextSnapshots) {
				nextSnapshots = append(nextSnapshots, nil)
			}
			s.state.Restore(snapshots[next.parent], s)
			if s.playRound(int(next.move)); s.err != nil {
				return nil
			}
			snapshot := &nextSnapshots[len(edges)]
			*snapshot = s.state.Save((*snapshot)[:0], s)
			if key, mixKey := hashSnapshot(*snapshot), hashSnapshot(s.view.Mix); !seen[key] && countByMix[mixKey] < maxPerMix {
				countByMix[mixKey]++
				seen[key], nextSuccessors = true, appendSuccessors(nextSuccessors, len(edges))
				if edges = append(edges, next.edge); len(edges) == width {
					break
				}
			}
		}
		generations, snapshots, nextSnapshots = append(generations, edges), nextSnapshots, snapshots
	}
	moves := make([]int, len(generations))
	for i, index := len(moves)-1, int32(0); i >= 0; i-- {
		moves[i], index = int(generations[i][index].move), generations[i][index].parent
	}
	return moves
}

// hashSnapshot ignores the last 20 bits of each number, so that states that differ only by the order of summation merge.
func hashSnapshot(snapshot []float64) (hash uint64) {
	const ignoredBits = 20
	for _, x := range snapshot {
		hash = (hash ^ (math.Float64bits(x+0)+1<<(ignoredBits-1))>>ignoredBits) * 0x9e3779b97f4a7c15
		hash ^= hash >> 32
	}
	return hash
}
