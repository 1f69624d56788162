package game

import (
	"errors"
	"fmt"
	"slices"
)

// NewClassifiers returns the game of merging classifiers under a limit γ in [0, 1] on the
// false positive rate (§5.2.1). The opponent selects an example: rows[b] holds each
// classifier's prediction for it, and isPositive[b] its class. The reward is 1 for a true
// positive, and the cost, on a negative example only, is the prediction minus γ.
//
// Unless a classifier predicts negative in every row, one that does is added as the
// last action, so that the constraint is always feasible.
func NewClassifiers(rows [][]bool, isPositive []bool, maxFalsePositiveRate float64) (*Game, error) {
	if len(rows) == 0 || len(rows[0]) == 0 {
		return nil, errors.New("rows has no predictions; expected at least 1 classifier and 1 example")
	}
	if len(isPositive) != len(rows) {
		return nil, fmt.Errorf("there are %d rows of predictions, but %d outcomes", len(rows), len(isPositive))
	}
	if !(0 <= maxFalsePositiveRate && maxFalsePositiveRate <= 1) {
		return nil, fmt.Errorf("the limit on the false positive rate is %g, but must be from 0 to 1", maxFalsePositiveRate)
	}
	classifierCount, n := len(rows[0]), len(rows)
	predictsPositive := make([]bool, classifierCount)
	for b, row := range rows {
		if len(row) != classifierCount {
			return nil, fmt.Errorf("row %d has %d predictions, but row 1 has %d", b+1, len(row), classifierCount)
		}
		for a, prediction := range row {
			predictsPositive[a] = predictsPositive[a] || prediction
		}
	}
	m := classifierCount
	if !slices.Contains(predictsPositive, false) {
		m++
	}
	cells := make([]float64, m*n*2)
	for a := range m {
		for b, row := range rows {
			cell, prediction := cells[(a*n+b)*2:], 0.0
			if a < classifierCount && row[a] {
				prediction = 1
			}
			if isPositive[b] {
				cell[0] = prediction
			} else {
				cell[1] = prediction - maxFalsePositiveRate
			}
		}
	}
	return NewFromCells(m, n, 2, cells)
}
