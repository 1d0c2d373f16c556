//go:build !noasm

package kernel

// Every arm64 processor has NEON.
const vectorized = true

//go:noescape
func strip32Asm(mode, rows, depth int, a *float32, aRow, aCol int, b *float32, c *float32, cRow int)

//go:noescape
func strip64Asm(mode, rows, depth int, a *float64, aRow, aCol int, b *float64, c *float64, cRow int)

//go:noescape
func dotsAsm(out, a, b *float32, rows int)

//go:noescape
func combineAsm(out, alpha, a, beta, b *float32, rows int)

//go:noescape
func tanhAsm(z, terms *float32, rows int)

func peakAsm(rounds int)
