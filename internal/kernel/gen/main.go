// Command gen writes the AVX2/FMA assembly of package kernel. It is a module
// of its own so that avo is no dependency of patchdict.
package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func main() {
	build.ConstraintExpr("!noasm")
	strip("strip32Asm", single)
	strip("strip64Asm", double)
	dots()
	combine()
	tanh()
	peak()
	build.Generate()
}

// argument loads the named integer or pointer parameter.
func argument(name string) reg.Register {
	return build.Load(build.Param(name), build.GP64())
}

// half addresses half number h of the 64-byte rows at p.
func half(p reg.Register, h int) operand.Mem {
	return operand.Mem{Base: p, Disp: 32 * h}
}

// repeat emits body count times, count ≥ 1, and uses the register up.
func repeat(label string, count reg.Register, body func()) {
	build.Label(label)
	body()
	build.DECQ(count)
	build.JNZ(operand.LabelRef(label))
}

func zeroed() reg.VecVirtual {
	v := build.YMM()
	build.VXORPS(v, v, v)
	return v
}

func finish() {
	build.VZEROUPPER()
	build.RET()
}
