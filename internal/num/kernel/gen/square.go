package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// eachWeightedRow emits a loop over count rows, whose body gets the row's weight in every lane.
func eachWeightedRow(body func(row reg.Register, weight reg.VecVirtual)) {
	row, weights := argument("rows"), argument("weights")
	repeat("row", argument("count"), func() {
		weight := build.YMM()
		build.VBROADCASTSS(half(weights, 0), weight)
		body(row, weight)
		build.ADDQ(operand.Imm(rowBytes), row)
		build.ADDQ(operand.Imm(4), weights)
	})
}

// weighRows emits one run of columns of kernel.Square.Times.
func weighRows() {
	build.TEXT("weighRowsAVX2", build.NOSPLIT, "func(out, rows, weights *float32, count int)")
	build.Pragma("noescape")
	sums := []reg.VecVirtual{zeroed(), zeroed()}
	eachWeightedRow(func(row reg.Register, weight reg.VecVirtual) {
		for h, sum := range sums {
			build.VFMADD231PS(half(row, h), weight, sum)
		}
	})
	out := argument("out")
	for h, sum := range sums {
		build.VMOVUPS(sum, half(out, h))
	}
	finish()
}

// addToRows emits one run of columns of kernel.Square.AddSquare.
func addToRows() {
	build.TEXT("addToRowsAVX2", build.NOSPLIT, "func(rows, part, weights *float32, count int, scale float32)")
	build.Pragma("noescape")
	part, scale := argument("part"), single.splat(avx2, "scale")
	scaled := []reg.VecVirtual{build.YMM(), build.YMM()}
	for h, v := range scaled {
		build.VMULPS(half(part, h), scale, v)
	}
	eachWeightedRow(func(row reg.Register, weight reg.VecVirtual) {
		for h, v := range scaled {
			sum := load(half(row, h))
			build.VFMADD231PS(v, weight, sum)
			build.VMOVUPS(sum, half(row, h))
		}
	})
	finish()
}
