package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// spanBytes is the unit in which the routines of a pursuit walk along a row.
const spanBytes = 128

// These are predicates of VCMPPS and VCMPPD.
const (
	equal = 0x00
	less  = 0x11
)

// splat returns a vector with the named parameter in every lane. build.Load would
// emit an SSE move, which amid AVX code stalls some processors for hundreds of cycles.
func (p precision) splat(s vectors, name string) reg.VecVirtual {
	parameter, err := build.Param(name).Resolve()
	if err != nil {
		panic(err)
	}
	v := s.register()
	p.broadcast(parameter.Addr, v)
	return v
}

// ranking emits the search for the first of the highest scores. Each lane keeps
// its own, and places are counted in floating point, where they are exact.
type ranking struct {
	precision
	vectors // With AVX-512 the precision must be single.
	// score and place are the highest score of each lane, and where it was.
	score, place reg.VecVirtual
	// here holds the places of the next vector, and step how far they move on.
	here, step reg.VecVirtual
}

// newRanking emits the start of a search. The parameter count points at the
// numbers from 0 up to that of the lanes.
func newRanking(s vectors, p precision) ranking {
	count := argument("count")
	r := ranking{precision: p, vectors: s,
		score: s.zeroed(), place: s.zeroed(), here: s.load(s.at(count, 0)), step: s.register()}
	p.broadcast(s.at(count, 1), r.step)
	return r
}

// where returns the mask of the lanes in which the predicate holds of a and b.
func (r ranking) where(predicate uint8, a, b reg.VecVirtual) operand.Op {
	var mask operand.Op = build.YMM()
	if r.hasMasks {
		mask = build.K()
	}
	r.compare(operand.U8(predicate), b, a, mask)
	return mask
}

// choose sets each lane of to from ifSet or ifClear, as the mask says.
func (r ranking) choose(mask, ifSet, ifClear, to operand.Op) {
	if r.hasMasks {
		build.VBLENDMPS(ifSet, ifClear, mask, to)
		return
	}
	r.blend(mask, ifSet, ifClear, to)
}

// keep sets the lanes of v outside the mask to zero.
func (r ranking) keep(mask, v operand.Op) {
	if r.hasMasks {
		build.VMOVUPS_Z(v, mask, v)
		return
	}
	build.VANDPS(mask, v, v)
}

// offer enters the next vector of scores. One that is NaN never wins.
func (r ranking) offer(score reg.VecVirtual) {
	higher := r.where(less, r.score, score)
	r.max(r.score, score, r.score)
	r.choose(higher, r.here, r.place, r.place)
	r.add(r.step, r.here, r.here)
}

// fold returns a vector whose lanes all hold what combine makes of those of v.
func (r ranking) fold(combine func(...operand.Op), v reg.VecVirtual) reg.VecVirtual {
	const swapHalves, swapPairs, swapNeighbours = 0x01, 0x4e, 0xb1
	out, other := r.register(), r.register()
	if r.bytes == rowBytes { // These shuffles move four lanes as one.
		build.VSHUFF32X4(operand.U8(swapPairs), v, v, other)
		combine(other, v, out)
		build.VSHUFF32X4(operand.U8(swapNeighbours), out, out, other)
		combine(other, out, out)
	} else {
		build.VPERM2F128(operand.U8(swapHalves), v, v, other)
		combine(other, v, out)
	}
	build.VPERMILPS(operand.U8(swapPairs), out, other)
	combine(other, out, out)
	if r.element == "float32" {
		build.VPERMILPS(operand.U8(swapNeighbours), out, other)
		combine(other, out, out)
	}
	return out
}

// finish returns the winner's place from the function.
func (r ranking) finish() {
	highest, places := r.where(equal, r.score, r.fold(r.max, r.score)), r.register()
	r.choose(highest, r.place, r.here, places) // The other lanes get places past the end.
	winner := build.GP64()
	r.truncate(r.fold(r.min, places).AsX(), winner)
	build.Store(winner, build.ReturnIndex(0))
	finish()
}

// largest emits kernel.Largest.
func largest(name string, p precision) {
	build.TEXT(name, build.NOSPLIT, fmt.Sprintf("func(x *%[1]s, spans int, count *%[1]s) int", p.element))
	build.Pragma("noescape")
	x := argument("x")
	best := newRanking(avx2, p)
	repeat("span", argument("spans"), func() {
		for h := range spanBytes / vectorBytes {
			square := load(half(x, h))
			p.mul(square, square, square)
			best.offer(square)
		}
		build.ADDQ(operand.U32(spanBytes), x)
	})
	best.finish()
}

// eliminate emits kernel.Eliminate. column points at the pivot's entry in the
// first row of the factor, which has the given number of rows before the new one.
func eliminate(name string, s vectors, p precision) {
	build.TEXT(name+s.suffix, build.NOSPLIT, fmt.Sprintf("func(inner, outside, gram, factor, column *%[1]s, "+
		"rows, rowStep, spans int, scale, along %[1]s, count *%[1]s) int", p.element))
	build.Pragma("noescape")
	inner, outside, gram, factor := argument("inner"), argument("outside"), argument("gram"), argument("factor")
	column, rowStep, newRow := argument("column"), argument("rowStep"), argument("rows")
	build.IMULQ(rowStep, newRow)
	scale, along, zero := p.splat(s, "scale"), p.splat(s, "along"), s.zeroed()
	best := newRanking(s, p)
	repeat("span", argument("spans"), func() {
		sums := make([]reg.VecVirtual, spanBytes/s.bytes)
		for h := range sums {
			sums[h] = s.load(s.at(gram, h))
		}
		row := build.GP64() // This is the distance of a row from the first.
		build.XORQ(row, row)
		inRow := func(h int) operand.Mem { return s.at(factor, h).Idx(row, 1) }
		build.TESTQ(newRow, newRow)
		build.JZ(operand.LabelRef("update"))
		build.Label("row")
		weight := s.register()
		p.broadcast(s.at(column, 0).Idx(row, 1), weight)
		for h, sum := range sums {
			p.subtractProduct(inRow(h), weight, sum)
		}
		build.ADDQ(rowStep, row)
		build.CMPQ(row, newRow)
		build.JNE(operand.LabelRef("row"))

		build.Label("update")
		for h, sum := range sums {
			p.mul(scale, sum, sum)
			build.VMOVUPS(sum, inRow(h))
			score, left := s.load(s.at(inner, h)), s.load(s.at(outside, h))
			p.subtractProduct(sum, along, score)
			p.subtractProduct(sum, sum, left)
			build.VMOVUPS(score, s.at(inner, h))
			build.VMOVUPS(left, s.at(outside, h))
			p.mul(score, score, score)
			p.div(left, score, score)
			best.keep(best.where(less, zero, left), score)
			best.offer(score)
		}
		for _, pointer := range []reg.Register{inner, outside, gram, factor} {
			build.ADDQ(operand.U32(spanBytes), pointer)
		}
	})
	best.finish()
}

// addScaled emits the whole vectors of kernel.AddScaled.
func addScaled() {
	build.TEXT("addScaledAVX2", build.NOSPLIT, "func(to, from *float32, vectors int, scale float32)")
	build.Pragma("noescape")
	to, from, scale := argument("to"), argument("from"), single.splat(avx2, "scale")
	repeat("vector", argument("vectors"), func() {
		sum := load(half(to, 0))
		build.VFMADD231PS(half(from, 0), scale, sum)
		build.VMOVUPS(sum, half(to, 0))
		build.ADDQ(operand.Imm(vectorBytes), to)
		build.ADDQ(operand.Imm(vectorBytes), from)
	})
	finish()
}
