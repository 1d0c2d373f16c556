//go:build noasm || !amd64

package kernel

// hasAVX2 is false, since this build holds no AVX2 assembly.
const hasAVX2 = false

// These functions stand in for the assembly, so that the switches over the
// instruction sets compile in every build. Nothing reaches them.

const noAVX2 = "kernel: this build has no AVX2 assembly"

func strip32AVX2(mode, rows, depth int, a *float32, aRow, aCol int, b, c *float32, cRow int) {
	panic(noAVX2)
}
func strip64AVX2(mode, rows, depth int, a *float64, aRow, aCol int, b, c *float64, cRow int) {
	panic(noAVX2)
}
func dotsAVX2(out, a, b *float32, rows int)                 { panic(noAVX2) }
func combineAVX2(out, alpha, a, beta, b *float32, rows int) { panic(noAVX2) }
func tanhAVX2(z, terms *float32, rows int)                  { panic(noAVX2) }
func peakAVX2(rounds int)                                   { panic(noAVX2) }

func addScaledAVX2(to, from *float32, vectors int, scale float32) { panic(noAVX2) }
func largest32AVX2(x *float32, spans int, count *float32) int     { panic(noAVX2) }
func largest64AVX2(x *float64, spans int, count *float64) int     { panic(noAVX2) }
func eliminate32AVX2(inner, outside, gram, factor, column *float32,
	rows, rowStep, spans int, scale, along float32, count *float32) int {
	panic(noAVX2)
}
func eliminate64AVX2(inner, outside, gram, factor, column *float64,
	rows, rowStep, spans int, scale, along float64, count *float64) int {
	panic(noAVX2)
}

func byteStripAVX2(tiles, depth int, a *byte, aRow, aQuad int, b, signs *byte, sums *float32) {
	panic(noAVX2)
}
func roundToQuadsAVX2(out *byte, x *float32, count, vectors int, scale float32, zero uint32) {
	panic(noAVX2)
}
