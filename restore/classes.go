package restore

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/kernel"
	"github.com/patchdict/patchdict/internal/parallel"
	"github.com/patchdict/patchdict/patches"
)

// orientations is the number of classes.
const orientations = 16

// classify sets classes[at] to the orientation of the patch of pilot that begins
// at pix[at]: the angle of its structure tensor, rounded to a class.
func classify(classes []uint8, pilot plane) {
	const bandRows = 64
	w, rows := pilot.width, pilot.height-side+1
	parallel.Each((rows+bandRows-1)/bandRows, func(band int) {
		// As a complex number, a gradient's square has twice its angle, so opposite
		// gradients add up. columns sums that over the 2×2 cells of a patch's height.
		columns := make([]complex128, w)
		addRow := func(y int, sign float64) {
			for x := range w - 1 {
				p := pilot.pix[y*w+x:]
				g := complex(float64(p[1]-p[0]+p[w+1]-p[w]), float64(p[w]-p[0]+p[w+1]-p[1]))
				columns[x] += g * g * complex(sign, 0)
			}
		}
		top := band * bandRows
		for y := top; y < top+side-2; y++ {
			addRow(y, 1)
		}
		for y := top; y < min(top+bandRows, rows); y++ {
			addRow(y+side-2, 1)
			var tensor complex128
			for _, column := range columns[:side-2] {
				tensor += column
			}
			for x := range w - side + 1 {
				tensor += columns[x+side-2]
				turns := math.Atan2(imag(tensor), real(tensor)) / (2 * math.Pi)
				classes[y*w+x] = uint8(int((turns+1)*orientations+0.5) % orientations)
				tensor -= columns[x]
			}
			addRow(y, -1)
		}
	})
}

func dctBasis() kernel.Matrix[float32] {
	return kernel.Single(dict.DCT(patches.Shape{Side: side}).Basis)
}

// learnBases returns a basis for each class: the flat atom, then the principal
// axes of a sample of the class's patches. White noise adds the same to every
// direction, so it leaves those axes where they are. A class with too few
// patches to go by keeps the DCT.
func learnBases(p plane, classes []uint8, rng *rand.Rand) []kernel.Matrix[float32] {
	const fewest, most = 16 * area, 192 * area
	places := make([][]int, orientations)
	across, down := p.width-side+1, p.height-side+1
	for range min(2*orientations*most, 2*across*down) {
		at := rng.IntN(down)*p.width + rng.IntN(across)
		if class := classes[at]; len(places[class]) < most {
			places[class] = append(places[class], at)
		}
	}
	dct := dctBasis()
	detail := dct.ColRange(1, area)
	bases := make([]kernel.Matrix[float32], orientations)
	parallel.Each(orientations, func(class int) {
		count := len(places[class])
		if bases[class] = dct.Clone(); count < fewest {
			return
		}
		pixels, blocks, gram := kernel.New[float32](count, area), kernel.New[float32](count, area-1), kernel.New[float32](area-1, area-1)
		for i, at := range places[class] {
			p.patch(pixels.Row(i), 1, at, side)
		}
		kernel.Mul(blocks, pixels, detail)
		kernel.Mul(gram, blocks.Transposed(), blocks)
		var eigen mat.EigenSym
		if eigen.Factorize(mat.NewSymDense(area-1, gram.Dense().RawMatrix().Data), true) {
			var axes mat.Dense
			eigen.VectorsTo(&axes)
			kernel.Mul(bases[class].ColRange(1, area), detail, kernel.Single(&axes))
		}
	})
	return bases
}
