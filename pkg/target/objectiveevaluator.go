package target

import (
	"cmp"
	"math"
	"slices"

	"github.com/approachsim/approachsim/internal/kernel"
	"github.com/approachsim/approachsim/pkg/game"
)

// objectiveEvaluator scores each move by the objective at the resulting lifted average.
// In a box it searches the vertices greedily, a coordinate at a time.
type objectiveEvaluator struct {
	vector       game.Vector
	space        *game.Space
	rewardSet    game.RewardSet
	objective    func(average []float64) (float64, error)
	tieTolerance float64

	roundCount                 float64
	total, reward, nextAverage []float64
	scores                     []float64
	vertex, trial              []float64 // for a box: the move, and the lifted average of another
}

// maxVertexSweeps limits the passes of a box's search over its coordinates.
const maxVertexSweeps = 4

func newObjectiveEvaluator(g *game.Game, objective Objective) *objectiveEvaluator {
	vector := objective.Vector
	d, n := vector.Dim(), g.Opponent.Size
	return &objectiveEvaluator{
		vector: vector, space: &g.Opponent, rewardSet: vector.NewRewardSet(), objective: objective.Evaluate, tieTolerance: objective.tieTolerance,
		total: make([]float64, d), reward: make([]float64, d), nextAverage: make([]float64, d), trial: make([]float64, d),
		scores: make([]float64, n), vertex: make([]float64, n),
	}
}

func (g *objectiveEvaluator) FindWorstMove(mix []float64) (move game.Move, err error) {
	g.rewardSet.SetMix(mix)
	roundWeight := 1 / (g.roundCount + 1)
	if g.space.IsBox() {
		return game.Mixed(g.vertex), g.searchVertices(roundWeight)
	}
	for b := range g.scores {
		g.rewardSet.GetReward(g.nextAverage, b)
		for k, total := range g.total {
			g.nextAverage[k] = (total + g.nextAverage[k]) * roundWeight
		}
		if g.scores[b], err = g.objective(g.nextAverage); err != nil {
			return move, err
		}
	}
	return g.space.Pure(game.FindFirstMax(g.scores, g.tieTolerance)), nil
}

// searchVertices starts from the lowest vertex or the highest, whichever is worse,
// and flips each coordinate that then raises the objective.
func (g *objectiveEvaluator) searchVertices(roundWeight float64) error {
	low, high := g.space.Low, g.space.High
	kernel.Scale(g.nextAverage, roundWeight, g.total)
	copy(g.trial, g.nextAverage)
	for j := range low {
		g.rewardSet.GetReward(g.reward, j)
		kernel.Axpy(g.nextAverage, roundWeight*low[j], g.reward)
		kernel.Axpy(g.trial, roundWeight*high[j], g.reward)
	}
	worst, err := g.objective(g.nextAverage)
	// acceptTrial moves to g.trial if its objective is larger.
	acceptTrial := func() bool {
		objective, trialError := g.objective(g.trial)
		if err = cmp.Or(err, trialError); !(objective > worst+g.tieTolerance) {
			return false
		}
		worst, g.nextAverage, g.trial = objective, g.trial, g.nextAverage
		return true
	}
	if copy(g.vertex, low); acceptTrial() {
		copy(g.vertex, high)
	}
	for sweep, moved := 0, true; sweep < maxVertexSweeps && moved && err == nil; sweep++ {
		moved = false
		for j, coordinate := range g.vertex {
			other := low[j]
			if coordinate == other {
				other = high[j]
			}
			g.rewardSet.GetReward(g.reward, j)
			copy(g.trial, g.nextAverage)
			if kernel.Axpy(g.trial, roundWeight*(other-coordinate), g.reward); acceptTrial() {
				g.vertex[j], moved = other, true
			}
		}
	}
	return err
}

func (g *objectiveEvaluator) Observe(r *game.Round) {
	g.roundCount++
	g.vector.Lift(g.reward, r.Mix, r.Opponent, r.Expected)
	kernel.Axpy(g.total, 1, g.reward)
}

// computeOrthantDistance is the distance from the negative orthant, or minus the depth in it.
func computeOrthantDistance(regrets []float64) float64 {
	square := 0.0
	for _, r := range regrets {
		square += max(r, 0) * max(r, 0)
	}
	if square == 0 {
		return slices.Max(regrets)
	}
	return math.Sqrt(square)
}
