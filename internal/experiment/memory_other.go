//go:build !linux

package experiment

import "math"

// readAddressSpaceLimit returns no limit: macOS does not enforce RLIMIT_AS, and Windows has none.
func readAddressSpaceLimit(uint64) uint64 { return math.MaxUint64 }
