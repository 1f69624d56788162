package experiment

import (
	"runtime"
	"testing"

	"github.com/approachsim/approachsim/pkg/scenario"
	"github.com/approachsim/approachsim/scenarios"
)

func TestJobCountFitsMemoryLimit(t *testing.T) {
	// The sweep's second point is the larger one. Its regrets alone are 300² numbers.
	const text = `{game: {type: random, size: [2, 2]}, target: internal-regret, vary: {game.size: [[2, 2], [300, 2]]}}`
	const regretBytes, maxJobCount = 300 * 300 * 8, 4096
	s := loadExperiment(t, scenarios.Example{Text: text}, scenario.Options{Command: scenario.Compare}).Scenario
	runtime.GC()
	heapBytes := readMetric("/memory/classes/heap/objects:bytes")
	for _, c := range []struct {
		memoryLimit        uint64
		minCount, maxCount int
	}{
		{0, 1, 1},
		{heapBytes + 400*regretBytes, 4, 40}, // a run holds from 10 to 100 such vectors
		{1 << 50, maxJobCount, maxJobCount},
	} {
		if count := chooseJobCount(s, 1, maxJobCount, c.memoryLimit); count < c.minCount || count > c.maxCount {
			t.Errorf("%d jobs in %d bytes, expected from %d to %d", count, c.memoryLimit, c.minCount, c.maxCount)
		}
	}
}

func TestJobCountLeavesMemoryForResults(t *testing.T) {
	// Each of the 3 checkpoints of a run keeps a target average of 300² numbers, so
	// the results of all runs take 2.16 GB.
	const text = `{game: {type: random, size: [300, 2]}, target: internal-regret, rounds: 100, replications: 1000}`
	s := loadExperiment(t, scenarios.Example{Text: text}, scenario.Options{Strategies: []string{"response-based"}}).Scenario
	for shardCount, expected := range map[int]int{1: 1, 4: 16} {
		if count := chooseJobCount(s, shardCount, 16, 2e9); count != expected {
			t.Errorf("%d jobs for one of %d shards, expected %d", count, shardCount, expected)
		}
	}
}
