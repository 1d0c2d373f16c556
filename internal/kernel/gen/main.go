// Command gen writes the AVX2/FMA assembly of package kernel. It is a module
// of its own so that avo is no dependency of patchdict.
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
	strip("strip32AVX2", single)
	strip("strip64AVX2", double)
	order := quadOrder()
	byteStrip(order)
	roundToQuads(order)
	dots()
	combine()
	tanh()
	largestExcess()
	denoising()
	largest("largest32AVX2", single)
	largest("largest64AVX2", double)
	eliminate("eliminate32AVX2", single)
	eliminate("eliminate64AVX2", double)
	addScaled()
	peak()
	build.Generate()
}

// argument loads the named integer or pointer parameter.
func argument(name string) reg.Register {
	return build.Load(build.Param(name), build.GP64())
}

const (
	vectorBytes = 32              // vectorBytes is the length of a YMM register.
	rowBytes    = 2 * vectorBytes // rowBytes is the length of a row of a strip or a group.
)

// half addresses vector number h from p on. Two vectors make a row.
func half(p reg.Register, h int) operand.Mem {
	return operand.Mem{Base: p, Disp: vectorBytes * h}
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

// load returns a new vector that is read from m.
func load(m operand.Mem) reg.VecVirtual {
	v := build.YMM()
	build.VMOVUPS(m, v)
	return v
}

// zeroed returns a new vector of zeros.
func zeroed() reg.VecVirtual {
	v := build.YMM()
	build.VXORPS(v, v, v)
	return v
}

// finish emits the return. It clears the upper halves of the vectors first, which
// would slow the SSE code that Go compiles.
func finish() {
	build.VZEROUPPER()
	build.RET()
}
