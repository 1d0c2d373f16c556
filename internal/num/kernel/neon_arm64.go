//go:build !noasm

package kernel

import "golang.org/x/sys/cpu"

// hasNEON is true, since every arm64 processor has NEON.
const hasNEON = true

// hasNEONDot reports whether this processor has sdot too.
var hasNEONDot = cpu.ARM64.HasASIMDDP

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

//go:noescape
func byteStripNEON(tiles, depth int, a *byte, aRow, aQuad int, b, signs *byte, sums *float32)

//go:noescape
func byteStripNEONDot(tiles, depth int, a *byte, aRow, aQuad int, b, signs *byte, sums *float32)

//go:noescape
func roundToQuadsNEON(out *byte, x *float32, count, vectors int, scale float32, zero uint32)

func peakNEON(rounds int)
