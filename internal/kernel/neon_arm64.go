//go:build !noasm

package kernel

// hasNEON is true, since every arm64 processor has NEON.
const hasNEON = true

//go:noescape
func strip32NEON(mode, rows, depth int, a *float32, aRow, aCol int, b *float32, c *float32, cRow int)

//go:noescape
func strip64NEON(mode, rows, depth int, a *float64, aRow, aCol int, b *float64, c *float64, cRow int)

//go:noescape
func dotsNEON(out, a, b *float32, rows int)

//go:noescape
func combineNEON(out, alpha, a, beta, b *float32, rows int)

//go:noescape
func tanhNEON(z, terms *float32, rows int)

func peakNEON(rounds int)
