package experiment

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/shirou/gopsutil/v4/mem"

	"github.com/approachsim/approachsim/pkg/engine"
	"github.com/approachsim/approachsim/pkg/scenario"
)

// FitMemory sets the garbage collector's memory limit. If JobCount is 0, it sets it to
// one job for each core, or to as many as fit in that limit.
func (e *Experiment) FitMemory() {
	if limit := applyMemoryLimit(); e.JobCount == 0 {
		e.JobCount = chooseJobCount(e.Scenario, e.Shard.Count, min(runtime.GOMAXPROCS(0), e.countRuns()), limit)
	}
}

// applyMemoryLimit makes the garbage collector keep the process within the memory
// that is available to it, and returns that limit in bytes. It leaves a fifth for
// fragmentation and for other processes. A source that cannot be read sets no limit.
func applyMemoryLimit() uint64 {
	mappedBytes := readMetric("/memory/classes/total:bytes")
	availableBytes := readAddressSpaceLimit(mappedBytes)
	if system, err := mem.VirtualMemory(); err == nil {
		availableBytes = min(availableBytes, system.Available+mappedBytes-readMetric("/memory/classes/heap/released:bytes"))
	}
	if cgroupLimit, err := memlimit.FromCgroup(); err == nil {
		availableBytes = min(availableBytes, cgroupLimit)
	}
	limit := min(availableBytes/5*4, uint64(debug.SetMemoryLimit(-1))) // -1 reads GOMEMLIMIT
	debug.SetMemoryLimit(int64(limit))
	return limit
}

// chooseJobCount returns maxJobCount, or as many of the scenario's largest runs as
// fit in memoryLimit bytes beside the results of one shard, and at least 1.
func chooseJobCount(s *scenario.Scenario, shardCount, maxJobCount int, memoryLimit uint64) int {
	if maxJobCount <= 1 {
		return 1
	}
	maxPeakBytes, totalResultBytes, runIndex := uint64(1), uint64(0), 0
	for _, point := range s.About.ListPoints() {
		for range point.About.Strategies {
			m, _ := s.GetMatch(runIndex)
			peakBytes, resultBytes := engine.EstimateMemory(m)
			maxPeakBytes = max(maxPeakBytes, peakBytes)
			totalResultBytes += resultBytes * uint64(point.About.Replications)
			runIndex += point.About.Replications
		}
	}
	countFittingRuns := func() uint64 {
		usedBytes := readMetric("/memory/classes/heap/objects:bytes") + totalResultBytes/uint64(shardCount)
		return (memoryLimit - min(memoryLimit, usedBytes)) / maxPeakBytes
	}
	if countFittingRuns() < uint64(maxJobCount) {
		runtime.GC() // the heap still holds the players of the estimates
	}
	return int(max(1, min(uint64(maxJobCount), countFittingRuns())))
}

func readMetric(name string) uint64 {
	sample := []metrics.Sample{{Name: name}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

// AllocateBallast returns an untouched 24 MB slice that, while reachable, raises the GC's heap
// target. From the default 4 MB, short runs trigger many collections a second. It uses no
// physical memory but costs one collection, so it is nil for a runCount under 100.
func AllocateBallast(runCount int) []byte {
	if runCount < 100 {
		return nil
	}
	return make([]byte, 24<<20)
}
