package config

// Input limits. They must match docs/scenarios.md.
const (
	MaxFileBytes   = 128 << 20 // JSON or Gambit
	maxYAMLBytes   = 32 << 20
	MaxJSONValues  = 10_000_000 // scalars, lists and mappings; enough for any game of MaxPayoffCount numbers
	MaxYAMLValues  = 2_000_000
	maxAliasValues = 1_000_000 // values in the expansions of all aliases
	MaxNesting     = 64
	MaxRowBytes    = 4 << 20   // a table's row, or a token of a Gambit file
	MaxPayoffCount = 4_000_000 // numbers in the payoffs of a game
	MaxMagnitude   = 1e100
)
