//go:build noasm || !amd64

package kernel

// hasAVX512 is false, since this build holds no AVX-512 assembly.
const hasAVX512 = false

// These functions stand in for the assembly, like those of no_avx2.go.

const noAVX512 = "kernel: this build has no AVX-512 assembly"

func strip32AVX512(mode, rows, depth int, a *float32, aRow, aCol int, b, c *float32, cRow int) {
	panic(noAVX512)
}
func strip64AVX512(mode, rows, depth int, a *float64, aRow, aCol int, b, c *float64, cRow int) {
	panic(noAVX512)
}
func byteStripAVX512(tiles, depth int, a *byte, aRow, aQuad int, b, signs *byte, sums *float32) {
	panic(noAVX512)
}
func peakAVX512(rounds int) { panic(noAVX512) }
