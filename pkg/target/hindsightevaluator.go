package target

import (
	"math"

	"github.com/approachsim/approachsim/internal/kernel"
	"github.com/approachsim/approachsim/pkg/game"
)

// shortfallTieTolerance is the rounding error, as a fraction of a range.
const shortfallTieTolerance = 1e-13

// computeShortfall is how far v falls short of the response to rows, as a fraction of the range.
func (o *liftedOracle) computeShortfall(v, rows []float64) (float64, error) {
	_, err := o.findBestReward(o.mix, rows)
	return (o.rule.computeObjective(o.reward) - o.rule.computeObjective(v)) / math.Max(o.extent, minPositive), err
}

func (o *liftedOracle) NewObjective() Objective {
	g, played := o.newLiftedOracle(), o.problem.Game
	unscaled := make([]float64, len(g.scale))
	return Objective{
		Vector: g.vector, Cost: estimateGoalCost(played), tieTolerance: shortfallTieTolerance,
		Evaluate: func(x []float64) (float64, error) {
			v, y := unscaleLifted(unscaled, x, g.scale, played.Dim)
			shortfall, err := g.computeShortfall(v, played.GetRows(g.rows, game.Mixed(y)))
			return max(shortfall, g.rule.computeViolation(v)), err
		},
		newFastEvaluator: func() MoveEvaluator {
			return &hindsightEvaluator{
				liftedOracle: g, totalRows: make([]float64, len(g.rows)), total: make([]float64, played.Dim),
				columns: make([]float64, played.Dim*played.Opponent.Size), scores: make([]float64, played.Opponent.Size),
				violations: make([]float64, played.Opponent.Size),
			}
		},
	}
}

// estimateGoalCost returns the operations of a goal's response: the rewards against q, and a linear program on them.
func estimateGoalCost(g *game.Game) float64 {
	return float64(200 + g.Agent.Size*g.Dim*(20+g.Opponent.Size/2+2*min(g.Agent.Size, g.Dim)))
}

// hindsightEvaluator scores each action by the shortfall from hindsight that would
// result, or by the violation if there is a larger one; each as a fraction of its range.
type hindsightEvaluator struct {
	*liftedOracle
	roundCount                  float64
	totalRows, total            []float64
	columns, scores, violations []float64
}

func (g *hindsightEvaluator) FindWorstMove(mix []float64) (game.Move, error) {
	playedGame := g.problem.Game
	columns, n, roundWeight := playedGame.GetColumns(g.columns, game.Mixed(mix)), playedGame.Opponent.Size, 1/(g.roundCount+1)
	for b := range g.scores {
		kernel.Scale(g.rows, roundWeight, playedGame.GetRows(g.rows, playedGame.Opponent.Pure(b)))
		kernel.Axpy(g.rows, roundWeight, g.totalRows)
		for k, total := range g.total {
			g.average[k] = (total + columns[k*n+b]) * roundWeight
		}
		shortfall, err := g.computeShortfall(g.average, g.rows)
		if err != nil {
			return game.Move{}, err
		}
		g.violations[b] = g.rule.computeViolation(g.average)
		g.scores[b] = max(shortfall, g.violations[b])
	}
	const tie = shortfallTieTolerance
	worst := game.FindFirstMax(g.scores, tie)
	// Among tied actions, prefer the one with the largest constraint violation.
	maxScore := g.scores[worst]
	for b, score := range g.scores {
		if score >= maxScore-tie && g.violations[b] > g.violations[worst]+tie {
			worst = b
		}
	}
	return playedGame.Opponent.Pure(worst), nil
}

func (g *hindsightEvaluator) Observe(r *game.Round) {
	g.roundCount++
	kernel.Axpy(g.total, 1, r.Expected)
	kernel.Axpy(g.totalRows, 1, g.problem.Game.GetRows(g.rows, r.Opponent))
}
