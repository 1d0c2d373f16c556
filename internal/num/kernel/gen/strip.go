package main

import (
	"fmt"
	"math"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	// tileSums is the number of vectors of sums in a full tile. With two vectors of B
	// and two broadcasts of A, they fill the 16 registers of AVX2.
	tileSums = 12
	// pointerRows is the number of rows of A that one pointer reaches.
	pointerRows = 6
)

// These are the values of kernel.storeMode.
const (
	storeAdd  = 1
	storeSign = 2
)

// strip emits the micro-kernel whose contract is written at kernel.strip. A full
// tile has 6 rows in AVX2 and 12 in AVX-512. Tiles of fewer rows finish the strip.
func strip(name string, s vectors, p precision) {
	build.TEXT(name+s.suffix, build.NOSPLIT, fmt.Sprintf(
		"func(mode, rows, depth int, a *%[1]s, aRow, aCol int, b *%[1]s, c *%[1]s, cRow int)", p.element))
	build.Pragma("noescape")
	rows, a, c := argument("rows"), argument("a"), argument("c")
	aRow, aCol := argument("aRow"), argument("aCol")
	// An address scales its index by powers of two only, so 3·aRow and 5·aRow get registers.
	aRow3, aRow5 := build.GP64(), build.GP64()
	build.LEAQ(operand.Mem{Base: aRow, Index: aRow, Scale: 2}, aRow3)
	build.LEAQ(operand.Mem{Base: aRow, Index: aRow, Scale: 4}, aRow5)

	fullTile := tileSums / s.perRow()
	for _, height := range []int{fullTile, 8, 4, 2, 1} {
		if height > fullTile {
			continue
		}
		label := func(what string) string { return fmt.Sprintf("%s%d", what, height) }
		build.Label(label("tile"))
		build.CMPQ(rows, operand.Imm(uint64(height)))
		build.JL(operand.LabelRef(label("done")))

		sums := make([][]reg.VecVirtual, height)
		for i := range sums {
			for range s.perRow() {
				sums[i] = append(sums[i], s.zeroed())
			}
		}
		b := argument("b")
		columns := []reg.Register{copied(a)}
		if height > pointerRows {
			columns = append(columns, build.GP64())
			build.LEAQ(operand.Mem{Base: a, Index: aRow3, Scale: 2}, columns[1])
		}
		// entries address one column of A, in each row of the tile.
		var entries []operand.Mem
		for _, column := range columns {
			entries = append(entries,
				operand.Mem{Base: column},
				operand.Mem{Base: column, Index: aRow, Scale: 1},
				operand.Mem{Base: column, Index: aRow, Scale: 2},
				operand.Mem{Base: column, Index: aRow3, Scale: 1},
				operand.Mem{Base: column, Index: aRow, Scale: 4},
				operand.Mem{Base: column, Index: aRow5, Scale: 1})
		}
		// The full tile is unrolled, which counts where two threads share a core.
		most := 1
		if height == fullTile {
			most = 4
		}
		unrolled(label("depth"), argument("depth"), most, func(steps int) {
			for step := range steps {
				addProducts(s, p, sums, entries, b, step)
				for _, column := range columns {
					build.ADDQ(aCol, column)
				}
			}
			build.ADDQ(operand.U32(rowBytes*steps), b)
		})
		store(s, p, sums, c, label)

		for range height {
			build.ADDQ(aRow, a)
		}
		build.SUBQ(operand.Imm(uint64(height)), rows)
		build.JMP(operand.LabelRef(label("tile")))
		build.Label(label("done"))
	}
	finish()
}

// addProducts emits the products of one entry of each row of A with one row of B.
func addProducts(s vectors, p precision, sums [][]reg.VecVirtual, entries []operand.Mem, b reg.Register, row int) {
	factors := make([]reg.VecVirtual, s.perRow())
	for h := range factors {
		factors[h] = s.load(s.at(b, row*s.perRow()+h))
	}
	for i, sum := range sums {
		if s.fusesBroadcast {
			// A separate broadcast would be a quarter slower on Zen 4.
			p.broadcastFMA(entries[i], factors[0], sum[0])
			continue
		}
		entry := s.register()
		p.broadcast(entries[i], entry)
		for h, factor := range factors {
			p.fma(entry, factor, sum[h])
		}
	}
}

// store emits the end of a tile, which writes sums to C and moves c on.
func store(s vectors, p precision, sums [][]reg.VecVirtual, c reg.Register, label func(string) string) {
	mode, cRow := argument("mode"), argument("cRow")
	build.CMPQ(mode, operand.Imm(storeAdd))
	build.JNE(operand.LabelRef(label("sign")))
	row := copied(c)
	for _, sum := range sums {
		for h, v := range sum {
			p.add(s.at(row, h), v, v)
		}
		build.ADDQ(cRow, row)
	}
	build.Label(label("sign"))
	if p.element == "float32" {
		build.CMPQ(mode, operand.Imm(storeSign))
		build.JNE(operand.LabelRef(label("store")))
		signBit, one := s.constant(1<<31), s.constant(math.Float32bits(1))
		for _, sum := range sums {
			for _, v := range sum {
				build.VANDPS(signBit, v, v)
				build.VORPS(one, v, v)
			}
		}
		build.Label(label("store"))
	}
	for _, sum := range sums {
		for h, v := range sum {
			build.VMOVUPS(v, s.at(c, h))
		}
		build.ADDQ(cRow, c)
	}
}
