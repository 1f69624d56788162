package lifting

import (
	"github.com/approachsim/approachsim/internal/kernel"
	"github.com/approachsim/approachsim/pkg/game"
)

// NewRegrets returns the lifting of §5.1b, whose reward is the regret vector
// u(·, q) − u(p, q). utility is the game projected on weights.
func NewRegrets(utility *game.Game, weights []float64) game.Vector { return &regrets{utility, weights} }

type regrets struct {
	utility *game.Game
	weights []float64
}

func (v *regrets) Dim() int             { return v.utility.Agent.Size }
func (v *regrets) GetOrigin() []float64 { return make([]float64, v.Dim()) }

func (v *regrets) Lift(dst, _ []float64, q game.Move, reward []float64) {
	playedUtility := game.ScalarizeReward(v.weights, reward)
	for a, u := range v.utility.GetRows(dst, q) {
		dst[a] = u - playedUtility
	}
}

func (v *regrets) ComputeSpan() (float64, bool) {
	if u := v.utility; u.HasBox() {
		// In a game of experts, two opposite regret vectors have the maximum norm G.
		computeBound := func() float64 { return 2 * u.ComputeAgentStakes().Radius }
		if u.IsDiagonal() {
			return computeBound(), true
		}
		return computeBoxSpan(u, NewRegrets(u, []float64{1}), computeBound)
	}
	return computeDiameter(v.utility.ListExtremeRegrets(), v.Dim(), 1)
}

func (v *regrets) NewSaddleSolver() game.SaddleSolver {
	return &regretsSolver{projectedSolver{game: v.utility, weights: make([]float64, 1)}, make([]float64, v.utility.Opponent.Size)}
}

type regretsSolver struct {
	projectedSolver
	offset []float64
}

// Solve uses λ · r(a, b) = u(λ, b) − (Σλ) u(a, b).
func (s *regretsSolver) Solve(direction []float64) (*game.Solution, error) {
	s.weights[0] = -kernel.Sum(direction)
	return s.solveWithOffset(s.weights, s.game.GetColumns(s.offset, game.Mixed(direction)))
}

func (v *regrets) NewRewardSet() game.RewardSet {
	n := v.utility.Opponent.Size
	set := &regretsRewardSet{utility: v.utility, mixUtilities: make([]float64, n), squaredNorms: make([]float64, n), distances: make([]float64, n)}
	return adaptToOpponent(v.utility, set, v.Dim())
}

type regretsRewardSet struct {
	utility                               *game.Game
	mixUtilities, squaredNorms, distances []float64 // by b: u(p, b), ‖r(p, b)‖², and the result
	scratch                               []float64
}

func (s *regretsRewardSet) SetMix(p []float64) {
	s.utility.GetColumns(s.mixUtilities, game.Mixed(p))
	if s.utility.Opponent.IsBox() {
		return // boxRewardSet calls only GetReward
	}
	s.scratch = append(s.scratch[:0], p...)
	for b := range s.squaredNorms {
		s.GetReward(s.scratch, b)
		s.squaredNorms[b] = kernel.Dot(s.scratch, s.scratch)
	}
}

// ComputeSquaredDistances uses x · r(p, b) = u(x, b) − (Σx) u(p, b).
func (s *regretsRewardSet) ComputeSquaredDistances(x []float64) []float64 {
	squaredNorm, sum := kernel.Dot(x, x), kernel.Sum(x)
	for b, product := range s.utility.GetColumns(s.distances, game.Mixed(x)) {
		s.distances[b] = squaredNorm - 2*(product-sum*s.mixUtilities[b]) + s.squaredNorms[b]
	}
	return s.distances
}

func (s *regretsRewardSet) GetReward(dst []float64, b int) {
	for a, u := range s.utility.GetRows(dst, s.utility.Opponent.Pure(b)) {
		dst[a] = u - s.mixUtilities[b]
	}
}
