package kernel

import "math"

const (
	// BlockSide is the width and the height of a Block.
	BlockSide = 8
	// BlockArea is the number of its entries.
	BlockArea = BlockSide * BlockSide
)

// Block is a square of pixels or coefficients, row by row. Only AVX2 has assembly for its methods.
type Block [BlockArea]float32

// Load sets b to the pixels that begin at pix[0], in rows that are width apart.
func (b *Block) Load(pix []float32, width int) {
	_ = pix[(BlockSide-1)*width:][BlockSide-1] // The assembly checks no bounds.
	if onAVX2() {
		loadBlockAVX2(&b[0], &pix[0], width)
		return
	}
	for y := range BlockSide {
		row := [BlockSide]float32(pix[y*width:])
		*b.row(y) = row
	}
}

// AddTo adds weight·window·b, entry by entry, to the pixels that Load would read.
func (b *Block) AddTo(pix []float32, width int, weight float32, window *Block) {
	_ = pix[(BlockSide-1)*width:][BlockSide-1] // The assembly checks no bounds.
	if onAVX2() {
		addBlockAVX2(&b[0], &pix[0], width, weight, &window[0])
		return
	}
	for y := range BlockSide {
		to, shares, from := (*[BlockSide]float32)(pix[y*width:]), window.row(y), b.row(y)
		// The compiler does not unroll a loop, so this one is written out.
		to[0] += weight * shares[0] * from[0]
		to[1] += weight * shares[1] * from[1]
		to[2] += weight * shares[2] * from[2]
		to[3] += weight * shares[3] * from[3]
		to[4] += weight * shares[4] * from[4]
		to[5] += weight * shares[5] * from[5]
		to[6] += weight * shares[6] * from[6]
		to[7] += weight * shares[7] * from[7]
	}
}

// Threshold zeroes each entry whose square does not exceed that entry of variances.
// It returns the number of entries that are left. With a NaN the result means nothing.
func (b *Block) Threshold(variances *Block) (kept float32) {
	if onAVX2() {
		return thresholdAVX2(&b[0], &b[0], &variances[0], 1)
	}
	var count int32
	for i, c := range b {
		// This works on the bits, since a branch would often be mispredicted.
		onesIfKept := int32(math.Float32bits(variances[i]-float32(c*c))) >> 31
		b[i] = math.Float32frombits(math.Float32bits(c) & uint32(onesIfKept))
		count -= onesIfKept
	}
	return float32(count)
}

// row returns row y, which shares the memory of b.
func (b *Block) row(y int) *[BlockSide]float32 { return (*[BlockSide]float32)(b[y*BlockSide:]) }

// setProduct sets b to left·right. The sums are variables of their own so that they stay in registers.
func (b *Block) setProduct(left, right *Block) {
	for i := range BlockSide {
		var s0, s1, s2, s3, s4, s5, s6, s7 float32
		for k, x := range left.row(i) {
			y := right.row(k)
			s0 += x * y[0]
			s1 += x * y[1]
			s2 += x * y[2]
			s3 += x * y[3]
			s4 += x * y[4]
			s5 += x * y[5]
			s6 += x * y[6]
			s7 += x * y[7]
		}
		*b.row(i) = [BlockSide]float32{s0, s1, s2, s3, s4, s5, s6, s7}
	}
}
