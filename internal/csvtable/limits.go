package csvtable

// Input limits. They must match docs/scenarios.md.
const (
	MaxFileBytes      = 256 << 20
	MaxDataColumns    = 10_000
	MaxDataValues     = 40_000_000
	MaxSequenceLength = 4_000_000
)
