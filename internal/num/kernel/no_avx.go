//go:build noasm || !amd64

package kernel

// hasAVX2 and hasAVX512 are false, since this build holds no AVX assembly.
const hasAVX2, hasAVX512 = false, false

// These functions stand in for the assembly, so that the switches over the
// instruction sets compile in every build. Nothing reaches them.

const noAVX = "kernel: this build has no AVX assembly"

func strip32AVX2(mode, rows, depth int, a *float32, aRow, aCol int, b, c *float32, cRow int) {
	panic(noAVX)
}
func strip64AVX2(mode, rows, depth int, a *float64, aRow, aCol int, b, c *float64, cRow int) {
	panic(noAVX)
}
func dotsAVX2(out, a, b *float32, rows int)                 { panic(noAVX) }
func dotAVX2(a, b *float32, rows int) float32               { panic(noAVX) }
func widenAVX2(to *float64, from *float32, rows int)        { panic(noAVX) }
func narrowAVX2(to *float32, from *float64, rows int)       { panic(noAVX) }
func combineAVX2(out, alpha, a, beta, b *float32, rows int) { panic(noAVX) }
func tanhAVX2(z, terms *float32, rows int)                  { panic(noAVX) }
func softAVX2(z *float32, rows int, low, high float32)      { panic(noAVX) }
func peakAVX2(rounds int)                                   { panic(noAVX) }

func addScaledAVX2(to, from *float32, vectors int, scale float32) { panic(noAVX) }
func largest32AVX2(x *float32, spans int, count *float32) int     { panic(noAVX) }
func largest64AVX2(x *float64, spans int, count *float64) int     { panic(noAVX) }
func eliminate32AVX2(inner, outside, gram, factor, column *float32,
	rows, rowStep, spans int, scale, along float32, count *float32) int {
	panic(noAVX)
}
func eliminate64AVX2(inner, outside, gram, factor, column *float64,
	rows, rowStep, spans int, scale, along float64, count *float64) int {
	panic(noAVX)
}

func byteStripAVX2(tiles, depth int, a *byte, aRow, aQuad int, b, signs *byte, sums *float32) {
	panic(noAVX)
}
func roundToQuadsAVX2(out *byte, x *float32, count, vectors int, scale float32, zero uint32) {
	panic(noAVX)
}

func largestExcess32AVX2(out, base, limits, table *float32, length, rowStep int,
	rows *int, weights *float32, count int, kept uint64, marks *[3][4]uint64) uint64 {
	panic(noAVX)
}
func largestExcess64AVX2(out, base, limits, table *float64, length, rowStep int,
	rows *int, weights *float64, count int, kept uint64, marks *[3][4]uint64) uint64 {
	panic(noAVX)
}

func weighRowsAVX2(out, rows, weights *float32, count int)                 { panic(noAVX) }
func addToRowsAVX2(rows, part, weights *float32, count int, scale float32) { panic(noAVX) }

func loadHaarAVX2(stack, pix *float32, width int, places *int)                       { panic(noAVX) }
func inverseHaarAVX2(stack *float32)                                                 { panic(noAVX) }
func sandwichAVX2(stack, left, right *float32, blocks int)                           { panic(noAVX) }
func thresholdAVX2(stack, pilot, variances *float32, blocks int) float32             { panic(noAVX) }
func wienerAVX2(stack, pilot, variances *float32, blocks int) float32                { panic(noAVX) }
func loadBlockAVX2(block, pix *float32, width int)                                   { panic(noAVX) }
func addBlockAVX2(block, pix *float32, width int, weight float32, window *float32)   { panic(noAVX) }
func offerAVX2(lists *float32, count int, scores, shared *float32, firstLabel int32) { panic(noAVX) }

func strip32AVX512(mode, rows, depth int, a *float32, aRow, aCol int, b, c *float32, cRow int) {
	panic(noAVX)
}
func strip64AVX512(mode, rows, depth int, a *float64, aRow, aCol int, b, c *float64, cRow int) {
	panic(noAVX)
}
func byteStripAVX512(tiles, depth int, a *byte, aRow, aQuad int, b, signs *byte, sums *float32) {
	panic(noAVX)
}
func eliminate32AVX512(inner, outside, gram, factor, column *float32,
	rows, rowStep, spans int, scale, along float32, count *float32) int {
	panic(noAVX)
}
func peakAVX512(rounds int) { panic(noAVX) }

func tileDotAVX2(tile, picture *float32, rows, vectors, stride int) float32        { panic(noAVX) }
func tileAddAVX2(tile, picture *float32, rows, vectors, stride int, scale float32) { panic(noAVX) }
