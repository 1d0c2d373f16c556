package learn

import (
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/prune"
)

// blankBlock returns the block of one colour that makes up a good part of y, as paper or a blown
// sky does, or nil if there is none. All shades of grey count as one, and black does not count.
func (f *fit) blankBlock(y mat.Matrix) []float64 {
	const leastShare = 0.05
	n, _ := y.Dims()
	shape, arePatches := f.Form.Shape(n)
	if !arePatches || shape.Side < 2 {
		return nil
	}
	blocks, channels := kernel.View(y), shape.Channels()
	counts, commonest := map[[3]float64]int{}, [3]float64{}
	for j := range blocks.Cols {
		same := channels
		for same < blocks.Rows && blocks.At(same, j) == blocks.At(same-channels, j) {
			same++
		}
		colour := [3]float64{blocks.At(0, j), blocks.At(1, j), blocks.At(2, j)}
		if same < blocks.Rows || colour == [3]float64{} {
			continue
		}
		if colour[0] == colour[1] && colour[1] == colour[2] {
			colour = [3]float64{1, 1, 1}
		}
		if counts[colour]++; counts[colour] > counts[commonest] {
			commonest = colour
		}
	}
	if float64(counts[commonest]) < leastShare*float64(blocks.Cols) {
		return nil
	}
	return slices.Repeat(commonest[:channels], blocks.Rows/channels)
}

// setAside returns the unit atom that gives a block alone, and what is left of frame without it.
//
// The ℓ1 norm hardly sees blank blocks, which are short once they are whitened. But ℓ1/ℓ2 counts
// each as much as an edge, and is 1 for them only if their atom is exact.
func setAside(block []float64, whitening, frame *mat.Dense) (alone *mat.VecDense, rest *mat.Dense) {
	inFrame := atom(frame.T(), atom(whitening, block))
	span := prune.NewSpan(len(inFrame))
	span.Offer(inFrame, 0)
	return mat.NewVecDense(len(block), atom(frame, inFrame)), kernel.Product(frame, span.Complement().T())
}
