package catalog

// The limits on input. docs/scenarios.md states them, and must match.
const (
	maxIncludes       = 16      // length of a chain of files that include each other
	maxFiles          = 256     // files read for one scenario
	MaxInlineNumbers  = 20_000  // larger data stays out of a result
	maxActions        = 100_000 // of a side
	MaxSquaredActions = 5000    // of the opponent, where a table has a number for each pair of them
	maxCoordinates    = 2000
	MaxRounds         = 1_000_000_000_000
)
