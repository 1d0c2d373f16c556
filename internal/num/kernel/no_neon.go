//go:build noasm || !arm64

package kernel

// hasNEON and hasNEONDot are false, since this build holds no NEON assembly.
const hasNEON, hasNEONDot = false, false

// These functions stand in for the assembly, so that the switches over the
// instruction sets compile in every build. Nothing reaches them.

const noNEON = "kernel: this build has no NEON assembly"

func strip32NEON(mode, rows, depth int, a *float32, aRow, aCol int, b, c *float32, cRow int) {
	panic(noNEON)
}
func strip64NEON(mode, rows, depth int, a *float64, aRow, aCol int, b, c *float64, cRow int) {
	panic(noNEON)
}
func dotsNEON(out, a, b *float32, rows int)                 { panic(noNEON) }
func combineNEON(out, alpha, a, beta, b *float32, rows int) { panic(noNEON) }
func tanhNEON(z, terms *float32, rows int)                  { panic(noNEON) }
func peakNEON(rounds int)                                   { panic(noNEON) }

func byteStripNEON(tiles, depth int, a *byte, aRow, aQuad int, b, signs *byte, sums *float32) {
	panic(noNEON)
}
func byteStripNEONDot(tiles, depth int, a *byte, aRow, aQuad int, b, signs *byte, sums *float32) {
	panic(noNEON)
}
func roundToQuadsNEON(out *byte, x *float32, count, vectors int, scale float32, zero uint32) {
	panic(noNEON)
}
