package solver

import (
	"math"
	"slices"

	"github.com/approachsim/approachsim/internal/kernel"
)

// solveWithoutPenalties returns a candidate solution of a matrix game with sparse large
// penalties, or nil. A weight of about 1/P on a column makes every row with a penalty P in
// that column suboptimal, and changes the value by about 1/P. So it solves the subgame without
// the penalised rows and columns, and then adds those weights.
func solveWithoutPenalties(payoffs []float64, m, n int) *Solution {
	var magnitudes []float64
	for _, payoff := range payoffs {
		if payoff != 0 {
			magnitudes = append(magnitudes, math.Abs(payoff))
		}
	}
	slices.Sort(magnitudes)  // not empty, since a game of zeros has no duality gap
	const penaltyRatio = 1e4 // of a penalty to the lower quartile of the magnitudes
	threshold := penaltyRatio * magnitudes[len(magnitudes)/4]
	var rows, columns []int
	for i := range m {
		if kernel.Min(payoffs[i*n:][:n]) >= -threshold {
			rows = append(rows, i)
		}
	}
	for j := range n {
		if !slices.ContainsFunc(rows, func(i int) bool { return payoffs[i*n+j] > threshold }) {
			columns = append(columns, j)
		}
	}
	if len(rows)*len(columns) == 0 || len(rows)*len(columns) == m*n {
		return nil
	}
	var cells []float64
	for _, i := range rows {
		for _, j := range columns {
			cells = append(cells, payoffs[i*n+j])
		}
	}
	subgame := NewMatrixGame(len(rows), len(columns))
	subgame.SetPayoffs(cells)
	subgameSolution, err := subgame.Solve(1, nil)
	if err != nil {
		return nil
	}
	s := &Solution{Row: make([]float64, m), Column: make([]float64, n)}
	for k, i := range rows {
		s.Row[i] = subgameSolution.Row[k]
	}
	for k, j := range columns {
		s.Column[j] = subgameSolution.Column[k]
	}
	addPenaltyWeights(s.Column, m, subgameSolution.Value, threshold, func(i, j int) float64 { return payoffs[i*n+j] })
	addPenaltyWeights(s.Row, n, -subgameSolution.Value, threshold, func(j, i int) float64 { return -payoffs[i*n+j] })
	return s
}

// addPenaltyWeights changes a mix so that each of the other player's actionCount
// actions that has a payoff under −threshold earns at most value.
func addPenaltyWeights(mix []float64, actionCount int, value, threshold float64, getPayoff func(action, response int) float64) {
	payoffs := make([]float64, len(mix))
	for action := range actionCount {
		for response := range payoffs {
			payoffs[response] = getPayoff(action, response)
		}
		if response := kernel.ArgMin(payoffs); payoffs[response] < -threshold {
			mix[response] += max(0, kernel.Dot(payoffs, mix)-value) / -payoffs[response]
		}
	}
	kernel.Scale(mix, 1/kernel.Sum(mix), mix)
}
