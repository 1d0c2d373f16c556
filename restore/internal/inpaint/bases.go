package inpaint

import (
	"math/rand/v2"

	"github.com/patchdict/patchdict/restore/internal/oriented"
)

const (
	// fewestBlocks is the smallest sample from which a class learns a basis.
	fewestBlocks = 4 * blockArea
	// mostBlocks is the largest sample that is drawn for a class.
	mostBlocks = 24 * blockArea
)

// learnBases returns the principal axes of a sample of each class's blocks in the
// first plane. A class with too few blocks gets the DCT.
func learnBases(t *tile, classes []uint8, rng *rand.Rand) (bases [oriented.Classes]oriented.Packed) {
	var samples [oriented.Classes][]int
	var seen [oriented.Classes]int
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
	fallback := oriented.Pack(oriented.DCT())
	for class, places := range samples {
		bases[class] = fallback
		if len(places) >= fewestBlocks {
			bases[class] = oriented.Pack(oriented.Learn(t.planes[0], t.width, places))
		}
	}
	return bases
}
