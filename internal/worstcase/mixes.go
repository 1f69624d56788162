package worstcase

import (
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat/combin"

	"github.com/approachsim/approachsim/internal/kernel"
	"github.com/approachsim/approachsim/pkg/game"
)

// maxCornerCount is the most corners of a box that serve as the opponent's moves.
const maxCornerCount = 64

// listMoves returns the opponent's actions, or corners of its box: all of them if they are
// few, and otherwise the lowest, the highest, the neighbours of both, and random ones.
func listMoves(space *game.Space) (moves []game.Move) {
	if !space.IsBox() {
		for b := range space.Size {
			moves = append(moves, space.Pure(b))
		}
		return moves
	}
	corners := space.ListVertices(maxCornerCount)
	if corners == nil {
		corners = [][]float64{space.Low, space.High}
		for j := range min(space.Size, maxCornerCount/4) {
			low, high := slices.Clone(space.Low), slices.Clone(space.High)
			low[j], high[j] = high[j], low[j]
			corners = append(corners, low, high)
		}
		for stream := game.NewStream(0, 0, searchSide); len(corners) < maxCornerCount; {
			corner := slices.Clone(space.Low)
			for j, high := range space.High {
				if stream.Float64() < 0.5 {
					corner[j] = high
				}
			}
			corners = append(corners, corner)
		}
	}
	for _, corner := range corners {
		moves = append(moves, game.Mixed(corner))
	}
	return moves
}

// listScripts returns the base rules to try, the most promising first.
func (s *search) listScripts(budget float64) (scripts []*script) {
	const maxGridSize, maxCycleMoves = 24, 4
	count := len(s.moves)
	add := func(r rule) { scripts = append(scripts, &script{base: r}) }
	var tracked [][]float64
	track := func(q []float64) {
		if !slices.ContainsFunc(tracked, func(other []float64) bool { return kernel.Distance(q, other) < 1e-9 }) {
			tracked = append(tracked, q)
			add(newTrackingRule(q))
		}
	}
	add(newRandomRule(1))
	track(slices.Repeat([]float64{1 / float64(count)}, count))
	for _, q := range s.findTightMixes(budget) {
		track(q)
	}
	add(newRandomRule(2))
	add(newRandomRule(3))
	all := make([]int, count)
	for b := range all {
		all[b] = b
	}
	add(newCycleRule(0, all...))
	for _, b := range all[:min(count, maxCycleMoves)] {
		for _, c := range all[:min(count, maxCycleMoves)] {
			add(newCycleRule(0, b, c))
		}
	}
	// The grid has the mixes whose weights are multiples of 1/steps: the ways to place count−1 bars among steps stars.
	steps := 1
	for count > 1 && combin.GeneralizedBinomial(float64(steps+count), float64(count-1)) <= maxGridSize+0.5 {
		steps++
	}
	if steps > 1 {
		for _, bars := range combin.Combinations(steps+count-1, count-1) {
			q, previous := make([]float64, count), -1
			for b, bar := range append(bars, steps+count-1) {
				q[b], previous = float64(bar-previous-1)/float64(steps), bar
			}
			track(q)
		}
	}
	return scripts
}

// findTightMixes returns the opponent's minimax mixes along normals of the target. They keep the
// average at its boundary; for regrets, they make several actions equally good.
func (s *search) findTightMixes(budget float64) (mixes [][]float64) {
	const maxDirections, budgetShare = 40, 0.05
	p := s.problem
	if p.Game.Opponent.IsBox() {
		return nil
	}
	directionCount := int(min(maxDirections, budgetShare*budget/s.coldSolveCost))
	if p.Utility != nil && directionCount > 0 {
		if solution, err := p.Game.FindSaddlePoint(nil); err == nil {
			mixes = append(mixes, solution.OpponentMix)
		}
	}
	solver, rng := p.NewSaddleSolver(), rand.New(game.NewStream(0, 1, searchSide))
	projector, _ := p.NewProjector()
	point, direction := make([]float64, p.GetDim()), make([]float64, p.GetDim())
	for i := range directionCount - 1 {
		// Every other point is positive in two or three coordinates only.
		for k := range point {
			if point[k] = rng.NormFloat64() * p.Span; i%2 == 0 {
				point[k] = -p.Span
			}
		}
		for range (1 - i%2) * (2 + i/2%2) {
			point[rng.IntN(len(point))] = (0.5 + rng.Float64()) * p.Span
		}
		// A failed projection or solve only costs a candidate.
		if clear(direction); projector != nil {
			_, _ = projector.Project(direction, point)
		}
		kernel.Axpy(direction, -1, point)
		if solution, err := solver.Solve(direction); err == nil {
			mixes = append(mixes, slices.Clone(solution.OpponentMix))
		}
	}
	return mixes
}
