package kernel

import "math"

// StackDepth is the number of blocks in a Stack.
const StackDepth = 16

// Stack holds blocks one after the other. Only AVX2 has assembly for its methods.
type Stack [StackDepth * BlockArea]float32

// Block returns block number i, which shares the memory of s.
func (s *Stack) Block(i int) *Block { return (*Block)(s[i*BlockArea:]) }

// Rows returns a view of s with one block a row.
func (s *Stack) Rows() Matrix[float32] {
	return Matrix[float32]{Data: s[:], Rows: StackDepth, Cols: BlockArea, RowStep: BlockArea, ColStep: 1}
}

// LoadHaar loads the blocks that begin at the given places of pix, in rows that are width apart,
// and replaces them by their coefficients in Haar's orthonormal basis, entry
// by entry. Block 0 gets that of the flat atom. Block i gets that of the step from
// the w blocks before i to the w blocks from i on, where w is the lowest bit of i.
func (s *Stack) LoadHaar(pix []float32, width int, places *[StackDepth]int) {
	if onAVX2() {
		last := pix[(BlockSide-1)*width:][BlockSide-1:]
		for _, place := range places {
			_ = last[place] // The assembly checks no bounds.
		}
		loadHaarAVX2(&s[0], &pix[0], width, &places[0])
		return
	}
	for i, place := range places {
		s.Block(i).Load(pix[place:], width)
	}
	for span := 1; span < StackDepth; span *= 2 {
		s.butterflies(span)
	}
}

// InverseHaar turns the coefficients of LoadHaar back into blocks.
func (s *Stack) InverseHaar() {
	if onAVX2() {
		inverseHaarAVX2(&s[0])
		return
	}
	for span := StackDepth / 2; span >= 1; span /= 2 {
		s.butterflies(span)
	}
}

// butterflies replaces the blocks i and i+span by their sum and their difference,
// over √2, for every i that is a multiple of 2·span.
func (s *Stack) butterflies(span int) {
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
	if onAVX2() {
		sandwichAVX2(&s[0], &left[0], &right[0], StackDepth)
		return
	}
	var half Block
	for i := range StackDepth {
		half.setProduct(s.Block(i), right)
		s.Block(i).setProduct(left, &half)
	}
}

// Threshold applies [Block.Threshold] to each block, and returns the sum of the results.
func (s *Stack) Threshold(variances *Block) (kept float32) {
	if onAVX2() {
		return thresholdAVX2(&s[0], &s[0], &variances[0], StackDepth)
	}
	for i := range StackDepth {
		kept += s.Block(i).Threshold(variances)
	}
	return kept
}

// Wiener scales each entry of the first count > 0 blocks by the gain p²/(p² + v), where p is the
// same entry of pilot, and v > 0 that of variances at the same position in its block. It returns
// the sum of the squared gains.
func (s *Stack) Wiener(pilot *Stack, variances *Block, count int) (squaredGains float32) {
	_ = s[count*BlockArea-1] // The assembly checks no bounds.
	if onAVX2() {
		return wienerAVX2(&s[0], &pilot[0], &variances[0], count)
	}
	for i := range count {
		block := s.Block(i)
		for j, p := range pilot.Block(i) {
			gain := p * p / (p*p + variances[j])
			block[j] *= gain
			squaredGains += gain * gain
		}
	}
	return squaredGains
}
