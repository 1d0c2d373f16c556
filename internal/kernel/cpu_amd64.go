//go:build !noasm

package kernel

import "golang.org/x/sys/cpu"

// hasAVX2 reports whether this processor runs the AVX2 assembly, which needs FMA too.
var hasAVX2 = cpu.X86.HasAVX2 && cpu.X86.HasFMA
