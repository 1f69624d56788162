package experiment

import (
	"fmt"
	"math"
	"os"
	"runtime"
	"syscall"
)

// threadReservationBytes is the stack and malloc arena that glibc reserves for each new
// thread. A default build links it, through the standard library's net package.
const threadReservationBytes = (8 + 64) << 20

// readAddressSpaceLimit returns the bytes that the Go runtime may use under RLIMIT_AS
// and RLIMIT_DATA. mappedBytes is what it has mapped; the rest of the virtual size,
// about 1 GB of reservations, also counts against RLIMIT_AS.
func readAddressSpaceLimit(mappedBytes uint64) uint64 {
	var addressSpace, data syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_AS, &addressSpace) != nil || syscall.Getrlimit(syscall.RLIMIT_DATA, &data) != nil {
		return math.MaxUint64
	}
	var pageCount uint64 // stays 0 without /proc
	statm, _ := os.ReadFile("/proc/self/statm")
	_, _ = fmt.Sscan(string(statm), &pageCount)
	reservedBytes := max(pageCount*uint64(os.Getpagesize()), mappedBytes) - mappedBytes
	freeBytes := addressSpace.Cur - min(addressSpace.Cur, reservedBytes)
	freeBytes -= min(freeBytes/2, uint64(runtime.GOMAXPROCS(0))*threadReservationBytes)
	// The runtime never unmaps the gaps in a fragmented heap, and these limits count them.
	return min(freeBytes, data.Cur) / 3 * 2
}
