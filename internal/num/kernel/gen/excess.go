package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	doubleBytes   = 8                         // doubleBytes is the length of a float64, and of an int.
	doubleLanes   = vectorBytes / doubleBytes // doubleLanes is the number of float64 in a vector.
	excessWidth   = 32                        // excessWidth is kernel.ExcessWidth.
	excessVectors = excessWidth / doubleLanes // excessVectors is the number of sums that stay in registers.
)

// excessLoops holds the registers that both passes of kernel.LargestExcess use.
type excessLoops struct {
	out    reg.Register
	limits reg.Register
	// length is the number of entries of out.
	length reg.Register
	// kept has, in each lane, the bits of an entry that count.
	kept reg.VecVirtual
}

// largestExcess emits kernel.LargestExcess. One pass makes the sums and finds the
// largest excess, and a second looks for its place.
func largestExcess() {
	build.TEXT("largestExcessAVX2", build.NOSPLIT,
		"func(out, base, table []float64, rowStep int, rows []int, weights, limits []float64, "+
			"kept uint64) (index int, excess float64)")
	build.Pragma("noescape")
	loops := excessLoops{
		out:    firstEntry("out"),
		limits: firstEntry("limits"),
		length: build.Load(build.Param("out").Len(), build.GP64()),
		kept:   build.YMM(),
	}
	build.VMOVQ(argument("kept"), loops.kept.AsX())
	build.VPBROADCASTQ(loops.kept.AsX(), loops.kept)
	largest := loops.sum()
	index := loops.find(largest)
	build.Store(index, build.Return("index"))
	build.VZEROUPPER()
	build.Store(largest.AsX(), build.Return("excess"))
	build.RET()
}

// firstEntry loads the address at which the named slice begins.
func firstEntry(name string) reg.Register {
	return build.Load(build.Param(name).Base(), build.GP64())
}

// doubles addresses vector number v from entry index of p on.
func doubles(p, index reg.Register, v int) operand.Mem {
	return operand.Mem{Base: p, Index: index, Scale: doubleBytes, Disp: vectorBytes * v}
}

// sum emits the pass that fills out. It returns the largest excess, or 0, in every lane.
func (l excessLoops) sum() reg.VecVirtual {
	base, table := firstEntry("base"), firstEntry("table")
	rows, weights := firstEntry("rows"), firstEntry("weights")
	rowStep := argument("rowStep")
	count := build.Load(build.Param("rows").Len(), build.GP64())
	largest := zeroed()
	column, i, row := build.GP64(), build.GP64(), build.GP64()
	build.XORQ(column, column)

	build.Label("columns")
	var sums [excessVectors]reg.VecVirtual
	for v := range sums {
		sums[v] = load(doubles(base, column, v))
	}
	build.XORQ(i, i)
	build.JMP(operand.LabelRef("more"))
	build.Label("row")
	weight := build.YMM()
	build.VBROADCASTSD(doubles(weights, i, 0), weight)
	build.MOVQ(doubles(rows, i, 0), row)
	build.IMULQ(rowStep, row)
	build.ADDQ(column, row)
	build.LEAQ(doubles(table, row, 0), row)
	for v, sum := range sums {
		build.VFNMADD231PD(half(row, v), weight, sum)
	}
	build.INCQ(i)
	build.Label("more")
	build.CMPQ(i, count)
	build.JLT(operand.LabelRef("row"))

	for v, sum := range sums {
		build.VMOVUPD(sum, doubles(l.out, column, v))
		build.VANDPD(l.kept, sum, sum)
		build.VSUBPD(doubles(l.limits, column, v), sum, sum)
	}
	// Maxima of pairs do not wait for each other.
	for gap := excessVectors / 2; gap > 0; gap /= 2 {
		for v := range gap {
			build.VMAXPD(sums[v+gap], sums[v], sums[v])
		}
	}
	build.VMAXPD(largest, sums[0], largest)
	build.ADDQ(operand.Imm(excessWidth), column)
	build.CMPQ(column, l.length)
	build.JLT(operand.LabelRef("columns"))

	const swapHalves, swapNeighbours = 0b01_00_11_10, 0b10_11_00_01
	for _, order := range []uint64{swapHalves, swapNeighbours} {
		swapped := build.YMM()
		build.VPERMPD(operand.Imm(order), largest, swapped)
		build.VMAXPD(swapped, largest, largest)
	}
	return largest
}

// find emits the pass that returns the first index whose excess is largest, or −1 if that is 0.
func (l excessLoops) find(largest reg.VecVirtual) reg.Register {
	const equal = 0 // This is the predicate of VCMPPD.
	index, matches := build.GP64(), build.GP64()
	build.VUCOMISD(zeroed().AsX(), largest.AsX())
	build.JLS(operand.LabelRef("none"))
	build.XORQ(index, index)

	build.Label("search")
	excess := build.YMM()
	build.VANDPD(doubles(l.out, index, 0), l.kept, excess)
	build.VSUBPD(doubles(l.limits, index, 0), excess, excess)
	build.VCMPPD(operand.Imm(equal), largest, excess, excess)
	build.VMOVMSKPD(excess, matches.As32())
	build.TESTL(matches.As32(), matches.As32())
	build.JNZ(operand.LabelRef("found"))
	build.ADDQ(operand.Imm(doubleLanes), index)
	build.CMPQ(index, l.length)
	build.JLT(operand.LabelRef("search"))

	build.Label("none")
	build.MOVQ(operand.I32(-1), index)
	build.JMP(operand.LabelRef("done"))
	build.Label("found")
	build.BSFL(matches.As32(), matches.As32())
	build.ADDQ(matches, index)
	build.Label("done")
	return index
}
