// Package kernel holds the vector arithmetic on which patchdict runs.
//
// Nearly all the time goes to G = Y·φ(YᵀQ) for many vectors q at once, with φ
// the sign. [Group.Correlate] fuses the two products over panels of blocks, so
// that YᵀQ never leaves the first-level cache. The vectors lie across the SIMD
// lanes, 16 to a [Group], and no lane affects another.
//
// Every product of floats, the general [Mul] too, is made of one micro-kernel, strip.
// A second one, byteStrip, serves the [Correlator], which does the same as Correlate
// on [Rounded] blocks. Both exist for each instruction set that dispatch.go lists, and
// the fastest that the processor has is chosen when the program starts. The build tag
// noasm leaves only portable Go. AVX-512 gives the same bits as AVX2. NEON and portable Go
// round floats differently, so results are reproducible on one kind of machine only.
package kernel

//go:generate go run -C gen . -out ../avx_amd64.s -stubs ../avx_amd64.go -pkg kernel
