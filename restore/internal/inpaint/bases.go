package inpaint

import (
	"math"
	"math/rand/v2"
	"slices"
	"sync"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/kernel"
	"github.com/patchdict/patchdict/patches"
)

const (
	// classCount is the number of orientations that are told apart.
	classCount = 16
	// detailAtoms is the number of atoms besides the flat one.
	detailAtoms = blockArea - 1
	// fewestBlocks is the smallest sample from which a class learns a basis.
	fewestBlocks = 4 * blockArea
	// mostBlocks is the largest sample that is drawn for a class.
	mostBlocks = 24 * blockArea
)

// dctBasis returns the atoms of the DCT as columns, the flat one first. All callers share them.
var dctBasis = sync.OnceValue(func() kernel.Matrix[float32] {
	return kernel.Single(dict.DCT(patches.Shape{Side: blockSide}).Basis)
})

// basis is an orthonormal basis whose first atom is flat.
type basis struct {
	analysis  kernel.Packed[float32] // analysis turns blocks into coefficients.
	synthesis kernel.Packed[float32] // synthesis turns those back into blocks.
}

// newBasis prepares the columns of atoms.
func newBasis(atoms kernel.Matrix[float32]) basis {
	return basis{analysis: kernel.Pack(atoms), synthesis: kernel.Pack(atoms.Transposed())}
}

// classify returns, at the place where each block begins, the orientation of its
// structure tensor in the first plane. As a complex number a gradient's square has
// twice its angle, so the sum of those squares stands for the tensor.
func classify(t *tile) []uint8 {
	const cells = blockSide - 1 // A cell of 2×2 pixels has one gradient.
	plane, re, im, scratch := t.planes[0], t.newPlane(), t.newPlane(), t.newPlane()
	for place := range len(plane) - t.width - 1 {
		falling, rising := plane[place+t.width+1]-plane[place], plane[place+1]-plane[place+t.width]
		dx, dy := falling+rising, falling-rising
		re[place], im[place] = dx*dx-dy*dy, 2*dx*dy
	}
	box := [cells]float32{1, 1, 1, 1, 1, 1, 1}
	t.convolve(re, scratch, box[:], cells-1)
	t.convolve(im, scratch, box[:], cells-1)
	classes := make([]uint8, len(plane))
	for place := range classes {
		turns := math.Atan2(float64(im[place]), float64(re[place])) / (2 * math.Pi)
		classes[place] = uint8(int((turns+1)*classCount+0.5) % classCount)
	}
	return classes
}

// learnBases returns the principal axes of a sample of each class's blocks in the
// first plane. A class with too few blocks gets the DCT.
func learnBases(t *tile, classes []uint8, rng *rand.Rand) (bases [classCount]basis) {
	var samples [classCount][]int
	var seen [classCount]int
	for y := range t.height - blockSide + 1 {
		for x := range t.width - blockSide + 1 {
			place := y*t.width + x
			class := classes[place]
			seen[class]++
			// This is reservoir sampling: each block of the class is as likely to stay.
			if seen[class] <= mostBlocks {
				samples[class] = append(samples[class], place)
				continue
			}
			slot := rng.IntN(seen[class])
			if slot < mostBlocks {
				samples[class][slot] = place
			}
		}
	}
	ones, fallback := slices.Repeat([]float32{1}, blockArea), newBasis(dctBasis())
	buffer := kernel.New[float32](mostBlocks, blockArea)
	for class, places := range samples {
		if len(places) < fewestBlocks {
			bases[class] = fallback
			continue
		}
		for i, place := range places {
			block := buffer.Row(i)
			(*kernel.Block)(block).Load(t.planes[0][place:], t.width)
			// The flat atom takes any offset, which would only cost precision here.
			kernel.AddScaled(block, -block[0], ones)
		}
		bases[class] = newBasis(principalAxes(buffer.RowRange(0, len(places))))
	}
	return bases
}

// principalAxes returns the flat atom and the principal axes of the rows of blocks
// that are orthogonal to it, as columns. If none are found it returns the DCT.
func principalAxes(blocks kernel.Matrix[float32]) kernel.Matrix[float32] {
	moments := kernel.New[float32](blockArea, blockArea)
	kernel.Mul(moments, blocks.Transposed(), blocks)
	dct := dctBasis()
	detail := dct.ColRange(1, detailAtoms)
	precise := detail.Dense()
	inDetail := kernel.Product(precise.T(), kernel.Product(moments.Dense(), precise))
	var eigen mat.EigenSym
	converged := eigen.Factorize(mat.NewSymDense(detailAtoms, inDetail.RawMatrix().Data), true)
	if !converged {
		return dct
	}
	var axes mat.Dense
	eigen.VectorsTo(&axes)
	atoms := dct.Clone()
	kernel.Mul(atoms.ColRange(1, detailAtoms), detail, kernel.Single(&axes))
	return atoms
}
