package main

import (
	"math"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// advance moves each pointer on by one row.
func advance(pointers ...reg.Register) {
	for _, p := range pointers {
		build.ADDQ(operand.Imm(rowBytes), p)
	}
}

// dots emits the loop of kernel.Dots.
func dots() {
	build.TEXT("dotsAVX2", build.NOSPLIT, "func(out, a, b *float32, rows int)")
	build.Pragma("noescape")
	out := argument("out")
	for h, sum := range sumProducts() {
		build.VMOVUPS(sum, half(out, h))
	}
	finish()
}

// dot emits the whole rows of kernel.Dot.
func dot() {
	build.TEXT("dotAVX2", build.NOSPLIT, "func(a, b *float32, rows int) float32")
	build.Pragma("noescape")
	sums := sumProducts()
	build.VADDPS(sums[1], sums[0], sums[0])
	returnSum(sums[0])
}

// sumProducts emits the sums, lane by lane, of the products of the arguments a and b.
func sumProducts() []reg.VecVirtual {
	a, b := argument("a"), argument("b")
	sums := []reg.VecVirtual{zeroed(), zeroed()}
	repeat("row", argument("rows"), func() {
		for h, sum := range sums {
			build.VFMADD231PS(half(b, h), load(half(a, h)), sum)
		}
		advance(a, b)
	})
	return sums
}

// returnSum emits the return of the sum of v's lanes.
func returnSum(v reg.VecVirtual) {
	total := build.XMM()
	build.VEXTRACTF128(operand.Imm(1), v, total)
	build.VADDPS(v.AsX(), total, total)
	build.VHADDPS(total, total, total)
	build.VHADDPS(total, total, total)
	build.VZEROUPPER()
	build.Store(total, build.ReturnIndex(0))
	build.RET()
}

// conversions emits the whole rows of kernel.convert.
func conversions() {
	quarter := func(p reg.Register, h int) operand.Mem { return operand.Mem{Base: p, Disp: h * rowBytes / 4} }
	convert("widenAVX2", "func(to *float64, from *float32, rows int)", func(to, from reg.Register) {
		for h := range 4 {
			v := build.YMM()
			build.VCVTPS2PD(quarter(from, h), v)
			build.VMOVUPD(v, half(to, h))
		}
		advance(from, to, to)
	})
	convert("narrowAVX2", "func(to *float32, from *float64, rows int)", func(to, from reg.Register) {
		for h := range 4 {
			v := build.XMM()
			build.VCVTPD2PSY(half(from, h), v)
			build.VMOVUPS(v, quarter(to, h))
		}
		advance(from, from, to)
	})
}

func convert(name, signature string, row func(to, from reg.Register)) {
	build.TEXT(name, build.NOSPLIT, signature)
	build.Pragma("noescape")
	to, from := argument("to"), argument("from")
	repeat("row", argument("rows"), func() { row(to, from) })
	finish()
}

// soft emits kernel.applySoft, as z less its part between low and high.
func soft() {
	build.TEXT("softAVX2", build.NOSPLIT, "func(z *float32, rows int, low, high float32)")
	build.Pragma("noescape")
	z, low, high := argument("z"), single.splat(avx2, "low"), single.splat(avx2, "high")
	repeat("row", argument("rows"), func() {
		for h := range 2 {
			v, within := load(half(z, h)), build.YMM()
			build.VMINPS(high, v, within)
			build.VMAXPS(low, within, within)
			build.VSUBPS(within, v, v)
			build.VMOVUPS(v, half(z, h))
		}
		advance(z)
	})
	finish()
}

// combine emits the loop of kernel.Group.Combine.
func combine() {
	build.TEXT("combineAVX2", build.NOSPLIT, "func(out, alpha, a, beta, b *float32, rows int)")
	build.Pragma("noescape")
	out, a, b := argument("out"), argument("a"), argument("b")
	alpha, beta := argument("alpha"), argument("beta")
	alphas := []reg.VecVirtual{load(half(alpha, 0)), load(half(alpha, 1))}
	betas := []reg.VecVirtual{load(half(beta, 0)), load(half(beta, 1))}
	repeat("row", argument("rows"), func() {
		for h := range 2 {
			v := build.YMM()
			build.VMULPS(half(a, h), alphas[h], v)
			build.VFMADD231PS(half(b, h), betas[h], v)
			build.VMOVUPS(v, half(out, h))
		}
		advance(out, a, b)
	})
	finish()
}

// tanh emits the rational function of kernel.applyTanh. The argument terms
// points at the 13 numbers of a kernel.tanhTerms.
func tanh() {
	build.TEXT("tanhAVX2", build.NOSPLIT, "func(z, terms *float32, rows int)")
	build.Pragma("noescape")
	z, terms := argument("z"), argument("terms")
	var term [13]reg.VecVirtual
	for i := range term {
		term[i] = build.YMM()
		build.VBROADCASTSS(operand.Mem{Base: terms, Disp: 4 * i}, term[i])
	}
	scale, low, high := term[0], term[1], term[2]
	numerator, denominator := term[3:8], term[8:]
	repeat("row", argument("rows"), func() {
		for h := range 2 {
			x, square := build.YMM(), build.YMM()
			build.VMULPS(half(z, h), scale, x)
			build.VMAXPS(low, x, x)
			build.VMINPS(high, x, x)
			build.VMULPS(x, x, square)
			horner := func(coefficients []reg.VecVirtual) reg.VecVirtual {
				v := build.YMM()
				build.VMOVAPS(coefficients[0], v)
				for _, c := range coefficients[1:] {
					build.VFMADD213PS(c, square, v)
				}
				return v
			}
			build.VMULPS(horner(numerator), x, x)
			build.VDIVPS(horner(denominator), x, x)
			build.VMOVUPS(x, half(z, h))
		}
		advance(z)
	})
	finish()
}

// peak emits independent multiply-adds and nothing else, for the benchmark
// of the processor's limit. A round is 12 of them.
func peak(s vectors) {
	build.TEXT("peak"+s.suffix, build.NOSPLIT, "func(rounds int)")
	x := s.constant(math.Float32bits(0.001))
	var sums [12]reg.VecVirtual
	for i := range sums {
		sums[i] = s.zeroed()
	}
	repeat("round", argument("rounds"), func() {
		for _, sum := range sums {
			build.VFMADD231PS(x, x, sum)
		}
	})
	finish()
}
