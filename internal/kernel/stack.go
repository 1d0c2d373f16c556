package kernel

import "math"

const (
	// BlockSide is the width and the height of a Block.
	BlockSide = 8
	// BlockArea is the number of its entries.
	BlockArea = BlockSide * BlockSide
	// StackDepth is the number of blocks in a Stack.
	StackDepth = 16
)

// Block is a square of pixels or coefficients, row by row.
type Block [BlockArea]float32

// Stack holds blocks one after the other. Only AVX2 has assembly for its methods.
type Stack [StackDepth * BlockArea]float32

// Block returns block number i, which shares the memory of s.
func (s *Stack) Block(i int) *Block { return (*Block)(s[i*BlockArea:]) }

// Rows returns a view of s with one block a row.
func (s *Stack) Rows() Matrix[float32] {
	return Matrix[float32]{Data: s[:], Rows: StackDepth, Cols: BlockArea, RowStep: BlockArea, ColStep: 1}
}

// Haar replaces the blocks by their coefficients in Haar's orthonormal basis, entry
// by entry. Block 0 gets that of the flat atom. Block i gets that of the step from
// the w blocks before i to the w blocks from i on, where w is the lowest bit of i.
func (s *Stack) Haar() {
	for span := 1; span < StackDepth; span *= 2 {
		s.butterflies(span)
	}
}

// InverseHaar undoes Haar.
func (s *Stack) InverseHaar() {
	for span := StackDepth / 2; span >= 1; span /= 2 {
		s.butterflies(span)
	}
}

// butterflies replaces the blocks i and i+span by their sum and their difference,
// over √2, for every i that is a multiple of 2·span.
func (s *Stack) butterflies(span int) {
	if active == avx2 {
		butterfliesAVX2(&s[0], span*BlockArea*elementBytes[float32](), StackDepth/(2*span))
		return
	}
	for i := 0; i < StackDepth; i += 2 * span {
		first, second := s.Block(i), s.Block(i+span)
		for j := range first {
			a, b := first[j]*(1/math.Sqrt2), second[j]*(1/math.Sqrt2)
			first[j], second[j] = a+b, a-b
		}
	}
}

// Sandwich replaces each block X by the matrix product left·X·right. That is a
// separable transform, in a quarter of the operations of a general one.
func (s *Stack) Sandwich(left, right *Block) {
	if active == avx2 {
		sandwichAVX2(&s[0], &left[0], &right[0], StackDepth)
		return
	}
	var half Block
	for i := range StackDepth {
		half.setProduct(s.Block(i), right)
		s.Block(i).setProduct(left, &half)
	}
}

// setProduct sets c to a·b. The sums are variables of their own so that they stay in registers.
func (c *Block) setProduct(a, b *Block) {
	for i := 0; i < BlockArea; i += BlockSide {
		var s0, s1, s2, s3, s4, s5, s6, s7 float32
		for k, x := range (*[BlockSide]float32)(a[i:]) {
			y := (*[BlockSide]float32)(b[k*BlockSide:])
			s0 += x * y[0]
			s1 += x * y[1]
			s2 += x * y[2]
			s3 += x * y[3]
			s4 += x * y[4]
			s5 += x * y[5]
			s6 += x * y[6]
			s7 += x * y[7]
		}
		*(*[BlockSide]float32)(c[i:]) = [BlockSide]float32{s0, s1, s2, s3, s4, s5, s6, s7}
	}
}

// Threshold zeroes each entry whose square does not exceed the entry of variances
// at the same position in its block. It returns the number of entries that are left.
func (s *Stack) Threshold(variances *Block) (kept float32) {
	if active == avx2 {
		return thresholdAVX2(&s[0], &s[0], &variances[0], StackDepth)
	}
	var count uint32
	for i := range StackDepth {
		block := s.Block(i)
		for j, c := range block {
			// The sign bit is 1 above the variance and 0 below it, and costs no branch.
			gain := math.Float32bits(variances[j]-float32(c*c)) >> 31
			block[j] *= float32(gain)
			count += gain
		}
	}
	return float32(count)
}

// Wiener scales each entry by the gain p²/(p² + v), where p is the same entry of
// pilot, and v > 0 that of variances at the same position in its block. It returns
// the sum of the squared gains.
func (s *Stack) Wiener(pilot *Stack, variances *Block) (squaredGains float32) {
	if active == avx2 {
		return wienerAVX2(&s[0], &pilot[0], &variances[0], StackDepth)
	}
	for i := range StackDepth {
		block := s.Block(i)
		for j, p := range pilot.Block(i) {
			gain := p * p / (p*p + variances[j])
			block[j] *= gain
			squaredGains += gain * gain
		}
	}
	return squaredGains
}

// Load sets b to the pixels that begin at pix[0], in rows that are width apart.
func (b *Block) Load(pix []float32, width int) {
	_ = pix[(BlockSide-1)*width:][BlockSide-1] // The assembly checks no bounds.
	if active == avx2 {
		loadBlockAVX2(&b[0], &pix[0], width)
		return
	}
	for y := range BlockSide {
		row := [BlockSide]float32(pix[y*width:])
		*(*[BlockSide]float32)(b[y*BlockSide:]) = row
	}
}

// AddTo adds weight·window·b, entry by entry, to the pixels that Load would read.
func (b *Block) AddTo(pix []float32, width int, weight float32, window *Block) {
	_ = pix[(BlockSide-1)*width:][BlockSide-1] // The assembly checks no bounds.
	if active == avx2 {
		addBlockAVX2(&b[0], &pix[0], width, weight, &window[0])
		return
	}
	for y := range BlockSide {
		row := (*[BlockSide]float32)(pix[y*width:])
		for x := range row {
			row[x] += weight * window[y*BlockSide+x] * b[y*BlockSide+x]
		}
	}
}
