//go:build !noasm

package kernel

import "golang.org/x/sys/cpu"

// hasAVX2 reports whether this processor runs the AVX2 assembly, which needs FMA too.
var hasAVX2 = cpu.X86.HasAVX2 && cpu.X86.HasFMA

// hasAVX512 reports whether it runs the AVX-512 assembly too.
var hasAVX512 = hasAVX2 && cpu.X86.HasAVX512F && cpu.X86.HasAVX512BW && cpu.X86.HasAVX512DQ && cpu.X86.HasAVX512VNNI
