package engine

import (
	"runtime/metrics"

	"github.com/approachsim/approachsim/pkg/game"
)

const (
	bytesPerNumber = 8
	// checkpointFixedBytes is the size of a checkpoint without its vectors.
	checkpointFixedBytes = 600
	// vectorCopyCount bounds the engine's copies of a lifted reward or a joint
	// distribution: the running sums, two snapshots and one measurement.
	vectorCopyCount = 20
	// matrixCopyCount allows for the tableaus that solvers allocate on first use.
	matrixCopyCount = 4
)

// EstimateMemory returns the approximate bytes that one run of m uses at its peak,
// without what runs share, and the bytes of its result. It measures the allocations
// of a trial start of the players, so concurrent allocations raise the estimate. It
// excludes external processes.
func EstimateMemory(m Match) (peakBytes, resultBytes uint64) {
	before := readAllocatedBytes()
	var stateLength, checkpointLength int
	// A player that cannot start is reported when the match is played.
	if m.Group != nil {
		_ = m.Group.Check()
		stateLength = vectorCopyCount * m.Group.Game.CountJointActions()
		for _, actions := range m.Group.Game.Actions {
			checkpointLength += 2 * actions.Size
		}
	} else {
		agent, err := m.Agent.Start(m.Problem, game.Seat{})
		_, _ = m.Opponent.Start(m.Problem, game.Seat{})
		m.Problem.NewOracle() // each measurement makes one
		g := m.Problem.Game
		stateLength = vectorCopyCount*m.Problem.Vector.Dim() + g.Agent.Size*(matrixCopyCount*g.Opponent.Size+g.Dim)
		checkpointLength = 2*g.Dim + 2*g.Agent.Size + g.Opponent.Size
		if reporter, ok := agent.(game.Reporter); ok && err == nil {
			checkpointLength += len(reporter.GetReport(1).TargetAverage)
		}
	}
	peakBytes = readAllocatedBytes() - before + bytesPerNumber*uint64(stateLength)
	return peakBytes, uint64(len(listCheckpointRounds(m.Checkpoints, m.Rounds))) * (checkpointFixedBytes + bytesPerNumber*uint64(checkpointLength))
}

func readAllocatedBytes() uint64 {
	sample := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}
