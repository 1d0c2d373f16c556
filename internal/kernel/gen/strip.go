package main

import (
	"fmt"
	"math"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// fullTile is the most rows of C whose sums fit in the registers.
const fullTile = 6

// These are the values of kernel.storeMode.
const (
	storeAdd  = 1
	storeSign = 2
)

// strip emits the micro-kernel whose contract is written at kernel.strip.
// A tile of 6 rows holds 12 sums, 2 vectors of B and 2 broadcasts of A in the
// 16 registers; tiles of 4, 2 and 1 rows finish the strip.
func strip(name string, p precision) {
	build.TEXT(name, build.NOSPLIT, fmt.Sprintf(
		"func(mode, rows, depth int, a *%[1]s, aRow, aCol int, b *%[1]s, c *%[1]s, cRow int)", p.element))
	build.Pragma("noescape")
	rows, a, c := argument("rows"), argument("a"), argument("c")
	aRow, aCol := argument("aRow"), argument("aCol")
	// An address scales its index by powers of two only, so 3·aRow and 5·aRow get registers.
	aRow3, aRow5 := build.GP64(), build.GP64()
	build.LEAQ(operand.Mem{Base: aRow, Index: aRow, Scale: 2}, aRow3)
	build.LEAQ(operand.Mem{Base: aRow, Index: aRow, Scale: 4}, aRow5)

	for _, height := range []int{fullTile, 4, 2, 1} {
		label := func(what string) string { return fmt.Sprintf("%s%d", what, height) }
		build.Label(label("tile"))
		build.CMPQ(rows, operand.Imm(uint64(height)))
		build.JL(operand.LabelRef(label("done")))

		sums := make([][2]reg.VecVirtual, height)
		for i := range sums {
			sums[i] = [2]reg.VecVirtual{zeroed(), zeroed()}
		}
		column, b := build.GP64(), argument("b")
		build.MOVQ(a, column)
		// entries address one column of A, in each row of the tile.
		entries := []operand.Mem{
			{Base: column},
			{Base: column, Index: aRow, Scale: 1},
			{Base: column, Index: aRow, Scale: 2},
			{Base: column, Index: aRow3, Scale: 1},
			{Base: column, Index: aRow, Scale: 4},
			{Base: column, Index: aRow5, Scale: 1},
		}
		// The full tile is unrolled, which counts where two threads share a core.
		most := 1
		if height == fullTile {
			most = 4
		}
		unrolled(label("depth"), argument("depth"), most, func(steps int) {
			for step := range steps {
				left, right := load(half(b, 2*step)), load(half(b, 2*step+1))
				for i, sum := range sums {
					entry := build.YMM()
					p.broadcast(entries[i], entry)
					p.fma(left, entry, sum[0])
					p.fma(right, entry, sum[1])
				}
				build.ADDQ(aCol, column)
			}
			build.ADDQ(operand.U32(rowBytes*steps), b)
		})
		store(p, sums, c, label)

		for range height {
			build.ADDQ(aRow, a)
		}
		build.SUBQ(operand.Imm(uint64(height)), rows)
		build.JMP(operand.LabelRef(label("tile")))
		build.Label(label("done"))
	}
	finish()
}

// store emits the end of a tile, which writes sums to C and moves c on.
func store(p precision, sums [][2]reg.VecVirtual, c reg.Register, label func(string) string) {
	mode, cRow := argument("mode"), argument("cRow")
	build.CMPQ(mode, operand.Imm(storeAdd))
	build.JNE(operand.LabelRef(label("sign")))
	row := build.GP64()
	build.MOVQ(c, row)
	for _, sum := range sums {
		p.add(half(row, 0), sum[0], sum[0])
		p.add(half(row, 1), sum[1], sum[1])
		build.ADDQ(cRow, row)
	}
	build.Label(label("sign"))
	if p.element == "float32" {
		build.CMPQ(mode, operand.Imm(storeSign))
		build.JNE(operand.LabelRef(label("store")))
		signBit, one := constant(1<<31), constant(math.Float32bits(1))
		for _, sum := range sums {
			for _, v := range sum {
				build.VANDPS(signBit, v, v)
				build.VORPS(one, v, v)
			}
		}
		build.Label(label("store"))
	}
	for _, sum := range sums {
		build.VMOVUPS(sum[0], half(c, 0))
		build.VMOVUPS(sum[1], half(c, 1))
		build.ADDQ(cRow, c)
	}
}

// constant returns a vector with the given bits in each of its 8 lanes.
func constant(bits uint32) reg.VecVirtual {
	word, v := build.GP32(), build.YMM()
	build.MOVL(operand.U32(bits), word)
	build.VMOVD(word, v.AsX())
	build.VPBROADCASTD(v.AsX(), v)
	return v
}
