// Command gen writes the AVX2 and AVX-512 assembly of package kernel. It is a
// module of its own so that avo is no dependency of patchdict.
package main

import (
	"fmt"
	"slices"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func main() {
	build.ConstraintExpr("!noasm")
	for _, s := range []vectors{avx2, avx512} {
		strip("strip32", s, single)
		strip("strip64", s, double)
		peak(s)
	}
	order := quadOrder()
	byteStrip(order)
	byteStripAVX512(order)
	roundToQuads(order)
	dots()
	dot()
	conversions()
	combine()
	tanh()
	soft()
	largestExcess("largestExcess32AVX2", single)
	largestExcess("largestExcess64AVX2", double)
	weighRows()
	addToRows()
	denoising()
	largest("largest32AVX2", single)
	largest("largest64AVX2", double)
	eliminate("eliminate32", avx2, single)
	eliminate("eliminate32", avx512, single)
	eliminate("eliminate64", avx2, double)
	addScaled()
	tileDot()
	tileAdd()
	build.Generate()
}

// argument loads the named integer or pointer parameter.
func argument(name string) reg.Register {
	return build.Load(build.Param(name), build.GP64())
}

// copied returns a new register with the value of r.
func copied(r reg.Register) reg.Register {
	out := build.GP64()
	build.MOVQ(r, out)
	return out
}

// repeat emits body in a loop that counts the register down to 0. It runs at least once.
func repeat(label string, count reg.Register, body func()) {
	build.Label(label)
	body()
	build.DECQ(count)
	build.JNZ(operand.LabelRef(label))
}

// unrolled emits loops that count the register down to 0: one whose body takes the given
// number of steps at a time, if that is above 1, and one for the steps that are left.
func unrolled(label string, count reg.Register, most int, body func(steps int)) {
	for _, steps := range slices.Compact([]int{most, 1}) {
		loop, end := fmt.Sprint(label, "By", steps), fmt.Sprint(label, "After", steps)
		build.SUBQ(operand.Imm(uint64(steps)), count)
		build.JL(operand.LabelRef(end))
		build.Label(loop)
		body(steps)
		build.SUBQ(operand.Imm(uint64(steps)), count)
		build.JGE(operand.LabelRef(loop))
		build.Label(end)
		build.ADDQ(operand.Imm(uint64(steps)), count)
	}
}

// finish emits the return. It clears the upper halves of the vectors first, which
// would slow the SSE code that Go compiles.
func finish() {
	build.VZEROUPPER()
	build.RET()
}
