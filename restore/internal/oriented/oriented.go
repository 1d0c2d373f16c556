// Package oriented learns a basis for each orientation of an image's blocks, as
// denoising and inpainting both do.
//
// A block is 8×8 pixels of a plane, which holds pixel (x, y) at y*width+x. Its place is the
// index of its top left pixel. A class is a range of orientations. A basis is orthonormal,
// and has one atom a column, the flat one first.
package oriented

import (
	"math"
	"math/cmplx"
	"slices"
	"sync"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/patches"
)

const (
	// Classes is the number of orientations that are told apart.
	Classes = 16
	// DetailAtoms is the number of atoms besides the flat one.
	DetailAtoms = kernel.BlockArea - 1
)

// Classify sets classes[place] to the class of each block of plane. That is the
// orientation of the block's structure tensor: class c has gradients at an angle
// of c/Classes of a half turn, from the x axis towards the y axis.
//
// Each cell of 2×2 pixels has a gradient. As a complex number, a gradient's
// square has twice its angle, so opposite gradients add up. The sum of these
// squares over a block stands for its structure tensor.
func Classify(classes []uint8, plane []float32, width int) {
	const cells = kernel.BlockSide - 1 // This many lie along one side of a block.
	squares := make([]complex128, len(plane))
	for place := range len(plane) - width - 1 {
		cell := plane[place:]
		dx := cell[1] - cell[0] + cell[width+1] - cell[width]
		dy := cell[width] - cell[0] + cell[width+1] - cell[1]
		gradient := complex(float64(dx), float64(dy))
		squares[place] = gradient * gradient
	}
	columns := make([]complex128, width) // These are the sums over a block's height.
	for top := range len(plane)/width - cells {
		clear(columns)
		for y := top; y < top+cells; y++ {
			for x, square := range squares[y*width:][:width] {
				columns[x] += square
			}
		}
		for x := range width - cells {
			var tensor complex128
			for _, column := range columns[x:][:cells] {
				tensor += column
			}
			turns := cmplx.Phase(tensor) / (2 * math.Pi)
			classes[top*width+x] = uint8((turns+1)*Classes+0.5) % Classes
		}
	}
}

// DCT returns the basis of a class that has too few blocks to learn from. All callers share its memory.
var DCT = sync.OnceValue(func() kernel.Matrix[float32] {
	return kernel.Single(dict.DCT(patches.Shape{Side: kernel.BlockSide}).Basis)
})

// Learn returns the flat atom and the principal axes of the blocks of plane at
// places, weakest first. It works in the coordinates of the DCT's other atoms, which
// keeps the axes orthogonal to the flat one. If no axes are found, it returns the DCT.
func Learn(plane []float32, width int, places []int) kernel.Matrix[float32] {
	ones := slices.Repeat([]float32{1}, kernel.BlockArea)
	ofPixels := Gram(len(places), kernel.BlockArea, func(block []float32, i int) {
		(*kernel.Block)(block).Load(plane[places[i]:], width)
		// A constant is no detail. It is taken off, or float32 would lose what is faint.
		kernel.AddScaled(block, -plane[places[i]], ones)
	})
	basis, detail := DCT().Clone(), DCT().ColRange(1, DetailAtoms)
	precise := detail.Dense()
	gram := kernel.Product(precise.T(), kernel.Product(ofPixels, precise))

	var eigen mat.EigenSym
	converged := eigen.Factorize(mat.NewSymDense(DetailAtoms, gram.RawMatrix().Data), true)
	if converged {
		var axes mat.Dense
		eigen.VectorsTo(&axes)
		kernel.Mul(basis.ColRange(1, DetailAtoms), detail, kernel.Single(&axes))
	}
	return basis
}

// Packed is a basis, laid out to multiply blocks and coefficients that are rows.
type Packed struct {
	// Analysis turns blocks into coefficients, and Synthesis turns those back.
	Analysis, Synthesis kernel.Packed[float32]
}

// Pack returns a packed copy of basis.
func Pack(basis kernel.Matrix[float32]) Packed {
	return Packed{Analysis: kernel.Pack(basis), Synthesis: kernel.Pack(basis.Transposed())}
}
