package game

import "fmt"

// MaxLevels limits the forecast grid to steps of 0.005. The cost of a round is
// quadratic in the number of levels.
const MaxLevels = 201

// ComputeForecastLevel returns gᵢ, point i from 0 of a uniform grid of levelCount points on [0, 1].
func ComputeForecastLevel(i, levelCount int) float64 { return float64(i) / float64(levelCount-1) }

// NewForecast returns the game in which the agent selects a level gᵢ and the opponent an
// outcome y: 0 is its first action and 1 its second. The reward is y − gᵢ, in
// coordinate i.
func NewForecast(levelCount int) (*Game, error) {
	if levelCount < 2 || levelCount > MaxLevels {
		return nil, fmt.Errorf("there must be from 2 to %d levels, not %d", MaxLevels, levelCount)
	}
	cells := make([]float64, levelCount*2*levelCount)
	for i := range levelCount {
		for y := range 2 {
			cells[(i*2+y)*levelCount+i] = float64(y) - ComputeForecastLevel(i, levelCount)
		}
	}
	return NewFromCells(levelCount, 2, levelCount, cells)
}
