package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// excessVectors is the number of sums that stay in registers.
const excessVectors = 8

// largestExcess emits kernel.LargestExcess, and returns the bits of the largest marked excess. marks points at three
// vectors: the bits that a mark takes, the indices of the first vector's lanes, and the number of those lanes.
func largestExcess(name string, p precision) {
	build.TEXT(name, build.NOSPLIT, fmt.Sprintf("func(out, base, limits, table *%[1]s, length, rowStep int, "+
		"rows *int, weights *%[1]s, count int, kept uint64, marks *[3][4]uint64) uint64", p.element))
	build.Pragma("noescape")
	out, base, limits, table := argument("out"), argument("base"), argument("limits"), argument("table")
	rows, weights, count := argument("rows"), argument("weights"), argument("count")
	length, rowStep, marks := argument("length"), argument("rowStep"), argument("marks")
	kept := build.YMM()
	build.VMOVQ(argument("kept"), kept.AsX())
	build.VPBROADCASTQ(kept.AsX(), kept)
	markBits, indices, lanes := load(half(marks, 0)), load(half(marks, 1)), load(half(marks, 2))
	largest := [2]reg.VecVirtual{zeroed(), zeroed()} // Two maxima do not wait for each other.
	column, i, row := build.GP64(), build.GP64(), build.GP64()
	at := func(pointer reg.Register, v int) operand.Mem { return half(pointer, v).Idx(column, 1) }
	build.XORQ(column, column)

	build.Label("columns")
	var sums [excessVectors]reg.VecVirtual
	for v := range sums {
		sums[v] = load(at(base, v))
	}
	build.XORQ(i, i)
	build.JMP(operand.LabelRef("more"))
	build.Label("row")
	weight := build.YMM()
	p.broadcast(operand.Mem{Base: weights, Index: i, Scale: p.elementBytes}, weight)
	build.MOVQ(operand.Mem{Base: rows, Index: i, Scale: 8}, row)
	build.IMULQ(rowStep, row)
	build.ADDQ(table, row)
	for v, sum := range sums {
		p.subtractProduct(half(row, v), weight, sum)
	}
	build.INCQ(i)
	build.Label("more")
	build.CMPQ(i, count)
	build.JLT(operand.LabelRef("row"))

	for v, sum := range sums {
		build.VMOVUPS(sum, at(out, v))
		build.VANDPS(kept, sum, sum)
		p.subtract(at(limits, v), sum, sum)
		build.VORPS(markBits, sum, sum)
		build.VXORPS(indices, sum, sum)
		build.VPADDD(lanes, indices, indices)
		p.max(largest[v%2], sum, largest[v%2]) // In this order a NaN loses, as a marked −Inf is.
	}
	build.ADDQ(operand.U32(excessVectors*vectorBytes), table)
	build.ADDQ(operand.U32(excessVectors*vectorBytes), column)
	build.CMPQ(column, length)
	build.JLT(operand.LabelRef("columns"))

	p.max(largest[1], largest[0], largest[0])
	bits := build.GP64()
	build.VMOVQ(ranking{precision: p, vectors: avx2}.fold(p.max, largest[0]).AsX(), bits)
	build.Store(bits, build.ReturnIndex(0))
	finish()
}
