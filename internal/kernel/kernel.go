// Package kernel implements the vector operations on the hot path of a round.
//
// Each kernel has a portable implementation and an AVX2 one, which is selected at run time
// unless the build has the purego tag. Both use the same order of operations and no fused
// multiply-add (FMA), so for finite values a kernel returns the same bits on every platform.
//
// That does not extend to a whole run. Outside this package, the compiler may fuse x*y + z on
// arm64 and with GOAMD64=v3, and math.Exp, Log, Pow and Hypot depend on the architecture. On
// amd64, Exp, and hence Pow, also depends on whether the processor has FMA.
//
// The exported wrappers check lengths, and are small enough to be inlined.
package kernel

//go:generate go run ./asm -out avx2_amd64.s -stubs avx2_amd64.go -pkg kernel
