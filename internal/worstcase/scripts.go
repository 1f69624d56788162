package worstcase

import (
	"cmp"
	"math"
	"slices"

	"github.com/approachsim/approachsim/pkg/game"
)

// script is a two-phase script: a base rule, and then a tail for the last tailLength rounds.
type script struct {
	base rule
	// The rest describes its best form at the last horizon at which it was scored.
	score               float64
	horizon, tailLength int
	tail                int // a move, or greedyTail
}

const (
	greedyTail = -1
	// maxTailMoves is the most constant tails that are tried at one branch.
	maxTailMoves = 4
	// shortTailFactor·√n separates the tails that exploit a 1/√n learning rate from those that are a fraction of the run.
	shortTailFactor = 8
)

func isShortTail(length, horizon int) bool {
	return float64(length) <= shortTailFactor*math.Sqrt(float64(horizon))
}

func newTailRule(tail int) rule {
	if tail == greedyTail {
		return chooseGreedily
	}
	return newCycleRule(0, tail)
}

// extrapolate appends the script to prefix. At another horizon than its own, a short tail grows as √n and a long one as n.
func (c *script) extrapolate(prefix schedule, horizon int) schedule {
	growth := float64(horizon) / float64(c.horizon)
	if isShortTail(c.tailLength, c.horizon) {
		growth = math.Sqrt(growth)
	}
	switchRound := max(horizon-int(growth*float64(c.tailLength)), position{schedule: prefix}.getRound())
	return prefix.extend(switchRound, c.base).extend(horizon, newTailRule(c.tail))
}

// scoreScript plays the base rule from start, branches into the tails at each of tailLengths
// rounds before horizon, and stores the best. tailLengths descends to 0.
func (s *search) scoreScript(c *script, start position, horizon int, tailLengths []int) error {
	type variant struct {
		tailLength, tail int
		score            float64
	}
	var variants []variant
	for streamIndex := range s.streamCount {
		sim, next := s.newSimulator(streamIndex, s.useSnapshots), 0
		sim.restorePosition(start)
		for _, length := range tailLengths {
			sim.playUntil(horizon-length, c.base)
			if streamIndex == 0 {
				for _, tail := range sim.listTails(length, horizon) {
					variants = append(variants, variant{length, tail, 0})
				}
			}
			branch := sim.capturePosition(start.schedule.extend(horizon-length, c.base))
			for ; next < len(variants) && variants[next].tailLength == length; next++ {
				sim.playUntil(horizon, newTailRule(variants[next].tail))
				if variants[next].score += sim.computeScore() / float64(s.streamCount); length > 0 {
					sim.restorePosition(branch)
				}
			}
		}
		if sim.err != nil {
			return sim.err
		}
	}
	slices.Reverse(variants) // of equal scores, take the shortest tail
	best := slices.MaxFunc(variants, func(a, b variant) int { return cmp.Compare(a.score, b.score) })
	c.score, c.horizon, c.tailLength, c.tail = best.score, horizon, best.tailLength, best.tail
	return nil
}

// listTails returns the greedy tail if it is short, and the moves that would score most if the agent kept its mix.
func (s *simulator) listTails(length, horizon int) (tails []int) {
	if length == 0 {
		return []int{0}
	}
	scores := s.scoreMoves(s.view.Mix, length)
	for range min(len(scores), maxTailMoves) {
		move := game.FindFirstMax(scores, 0)
		tails, scores[move] = append(tails, move), math.Inf(-1)
	}
	if isShortTail(length, horizon) {
		tails = append(tails, greedyTail)
	}
	return tails
}

// chooseScripts returns the finest grid of tail lengths at which the budget covers enough scripts, their count, and the cost.
func (s *search) chooseScripts(length, horizon, maxCount int, budget float64) (tailLengths []int, count int, cost float64) {
	minCount := 8
	if length == s.seat.Rounds {
		minCount = 28 // no earlier stage has ranked the scripts
	}
	root := math.Sqrt(float64(horizon))
	for _, grid := range []struct{ longest, shortest, ratio float64 }{
		{float64(length), 1, math.Sqrt2}, {float64(length), 1, 2}, {float64(length) / 2, root / 2, 2}, {4 * root, root, 2}, {2 * root, 2 * root, 2},
	} {
		tailLengths = nil
		for k := grid.longest; k >= grid.shortest; k /= grid.ratio {
			tailLengths = append(tailLengths, min(int(math.Round(k)), length))
		}
		tailLengths = slices.Compact(append(tailLengths, 0))
		cost = s.estimateScriptCost(length, horizon, tailLengths)
		if count = int(max(0, min(budget/cost, float64(maxCount)))); count >= min(minCount, maxCount) {
			break
		}
	}
	return tailLengths, count, float64(count) * cost
}

func (s *search) estimateScriptCost(length, horizon int, tailLengths []int) float64 {
	tailCount, movesCost := float64(min(len(s.moves), maxTailMoves)), float64(len(s.moves))*s.scoreCost
	cost := s.startCost + float64(length)*s.roundCost
	for _, k := range tailLengths[:len(tailLengths)-1] {
		replayCost := 0.0
		if !s.useSnapshots {
			replayCost = s.startCost + float64(horizon-k)*s.roundCost
		}
		if cost += movesCost + tailCount*(replayCost+float64(k)*s.roundCost); isShortTail(k, horizon) {
			cost += replayCost + float64(k)*(s.roundCost+movesCost)
		}
	}
	return cost * float64(s.streamCount)
}
