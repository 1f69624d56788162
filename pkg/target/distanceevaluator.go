package target

import (
	"math"

	"github.com/approachsim/approachsim/internal/convex"
	"github.com/approachsim/approachsim/internal/kernel"
	"github.com/approachsim/approachsim/pkg/game"
)

// distanceEvaluator is the adversary for a set whose projection is costly. Each
// projection gives a point of the set, and so an upper bound on every action's
// distance; only the actions that might still be worst are projected.
type distanceEvaluator struct {
	problem    *Problem
	set        convex.Set
	roundCount float64

	total, next, nearest []float64
	averages             []float64 // that each action would give, by coordinate
	bounds, scores       []float64 // by action; a bound is squared, and −1 once the action is projected
	squaredDistances     []float64
}

func newDistanceEvaluator(p *Problem, set convex.Set) *distanceEvaluator {
	d, n := p.Game.Dim, p.Game.Opponent.Size
	g := &distanceEvaluator{
		problem: p, set: set, total: make([]float64, d), next: make([]float64, d), nearest: make([]float64, d),
		averages: make([]float64, d*n), bounds: make([]float64, n), scores: make([]float64, n), squaredDistances: make([]float64, n),
	}
	set.Project(g.nearest, g.total)
	return g
}

func (g *distanceEvaluator) FindWorstMove(mix []float64) (game.Move, error) {
	playedGame, n, roundWeight, tieTolerance := g.problem.Game, len(g.scores), 1/(g.roundCount+1), g.problem.tieTolerance
	columns := playedGame.GetColumns(g.averages, game.Mixed(mix))
	for k, total := range g.total {
		for b, reward := range columns[k*n:][:n] {
			g.averages[k*n+b] = (total + reward) * roundWeight
		}
	}
	for b := range g.scores {
		g.bounds[b], g.scores[b] = math.Inf(1), math.Inf(-1)
	}
	for worst := 0.0; ; {
		g.tightenBounds()
		b := kernel.ArgMax(g.bounds)
		if g.bounds[b] < 0 || math.Sqrt(g.bounds[b]) < worst-2*tieTolerance {
			break
		}
		g.scores[b], g.bounds[b] = g.set.Project(g.nearest, g.getAverage(b)), -1
		if worst = max(worst, g.scores[b]); worst == 0 {
			// Inside the set the bounds are uninformative, so compute each action's depth.
			for b := range g.scores {
				g.scores[b] = g.set.GetSignedDistance(g.getAverage(b))
			}
			break
		}
	}
	return playedGame.Opponent.Pure(game.FindFirstMax(g.scores, tieTolerance)), nil
}

func (g *distanceEvaluator) getAverage(b int) []float64 {
	for k := range g.next {
		g.next[k] = g.averages[k*len(g.scores)+b]
	}
	return g.next
}

// tightenBounds lowers each bound to the distance from the last projection.
func (g *distanceEvaluator) tightenBounds() {
	n := len(g.squaredDistances)
	clear(g.squaredDistances)
	for k, c := range g.nearest {
		for b, x := range g.averages[k*n:][:n] {
			g.squaredDistances[b] += (x - c) * (x - c)
		}
	}
	for b, square := range g.squaredDistances {
		if square < g.bounds[b] {
			g.bounds[b] = square
		}
	}
}

func (g *distanceEvaluator) Observe(r *game.Round) {
	g.roundCount++
	kernel.Axpy(g.total, 1, r.Expected)
}
