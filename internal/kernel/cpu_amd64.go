//go:build !purego

package kernel

import "golang.org/x/sys/cpu"

// useAVX2 is read by each assembly kernel, which jumps to the portable one if it is false.
var useAVX2 = cpu.X86.HasAVX2
