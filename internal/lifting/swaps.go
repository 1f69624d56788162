package lifting

import (
	"math"
	"slices"

	"github.com/approachsim/approachsim/internal/kernel"
	"github.com/approachsim/approachsim/pkg/game"
)

// NewSwaps returns the lifting for internal regret, whose reward at [j·m+k] is the
// regret pⱼ(u(k, q) − u(j, q)) for not replacing action j by k.
func NewSwaps(utility *game.Game) game.Vector { return swaps{utility} }

type swaps struct{ utility *game.Game }

func (v swaps) Dim() int             { return v.utility.Agent.Size * v.utility.Agent.Size }
func (v swaps) GetOrigin() []float64 { return make([]float64, v.Dim()) }
func (swaps) NeedsMix()              {}

func (v swaps) Lift(dst, p []float64, q game.Move, _ []float64) {
	// The first row may hold the utilities, so it is written last.
	m := len(p)
	utilities := v.utility.GetRows(dst[:m], q)
	for j := m - 1; j >= 0; j-- {
		row, weight, playedUtility := dst[j*m:][:m], p[j], utilities[j]
		for k, u := range utilities {
			row[k] = weight * (u - playedUtility)
		}
	}
}

// ComputeSpan uses the fact that r(a, b) is a regret vector in row a and 0 elsewhere: rewards of
// different actions are orthogonal.
func (v swaps) ComputeSpan() (float64, bool) {
	m, n := v.utility.Agent.Size, v.utility.Opponent.Size
	if m*n*(m+n) > maxSpanOperations || v.utility.HasBox() {
		return 2 * v.utility.ComputeAgentStakes().Radius, false
	}
	if m == 1 {
		return 0, true
	}
	// By action, the maximum ‖r(a, b)‖²; and the maximum ‖r(a, b) − r(a, b′)‖².
	maxSquaredNorms, maxSquaredDistance := make([]float64, m), 0.0
	difference := make([]float64, m)
	getColumn := func(b int) []float64 { return v.utility.GetRows(difference, v.utility.Opponent.Pure(b)) }
	for b := range n {
		column := getColumn(b)
		for a, playedUtility := range column {
			maxSquaredNorms[a] = max(maxSquaredNorms[a], game.SumSquaredDeviations(column, playedUtility))
		}
		for other := range b {
			copy(difference, column)
			kernel.Axpy(difference, -1, getColumn(other))
			maxSquaredDistance = max(maxSquaredDistance, game.ComputeMaxSquaredRegret(difference))
		}
	}
	slices.Sort(maxSquaredNorms)
	return math.Sqrt(max(maxSquaredDistance, maxSquaredNorms[m-1]+maxSquaredNorms[m-2])), true
}

func (v swaps) NewSaddleSolver() game.SaddleSolver {
	return &swapsSolver{projectedSolver{game: v.utility}, make([]float64, v.utility.Opponent.Size)}
}

// swapsSolver builds its own matrix, which is not a projection of the utility game.
type swapsSolver struct {
	projectedSolver
	scratch []float64
}

// Solve uses λ · r(a, b) = u(λₐ, b) − (Σλₐ) u(a, b), for row λₐ of the direction.
func (s *swapsSolver) Solve(direction []float64) (*game.Solution, error) {
	u := s.game
	m, n := u.Agent.Size, u.Opponent.Size
	if s.matrixSolver == nil {
		s.matrixSolver, s.payoffs = u.NewSolver(), make([]float64, m*n)
	}
	for a := range m {
		weights, row := direction[a*m:][:m], s.payoffs[a*n:][:n]
		copy(row, u.GetColumns(row, game.Mixed(weights)))
		kernel.Axpy(row, -kernel.Sum(weights), u.GetColumns(s.scratch, u.Agent.Pure(a)))
	}
	s.matrixSolver.SetPayoffs(s.payoffs)
	return s.storeSolution(s.matrixSolver.Solve(1, nil))
}

func (v swaps) NewRewardSet() game.RewardSet {
	u := v.utility
	m, n := u.Agent.Size, u.Opponent.Size
	s := &swapsRewardSet{
		swaps: v, mix: make([]float64, m), weights: make([]float64, m),
		pureSquaredNorms: make([]float64, m*n), squaredNorms: make([]float64, n), distances: make([]float64, n),
	}
	for b := range n {
		utilities := u.GetRows(s.weights, u.Opponent.Pure(b))
		mean := kernel.Sum(utilities) / float64(m)
		sumOfSquares := game.SumSquaredDeviations(utilities, mean)
		for j, playedUtility := range utilities {
			s.pureSquaredNorms[j*n+b] = sumOfSquares + float64(m)*(playedUtility-mean)*(playedUtility-mean)
		}
	}
	return adaptToOpponent(u, s, m*m)
}

type swapsRewardSet struct {
	swaps
	mix, weights            []float64
	pureSquaredNorms        []float64 // ‖r(j, b)‖² at [j·n+b]
	squaredNorms, distances []float64 // by b: ‖r(p, b)‖², and the result
}

func (s *swapsRewardSet) SetMix(p []float64) {
	for j, weight := range p {
		s.mix[j], s.weights[j] = weight, weight*weight
	}
	kernel.CombineRows(s.squaredNorms, s.weights, s.pureSquaredNorms)
}

func (s *swapsRewardSet) GetReward(dst []float64, b int) {
	s.Lift(dst, s.mix, s.utility.Opponent.Pure(b), nil)
}

// ComputeSquaredDistances uses x · r(p, b) = u(w, b), where wₖ = Σⱼ pⱼxⱼₖ − pₖ Σⱼ xₖⱼ.
func (s *swapsRewardSet) ComputeSquaredDistances(x []float64) []float64 {
	m, squaredNorm := len(s.mix), kernel.Dot(x, x)
	kernel.CombineRows(s.weights, s.mix, x)
	for k, weight := range s.mix {
		s.weights[k] -= weight * kernel.Sum(x[k*m:][:m])
	}
	for b, product := range s.utility.GetColumns(s.distances, game.Mixed(s.weights)) {
		s.distances[b] = squaredNorm - 2*product + s.squaredNorms[b]
	}
	return s.distances
}
