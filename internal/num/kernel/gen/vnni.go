package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// tilesTogether is the number of tiles whose sums byteStripAVX512 holds at once. The
// four sums of a single one would wait for each other.
const tilesTogether = 4

// wideTile is the state of a tile, which is four rows of A.
type wideTile struct {
	sums   [quad]reg.VecVirtual // sums has a vector for each row.
	column reg.Register         // column points at the next quad of the first row.
}

// byteStripAVX512 emits kernel.byteStrip for AVX-512. A row of B is one vector, and one
// instruction adds the four products of each lane to a sum of 32 bits.
func byteStripAVX512(order operand.Mem) {
	in := beginByteStrip(avx512)
	start := cancelByteZeroAVX512()
	ones, minusOnes := avx512.constant(0x01010101), avx512.constant(0xffffffff)

	unrolled("tile", argument("tiles"), tilesTogether, func(count int) {
		label := func(what string) string { return fmt.Sprint(what, count) }
		tiles := make([]wideTile, count)
		for t := range tiles {
			for i := range quad {
				tiles[t].sums[i] = build.ZMM()
				build.VMOVDQA32(start, tiles[t].sums[i])
			}
			tiles[t].column = copied(in.a)
			in.nextTile()
		}
		b := argument("b")
		repeat(label("depth"), argument("depth"), func() {
			factor := avx512.load(operand.Mem{Base: b})
			for _, tile := range tiles {
				for i, at := range in.quadEntries(tile.column) {
					entry := build.ZMM()
					build.VPBROADCASTD(at, entry)
					build.VPDPBUSD(factor, entry, tile.sums[i])
				}
				build.ADDQ(in.aQuad, tile.column)
			}
			advance(b)
		})

		build.TESTQ(in.signs, in.signs)
		build.JZ(operand.LabelRef(label("add")))
		for _, tile := range tiles {
			packed := packQuads(tile.sums, order)
			build.VPMINSB(ones, packed, packed)
			build.VPMAXSB(minusOnes, packed, packed)
			build.VMOVUPS(packed, operand.Mem{Base: in.signs})
			advance(in.signs)
		}
		build.JMP(operand.LabelRef(label("next")))

		build.Label(label("add"))
		for _, tile := range tiles {
			for _, sum := range tile.sums {
				build.VCVTDQ2PS(sum, sum)
				build.VADDPS(operand.Mem{Base: in.sums}, sum, sum)
				build.VMOVUPS(sum, operand.Mem{Base: in.sums})
				advance(in.sums)
			}
		}
		build.Label(label("next"))
	})
	finish()
}

// cancelByteZeroAVX512 is cancelByteZero for AVX-512. It keeps four partial sums, which
// do not wait for each other.
func cancelByteZeroAVX512() reg.VecVirtual {
	parts := []reg.VecVirtual{avx512.zeroed(), avx512.zeroed(), avx512.zeroed(), avx512.zeroed()}
	byteZeros, b := avx512.constant(0x80808080), argument("b")
	unrolled("cancel", argument("depth"), len(parts), func(steps int) {
		for _, part := range parts[:steps] {
			build.VPDPBUSD(operand.Mem{Base: b}, byteZeros, part)
			advance(b)
		}
	})
	start := avx512.zeroed()
	for _, part := range parts {
		build.VPSUBD(part, start, start)
	}
	return start
}
