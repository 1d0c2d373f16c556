package kernel

// instructionSet names one implementation of the routines that exist in
// assembly: strip, byteStrip, roundToQuads, Dots, Combine and the tanh of a Response.
// The other routines have no assembly for NEON, and are portable Go on processors without AVX2.
//
// Each routine switches on the active set and calls its assembly by name. A
// table of function values would hide go:noescape from the compiler, which would
// then move the buffer of Correlate from the stack to the heap.
//
// A new set needs a constant, a row in instructionSets, a case in each switch,
// and stand-ins for the builds that lack it, like those of no_avx.go.
type instructionSet int

const (
	portable instructionSet = iota
	avx2
	avx512 // avx512 has its own strip, byteStrip and Eliminate in float32, and the rest of avx2, whose bits it gives too.
	neon
	neonDot // neonDot is neon with the instruction sdot, which only byteStrip uses.
)

// instructionSets lists every set, the preferred ones first. The tests run each
// that is available.
var instructionSets = []struct {
	set       instructionSet
	name      string
	available bool // available says that both the build and the processor have the set.
}{
	{avx512, "AVX-512 with VNNI", hasAVX512},
	{avx2, "AVX2", hasAVX2},
	{neonDot, "NEON with sdot", hasNEONDot},
	{neon, "NEON", hasNEON},
	{portable, "portable", true},
}

// active is the set in use. Only tests change it.
var active = preferredSet()

// onAVX2 reports whether the active set includes AVX2.
func onAVX2() bool { return active == avx2 || active == avx512 }

// preferredSet returns the first of instructionSets that is available.
func preferredSet() instructionSet {
	for _, candidate := range instructionSets {
		if candidate.available {
			return candidate.set
		}
	}
	return portable
}
