package target

import (
	"math"

	"github.com/approachsim/approachsim/internal/kernel"
	"github.com/approachsim/approachsim/pkg/game"
)

// regretEvaluator scores each action by the regret vector that would result: by the
// length of its positive part if usesNorm is set and there is one, or else by
// its largest entry.
type regretEvaluator struct {
	utility       *game.Game
	weights       []float64 // that project the played game on utility
	usesNorm      bool
	utilityRange  float64
	ordinaryRange float64   // spread without penalties, which must not widen a tie
	matrix        []float64 // the utilities, by the agent's action
	regrets       []float64 // summed over the rounds

	mixUtilities, utilities, scores []float64
}

func newRegretEvaluator(utility *game.Game, weights []float64, ordinaryRange float64, usesNorm bool) MoveEvaluator {
	m, n := utility.Agent.Size, utility.Opponent.Size
	return &regretEvaluator{
		utility: utility, weights: weights, usesNorm: usesNorm, utilityRange: utility.GetRange(0), ordinaryRange: ordinaryRange,
		matrix: utility.ListRewards(), regrets: make([]float64, m),
		mixUtilities: make([]float64, n), utilities: make([]float64, m), scores: make([]float64, n),
	}
}

func (g *regretEvaluator) FindWorstMove(mix []float64) (game.Move, error) {
	utility := g.utility
	mixUtilities, largest := utility.GetColumns(g.mixUtilities, game.Mixed(mix)), kernel.Max(g.regrets)
	// A round moves a regret by at most the spread, so most actions cannot matter.
	if g.usesNorm && largest+g.utilityRange > 0 {
		kernel.SumSquaredExcesses(g.scores, g.regrets, g.matrix, mixUtilities, -g.utilityRange)
		if worst := kernel.Max(g.scores); worst > squaredSumRounding*g.ordinaryRange*g.ordinaryRange {
			return utility.Opponent.Pure(game.FindFirstMax(g.scores, sumRounding*worst)), nil
		}
	}
	tieTolerance := sumRounding * (g.ordinaryRange + math.Abs(largest))
	kernel.FindColumnMaxima(g.scores, g.regrets, g.matrix, largest-g.utilityRange-max(tieTolerance, minPositive))
	kernel.Axpy(g.scores, -1, mixUtilities)
	return utility.Opponent.Pure(game.FindFirstMax(g.scores, tieTolerance)), nil
}

func (g *regretEvaluator) Observe(r *game.Round) {
	kernel.AddShifted(g.regrets, g.utility.GetRows(g.utilities, r.Opponent), kernel.Dot(g.weights, r.Expected))
}
