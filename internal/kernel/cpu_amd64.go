//go:build !noasm

package kernel

import "golang.org/x/sys/cpu"

// vectorized reports whether this processor runs the assembly.
var vectorized = cpu.X86.HasAVX2 && cpu.X86.HasFMA
