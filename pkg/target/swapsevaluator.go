package target

import (
	"math"

	"github.com/approachsim/approachsim/internal/kernel"
	"github.com/approachsim/approachsim/pkg/game"
)

// swapsEvaluator scores each action by the length of the positive regrets that
// would result, or, if no action leaves one, by the largest regret. Row j of them
// is pⱼ (Rⱼ/pⱼ + u(·, b) − u(j, b)), a multiple of a vector of external regrets.
type swapsEvaluator struct {
	utility           *game.Game
	ordinaryRange     float64   // of the utility; penalties must not widen a tie
	matrix            []float64 // the utilities, by the agent's action
	regrets, scratch  []float64
	scores, rowScores []float64 // by action, over the rows that the mix can change
}

func newSwapsEvaluator(u *game.Game) *swapsEvaluator {
	m, n := u.Agent.Size, u.Opponent.Size
	return &swapsEvaluator{
		utility: u, ordinaryRange: u.ComputeOrdinaryRange(0), matrix: u.ListRewards(), regrets: make([]float64, m*m), scratch: make([]float64, m),
		scores: make([]float64, n), rowScores: make([]float64, n),
	}
}

// negligibleWeight is a weight too small to move its row of regrets.
const negligibleWeight = 1e-18

func (g *swapsEvaluator) FindWorstMove(mix []float64) (game.Move, error) {
	u, m, n := g.utility, len(mix), len(g.scores)
	spread := u.GetRange(0)
	clear(g.scores)
	for j, weight := range mix {
		if weight > negligibleWeight {
			kernel.Scale(g.scratch, 1/weight, g.regrets[j*m:])
			kernel.SumSquaredExcesses(g.rowScores, g.scratch, g.matrix, g.matrix[j*n:], -spread)
			kernel.Axpy(g.scores, weight*weight, g.rowScores)
		}
	}
	if worst := kernel.Max(g.scores); worst > squaredSumRounding*g.ordinaryRange*g.ordinaryRange {
		return u.Opponent.Pure(game.FindFirstMax(g.scores, sumRounding*worst)), nil
	}
	kernel.Fill(g.scores, math.Inf(-1))
	for j, weight := range mix {
		if weight > negligibleWeight {
			kernel.Scale(g.scratch, 1/weight, g.regrets[j*m:])
			g.scratch[j] = math.Inf(-1)
			kernel.FindColumnMaxima(g.rowScores, g.scratch, g.matrix, math.Inf(-1))
			for b, playedUtility := range g.matrix[j*n:][:n] {
				g.scores[b] = max(g.scores[b], weight*(g.rowScores[b]-playedUtility))
			}
		}
	}
	return u.Opponent.Pure(game.FindFirstMax(g.scores, sumRounding*g.ordinaryRange)), nil
}

func (g *swapsEvaluator) Observe(r *game.Round) {
	game.AddSwapRegrets(g.regrets, r.Mix, g.utility.GetRows(g.scratch, r.Opponent))
}
