package denoise

import (
	"math/rand/v2"
	"slices"

	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/sys/parallel"
	"github.com/patchdict/patchdict/restore/internal/oriented"
)

const (
	// fewestBlocks is the smallest sample from which a class learns a basis.
	fewestBlocks = 16 * blockArea
	// mostBlocks is the largest sample that is drawn for a class.
	mostBlocks = 192 * blockArea
)

// classify sets classes[place] to the class of each block of p.
func classify(classes []uint8, p plane) {
	inRanges(p.starts().Dy(), func(top, bottom int) {
		oriented.Classify(classes[top*p.width:], p.pix[top*p.width:(bottom+BlockSide-1)*p.width], p.width)
	})
}

// packBases packs each of bases, which have one atom a column.
func packBases(bases []kernel.Matrix[float32]) (packed []oriented.Packed) {
	for _, basis := range bases {
		packed = append(packed, oriented.Pack(basis))
	}
	return packed
}

// learnBases returns a basis for each class: the flat atom, then the principal
// axes of the blocks at the class's places, strongest first. White noise adds the same variance to
// every direction, so it leaves those axes where they are. A class with too few
// blocks keeps the DCT.
func learnBases(p plane, places [oriented.Classes][]int) []kernel.Matrix[float32] {
	dct := oriented.DCT()
	bases := make([]kernel.Matrix[float32], oriented.Classes)
	parallel.Each(oriented.Classes, func(class int) {
		bases[class] = dct
		if len(places[class]) >= fewestBlocks {
			bases[class] = oriented.Learn(p.pix, p.width, places[class])
			for i := range blockArea {
				slices.Reverse(bases[class].Row(i)[1:])
			}
		}
	})
	return bases
}

// drawPlaces draws blocks with replacement, and returns their places by class.
func drawPlaces(p plane, classes []uint8, rng *rand.Rand) (places [oriented.Classes][]int) {
	across, down := p.starts().Dx(), p.starts().Dy()
	draws := 2 * min(oriented.Classes*mostBlocks, across*down) // twice as many, since some classes are rare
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
