//go:build noasm || !(amd64 || arm64)

package kernel

const vectorized = false

// These stand in for the assembly in branches that the compiler removes.
var (
	strip32Asm func(mode, rows, depth int, a *float32, aRow, aCol int, b *float32, c *float32, cRow int)
	strip64Asm func(mode, rows, depth int, a *float64, aRow, aCol int, b *float64, c *float64, cRow int)
	dotsAsm    func(out, a, b *float32, rows int)
	combineAsm func(out, alpha, a, beta, b *float32, rows int)
	tanhAsm    func(z, terms *float32, rows int)
	peakAsm    func(rounds int)
)
