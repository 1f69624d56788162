package engine

import (
	"math"
	"slices"
)

// ListStepCheckpoints returns the multiples of step up to rounds.
func ListStepCheckpoints(step, rounds int) []int {
	checkpoints := []int{}
	for n := step; step > 0 && n <= rounds; n += step {
		checkpoints = append(checkpoints, n)
	}
	return checkpoints
}

// ListLogSpacedCheckpoints returns the rounds nearest to 10^(i/count), from 1 up to rounds.
func ListLogSpacedCheckpoints(count, rounds int) []int {
	checkpoints := []int{}
	for i := 0.0; count > 0; {
		n := math.Round(math.Pow(10, i/float64(count)))
		if n > float64(rounds) {
			break
		}
		checkpoints = append(checkpoints, int(n))
		// Skip the powers that round to n again.
		i = max(i+1, math.Floor(float64(count)*math.Log10(n+0.5)))
	}
	return slices.Compact(checkpoints)
}

// listCheckpointRounds returns the rounds to measure, in order, ending with the last.
func listCheckpointRounds(checkpoints []int, rounds int) []int {
	if checkpoints == nil {
		checkpoints = ListLogSpacedCheckpoints(1, rounds)
	}
	kept := slices.DeleteFunc(slices.Clone(checkpoints), func(n int) bool { return n < 1 || n >= rounds })
	slices.Sort(kept)
	return append(slices.Compact(kept), rounds)
}
