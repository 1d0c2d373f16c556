package main

import (
	"math"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	floatBytes = 4                       // floatBytes is the length of a float32.
	blockSide  = 8                       // blockSide is kernel.BlockSide, so a row of a block is one vector.
	blockBytes = blockSide * vectorBytes // blockBytes is the length of a kernel.Block.
	stackDepth = 16                      // stackDepth is kernel.StackDepth.
)

// denoising emits the routines of kernel.Stack, kernel.Block and kernel.Offer.
func denoising() {
	loadHaar()
	inverseHaar()
	sandwich()
	shrink("thresholdAVX2", thresholdGain)
	shrink("wienerAVX2", wienerGain)
	loadBlock()
	addBlock()
	offer()
}

// spread returns a new vector with entry i of the floats at p in every lane.
func spread(p reg.Register, i int) reg.VecVirtual {
	v := build.YMM()
	build.VBROADCASTSS(operand.Mem{Base: p, Disp: floatBytes * i}, v)
	return v
}

// haarScales emits the factors of Haar's atoms, by the number of blocks that an atom spans.
func haarScales() map[int]reg.VecVirtual {
	scales := map[int]reg.VecVirtual{}
	for span := 2; span <= stackDepth; span *= 2 {
		scales[span] = constant(math.Float32bits(float32(1 / math.Sqrt(float64(span)))))
	}
	return scales
}

// eachStackRow emits body for each row of the blocks of the argument stack. body gets that row's address in any block.
func eachStackRow(body func(inBlock func(i int) operand.Mem)) {
	row, count := argument("stack"), build.GP64()
	build.MOVQ(operand.U32(blockSide), count)
	repeat("row", count, func() {
		body(func(i int) operand.Mem { return half(row, i*blockSide) })
		build.ADDQ(operand.Imm(vectorBytes), row)
	})
}

// loadHaar emits kernel.Stack.LoadHaar. The sums of neighbouring blocks stay in registers.
func loadHaar() {
	build.TEXT("loadHaarAVX2", build.NOSPLIT, "func(stack, pix *float32, width int, places *int)")
	build.Pragma("noescape")
	pix, width, places, scales := argument("pix"), argument("width"), argument("places"), haarScales()
	eachStackRow(func(inBlock func(int) operand.Mem) {
		var sum func(first, span int) reg.VecVirtual
		sum = func(first, span int) reg.VecVirtual {
			if span == 1 {
				const intBytes = 8
				place := build.GP64()
				build.MOVQ(operand.Mem{Base: places, Disp: intBytes * first}, place)
				return load(operand.Mem{Base: pix, Index: place, Scale: floatBytes})
			}
			a, b, step := sum(first, span/2), sum(first+span/2, span/2), build.YMM()
			build.VSUBPS(b, a, step)
			build.VMULPS(scales[span], step, step)
			build.VMOVUPS(step, inBlock(first+span/2))
			build.VADDPS(b, a, a)
			return a
		}
		total := sum(0, stackDepth)
		build.VMULPS(scales[stackDepth], total, total)
		build.VMOVUPS(total, inBlock(0))
		build.LEAQ(operand.Mem{Base: pix, Index: width, Scale: floatBytes}, pix)
	})
	finish()
}

// inverseHaar emits kernel.Stack.InverseHaar. The means of neighbouring blocks stay in registers.
func inverseHaar() {
	build.TEXT("inverseHaarAVX2", build.NOSPLIT, "func(stack *float32)")
	build.Pragma("noescape")
	scales := haarScales()
	eachStackRow(func(inBlock func(int) operand.Mem) {
		var split func(mean reg.VecVirtual, first, span int)
		split = func(mean reg.VecVirtual, first, span int) {
			if span == 1 {
				build.VMOVUPS(mean, inBlock(first))
				return
			}
			step, before := build.YMM(), build.YMM()
			build.VMULPS(inBlock(first+span/2), scales[span], step)
			build.VADDPS(step, mean, before)
			build.VSUBPS(step, mean, mean)
			split(before, first, span/2)
			split(mean, first+span/2, span/2)
		}
		mean := build.YMM()
		build.VMULPS(inBlock(0), scales[stackDepth], mean)
		split(mean, 0, stackDepth)
	})
	finish()
}

// sandwich emits the loop of kernel.Stack.Sandwich. The rows of X·right stay in registers.
// It passes over blocks of zeros, as most are after a threshold.
func sandwich() {
	build.TEXT("sandwichAVX2", build.NOSPLIT, "func(stack, left, right *float32, blocks int)")
	build.Pragma("noescape")
	block, left, right := argument("stack"), argument("left"), argument("right")
	repeat("block", argument("blocks"), func() {
		bits := load(half(block, 0))
		for y := 1; y < blockSide; y++ {
			build.VORPS(half(block, y), bits, bits)
		}
		build.VPADDD(bits, bits, bits) // This drops the signs.
		build.VPTEST(bits, bits)
		build.JZ(operand.LabelRef("next"))
		var rows [blockSide]reg.VecVirtual
		for y := range rows {
			rows[y] = zeroed()
		}
		for k := range blockSide {
			factor := load(half(right, k))
			for y, row := range rows {
				build.VFMADD231PS(factor, spread(block, y*blockSide+k), row)
			}
		}
		for y := range blockSide {
			sum := zeroed()
			for k, row := range rows {
				build.VFMADD231PS(row, spread(left, y*blockSide+k), sum)
			}
			build.VMOVUPS(sum, half(block, y))
		}
		build.Label("next")
		build.ADDQ(operand.U32(blockBytes), block)
	})
	finish()
}

// gainRule emits what turns the square of a pilot's coefficient into its gain. one holds ones.
type gainRule func(square, variance, one reg.VecVirtual)

// thresholdGain is the rule of kernel.Stack.Threshold.
func thresholdGain(square, variance, one reg.VecVirtual) {
	build.VCMPPS(operand.Imm(less), square, variance, square)
	build.VANDPS(one, square, square)
}

// wienerGain is the rule of kernel.Stack.Wiener.
func wienerGain(square, variance, _ reg.VecVirtual) {
	build.VADDPS(square, variance, variance)
	build.VDIVPS(variance, square, square)
}

// shrink emits a loop that scales a stack by its gains, and returns the sum of their squares.
// For a threshold the stack is its own pilot, and that sum counts the entries that are kept.
func shrink(name string, rule gainRule) {
	build.TEXT(name, build.NOSPLIT, "func(stack, pilot, variances *float32, blocks int) float32")
	build.Pragma("noescape")
	block, pilot, variances := argument("stack"), argument("pilot"), argument("variances")
	one, sum := constant(math.Float32bits(1)), zeroed()
	repeat("block", argument("blocks"), func() {
		blockSum := zeroed()
		for y := range blockSide {
			gain := load(half(pilot, y))
			build.VMULPS(gain, gain, gain)
			rule(gain, load(half(variances, y)), one)
			build.VFMADD231PS(gain, gain, blockSum)
			build.VMULPS(half(block, y), gain, gain)
			build.VMOVUPS(gain, half(block, y))
		}
		build.VADDPS(blockSum, sum, sum)
		build.ADDQ(operand.U32(blockBytes), block)
		build.ADDQ(operand.U32(blockBytes), pilot)
	})
	returnSum(sum)
}

// eachRow emits body for each row of the block at the argument pix.
func eachRow(body func(y int, pixels operand.Mem)) {
	pix, width := argument("pix"), argument("width")
	for y := range blockSide {
		body(y, operand.Mem{Base: pix})
		build.LEAQ(operand.Mem{Base: pix, Index: width, Scale: floatBytes}, pix)
	}
}

// loadBlock emits kernel.Block.Load.
func loadBlock() {
	build.TEXT("loadBlockAVX2", build.NOSPLIT, "func(block, pix *float32, width int)")
	build.Pragma("noescape")
	block := argument("block")
	eachRow(func(y int, pixels operand.Mem) { build.VMOVUPS(load(pixels), half(block, y)) })
	finish()
}

// addBlock emits kernel.Block.AddTo.
func addBlock() {
	build.TEXT("addBlockAVX2", build.NOSPLIT, "func(block, pix *float32, width int, weight float32, window *float32)")
	build.Pragma("noescape")
	block, window, weight := argument("block"), argument("window"), single.splat(avx2, "weight")
	eachRow(func(y int, pixels operand.Mem) {
		share, sum := build.YMM(), load(pixels)
		build.VMULPS(half(window, y), weight, share)
		build.VFMADD231PS(half(block, y), share, sum)
		build.VMOVUPS(sum, pixels)
	})
	finish()
}
