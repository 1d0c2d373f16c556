// Package kernel holds the vector arithmetic on which patchdict runs.
//
// Nearly all the time goes to G = Y·φ(YᵀQ) for many vectors q at once, with φ
// the sign. [Correlate] fuses the two products over panels of blocks, so that
// YᵀQ never leaves the first-level cache. The vectors lie across the SIMD
// lanes, 16 to a [Group], and no lane affects another.
//
// Every product, the general [Mul] too, is made of one micro-kernel, strip.
// It exists in AVX2/FMA assembly, chosen at run time, in NEON assembly, and in
// portable Go, which the build tag noasm selects everywhere. The three round
// differently, so results are reproducible on one kind of machine only.
package kernel

//go:generate go run -C gen . -out ../avx2_amd64.s -stubs ../avx2_amd64.go -pkg kernel
