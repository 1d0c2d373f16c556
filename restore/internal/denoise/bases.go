package denoise

import (
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/kernel"
	"github.com/patchdict/patchdict/internal/parallel"
	"github.com/patchdict/patchdict/patches"
)

const (
	// fewestBlocks is the smallest sample from which a class learns a basis.
	fewestBlocks = 16 * blockArea
	// mostBlocks is the largest sample that is drawn for a class.
	mostBlocks = 192 * blockArea
	// detailAtoms is the number of atoms besides the flat one.
	detailAtoms = blockArea - 1
)

// dctBasis returns the DCT with one atom a column, the flat one first.
func dctBasis() kernel.Matrix[float32] {
	return kernel.Single(dict.DCT(patches.Shape{Side: BlockSide}).Basis)
}

// packedBasis is a basis, laid out to multiply blocks and coefficients that are rows.
type packedBasis struct{ analysis, synthesis kernel.Packed[float32] }

// packBases packs each of bases, which have one atom a column.
func packBases(bases []kernel.Matrix[float32]) (packed []packedBasis) {
	for _, basis := range bases {
		packed = append(packed, packedBasis{analysis: kernel.Pack(basis), synthesis: kernel.Pack(basis.Transposed())})
	}
	return packed
}

// learnBases returns a basis for each class: the flat atom, then the principal
// axes of the blocks at the class's places. White noise adds the same variance to
// every direction, so it leaves those axes where they are. A class with too few
// blocks keeps the DCT.
func learnBases(p plane, places [classCount][]int) []kernel.Matrix[float32] {
	dct := dctBasis()
	bases := make([]kernel.Matrix[float32], classCount)
	parallel.Each(classCount, func(class int) {
		bases[class] = dct
		if len(places[class]) >= fewestBlocks {
			bases[class] = principalBasis(p, places[class], dct)
		}
	})
	return bases
}

// drawPlaces draws blocks with replacement, and returns their places by class.
func drawPlaces(p plane, classes []uint8, rng *rand.Rand) (places [classCount][]int) {
	across, down := p.starts().Dx(), p.starts().Dy()
	draws := 2 * min(classCount*mostBlocks, across*down) // twice as many, since some classes are rare
	for range draws {
		y := rng.IntN(down)
		x := rng.IntN(across)
		place := y*p.width + x
		if class := classes[place]; len(places[class]) < mostBlocks {
			places[class] = append(places[class], place)
		}
	}
	return places
}

// principalBasis returns the flat atom and the principal axes of the blocks at
// places, weakest first. It works in the coordinates of dct's other atoms, which
// keeps the axes orthogonal to the flat one. If no axes are found, it returns dct.
func principalBasis(p plane, places []int, dct kernel.Matrix[float32]) kernel.Matrix[float32] {
	ones := slices.Repeat([]float32{1}, blockArea)
	ofPixels := gramOf(len(places), blockArea, func(block []float32, i int) {
		(*kernel.Block)(block).Load(p.pix[places[i]:], p.width)
		// A constant is no detail. It is taken off, or float32 would lose what is faint.
		kernel.AddScaled(block, -p.pix[places[i]], ones)
	})
	detail := dct.ColRange(1, detailAtoms)
	precise := detail.Dense()
	gram := kernel.Product(precise.T(), kernel.Product(ofPixels, precise))

	var eigen mat.EigenSym
	converged := eigen.Factorize(mat.NewSymDense(detailAtoms, gram.RawMatrix().Data), true)
	if !converged {
		return dct
	}
	var axes mat.Dense
	eigen.VectorsTo(&axes)
	basis := dct.Clone()
	kernel.Mul(basis.ColRange(1, detailAtoms), detail, kernel.Single(&axes))
	return basis
}
