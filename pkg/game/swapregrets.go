package game

import "fmt"

// AddSwapRegrets adds mix[j]·(utilities[k] − utilities[j]) to regrets[j·m+k], for m actions.
func AddSwapRegrets(regrets, mix, utilities []float64) {
	m := len(mix)
	for j, weight := range mix {
		if weight > 0 {
			row, playedUtility := regrets[j*m:][:m], utilities[j]
			for k, u := range utilities[:m] {
				row[k] += weight * (u - playedUtility)
			}
		}
	}
}

// maxSwapActions keeps a matrix of swaps to a few tens of megabytes.
const maxSwapActions = 2000

// CheckSwapCount returns an error if actionCount exceeds the limit for internal regret.
func CheckSwapCount(actionCount int) error {
	if actionCount > maxSwapActions {
		return fmt.Errorf("internal regret tracks every pair of actions, and the limit is %d actions, not %d", maxSwapActions, actionCount)
	}
	return nil
}
