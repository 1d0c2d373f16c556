package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// quad is the number of bytes in a lane, and of rows in a tile of byteStrip.
const quad = 4

// byteOperands holds the arguments of kernel.byteStrip that stay in registers.
type byteOperands struct {
	a, aRow, aQuad, signs, sums reg.Register
	aRow3                       reg.Register // aRow3 holds 3·aRow.
}

// beginByteStrip emits the head of kernel.byteStrip in the instruction set s.
func beginByteStrip(s vectors) byteOperands {
	build.TEXT("byteStrip"+s.suffix, build.NOSPLIT,
		"func(tiles, depth int, a *byte, aRow, aQuad int, b, signs *byte, sums *float32)")
	build.Pragma("noescape")
	in := byteOperands{
		a: argument("a"), aRow: argument("aRow"), aQuad: argument("aQuad"),
		signs: argument("signs"), sums: argument("sums"),
		aRow3: build.GP64(),
	}
	build.LEAQ(operand.Mem{Base: in.aRow, Index: in.aRow, Scale: 2}, in.aRow3)
	return in
}

// quadEntries addresses a quad in each of four rows of A, the first of them at column.
func (in byteOperands) quadEntries(column reg.Register) [quad]operand.Mem {
	return [quad]operand.Mem{
		{Base: column},
		{Base: column, Index: in.aRow, Scale: 1},
		{Base: column, Index: in.aRow, Scale: 2},
		{Base: column, Index: in.aRow3, Scale: 1},
	}
}

// nextTile emits the step of a to the next four rows.
func (in byteOperands) nextTile() {
	build.LEAQ(operand.Mem{Base: in.a, Index: in.aRow, Scale: quad}, in.a)
}

// byteTile holds the sums of a tile: for each half of a row of B, those of four rows of A.
type byteTile [2][quad]reg.VecVirtual

// byteStrip emits for AVX2 the micro-kernel whose contract is written at kernel.byteStrip.
func byteStrip(order operand.Mem) {
	in := beginByteStrip(avx2)
	starts := cancelByteZero()
	wordOnes, byteOnes := spilled(constant(0x00010001)), spilled(constant(0x01010101))

	repeat("tile", argument("tiles"), func() {
		var tile byteTile
		for h := range tile {
			for i := range quad {
				tile[h][i] = build.YMM()
				build.VMOVDQA(starts[h], tile[h][i])
			}
		}
		b, column := argument("b"), copied(in.a)
		entries := in.quadEntries(column)
		unrolled("depth", argument("depth"), 4, func(steps int) {
			for step := range steps {
				// Where the quads lie far apart, later tiles need the next cache line of each.
				build.PREFETCHT0(operand.Mem{Base: column, Disp: rowBytes})
				tile.addProducts(entries, b, step)
				build.ADDQ(in.aQuad, column)
			}
			build.ADDQ(operand.U32(rowBytes*steps), b)
		})
		for h := range tile {
			for _, sum := range tile[h] {
				build.VPMADDWD(wordOnes, sum, sum) // This adds the two sums of each lane.
			}
		}

		build.TESTQ(in.signs, in.signs)
		build.JZ(operand.LabelRef("add"))
		for h := range tile {
			packed := packQuads(tile[h], order)
			ones := load(byteOnes)
			build.VPSIGNB(packed, ones, packed)
			build.VMOVDQU(packed, half(in.signs, h))
		}
		advance(in.signs)
		build.JMP(operand.LabelRef("next"))

		build.Label("add")
		for i := range quad {
			for h := range tile {
				build.VCVTDQ2PS(tile[h][i], tile[h][i])
				build.VADDPS(half(in.sums, h), tile[h][i], tile[h][i])
				build.VMOVUPS(tile[h][i], half(in.sums, h))
			}
			advance(in.sums)
		}
		build.Label("next")
		in.nextTile()
	})
	finish()
}

// cancelByteZero emits −128 times the sums down B, from which every tile starts. That
// takes kernel.byteZero out of A. The sums may wrap around on the way.
func cancelByteZero() [2]reg.VecVirtual {
	starts := [2]reg.VecVirtual{zeroed(), zeroed()}
	byteZeros, b := constant(0x80808080), argument("b")
	repeat("cancel", argument("depth"), func() {
		for h, start := range starts {
			product := build.YMM()
			build.VPMADDUBSW(half(b, h), byteZeros, product)
			build.VPSUBW(product, start, start)
		}
		advance(b)
	})
	return starts
}

// addProducts emits the products of one quad of each row of A with one row of B.
func (t byteTile) addProducts(entries [quad]operand.Mem, b reg.Register, row int) {
	factors := [2]reg.VecVirtual{load(half(b, 2*row)), load(half(b, 2*row+1))}
	for i, at := range entries {
		entry := build.YMM()
		build.VPBROADCASTD(at, entry)
		product := build.YMM()
		build.VPMADDUBSW(factors[0], entry, product)
		build.VPMADDUBSW(factors[1], entry, entry)
		build.VPADDW(product, t[0][i], t[0][i])
		build.VPADDW(entry, t[1][i], t[1][i])
	}
}

// roundToQuads emits the whole vectors of kernel.roundToQuads. Each part of x has count entries.
func roundToQuads(order operand.Mem) {
	build.TEXT("roundToQuadsAVX2", build.NOSPLIT,
		"func(out *byte, x *float32, count, vectors int, scale float32, zero uint32)")
	build.Pragma("noescape")
	out, x, partBytes := argument("out"), argument("x"), argument("count")
	build.SHLQ(operand.Imm(2), partBytes)
	scale, zeros, word := build.YMM(), build.YMM(), build.XMM()
	build.VBROADCASTSS(build.Load(build.Param("scale"), build.XMM()), scale)
	build.VMOVD(build.Load(build.Param("zero"), build.GP32()), word)
	build.VPBROADCASTB(word, zeros)
	repeat("vector", argument("vectors"), func() {
		var rounded [quad]reg.VecVirtual
		part := copied(x)
		for k := range rounded {
			rounded[k] = build.YMM()
			build.VMULPS(operand.Mem{Base: part}, scale, rounded[k])
			build.VCVTPS2DQ(rounded[k], rounded[k])
			build.ADDQ(partBytes, part)
		}
		packed := packQuads(rounded, order)
		build.VPADDB(zeros, packed, packed)
		build.VMOVDQU(packed, operand.Mem{Base: out})
		build.ADDQ(operand.Imm(vectorBytes), x)
		build.ADDQ(operand.Imm(vectorBytes), out)
	})
	finish()
}

// packQuads emits the narrowing of four vectors of 32-bit integers to bytes, with
// saturation. Byte k of each lane of the result comes from that lane of vector k.
func packQuads(v [quad]reg.VecVirtual, order operand.Mem) reg.VecVirtual {
	build.VPACKSSDW(v[1], v[0], v[0])
	build.VPACKSSDW(v[3], v[2], v[2])
	build.VPACKSSWB(v[2], v[0], v[0])
	build.VPSHUFB(order, v[0], v[0])
	return v[0]
}

// quadOrder emits the shuffle that transposes each 4×4 bytes of a vector of either length.
func quadOrder() operand.Mem {
	order := build.GLOBL("quadOrder", build.RODATA|build.NOPTR)
	for at := range rowBytes / quad {
		build.DATA(quad*at, operand.U32(0x0c080400+0x01010101*(at%quad)))
	}
	return order
}

// spilled stores v on the stack, and returns where.
func spilled(v reg.VecVirtual) operand.Mem {
	place := build.AllocLocal(vectorBytes)
	build.VMOVDQU(v, place)
	return place
}
