package scenario

// The limits on input. docs/scenarios.md states them, and must match.
const (
	maxStrategies       = 1000
	maxVariedKeys       = 100
	maxPoints           = 1000       // of a sweep
	maxSeries           = 10_000     // strategies × points
	maxSweepCells       = 20_000_000 // numbers in the games of all points
	maxRuns             = 1_000_000
	maxCheckpoints      = 100_000
	maxPerDecade        = 5000      // stays under maxCheckpoints at MaxRounds
	maxTotalCheckpoints = 2_000_000 // each run counts as one more, since it takes as much memory
	maxExpectations     = 1000      // under one key
	maxExpressionBytes  = 10_000
	// maxRecordedNumbers bounds runs × checkpoints × (actions + coordinates, or joint
	// actions), to which the size of the results is proportional.
	maxRecordedNumbers = 10_000_000
)
