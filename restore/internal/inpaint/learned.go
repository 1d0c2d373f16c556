package inpaint

import (
	"context"
	"image"
	"math"
	"math/rand/v2"

	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/restore/internal/oriented"
)

const (
	// blockSide is the width and the height of a block of the learned bases.
	blockSide = kernel.BlockSide
	// blockArea is the number of its pixels.
	blockArea = blockSide * blockSide
	// batchBlocks is the number of blocks in one product. It is a multiple of the 6
	// rows that the kernel holds in registers, and fits the first-level cache.
	batchBlocks = 24
)

// The schedule was chosen on photos with scattered holes and with scratches.
const (
	// rounds is the number of times that the blocks are thresholded and averaged.
	rounds = 24
	// roundsPerLesson is the number of rounds after which the bases are learned anew.
	roundsPerLesson = 6
	// firstThreshold and lastThreshold are shares of the contrast.
	firstThreshold, lastThreshold = 90.0 / 255, 6.0 / 255
	// relaxation lengthens the step of each round. From 2 on, the rounds would diverge.
	relaxation = 1.8
)

// gridShifts are the corners of the grids, of every second block across and down,
// that the rounds take in turn.
var gridShifts = [...]image.Point{{0, 0}, {1, 1}, {1, 0}, {0, 1}}

// taper lets the middle of a block count more than its rim. It is a sine window.
var taper = func() (window [blockSide]float32) {
	for i := range window {
		window[i] = sineWindow(i, blockSide)
	}
	return window
}()

// blockTaper is the taper along both sides.
var blockTaper = func() (window kernel.Block) {
	for i := range window {
		window[i] = taper[i/blockSide] * taper[i%blockSide]
	}
	return window
}()

// sineWindow returns entry i of the sine window of the given length.
func sineWindow(i, length int) float32 {
	return float32(math.Sin(math.Pi * (float64(i) + 0.5) / float64(length)))
}

// learned is the method that [Learned] returns.
type learned struct{ seed uint64 }

// Learned returns the method that thresholds overlapping blocks ever more gently,
// as in Guleryuz, "Nonlinear Approximation Based Image Recovery Using Adaptive
// Sparse Reconstructions and Iterated Denoising". Each tile learns a basis for
// each orientation, from blocks that seed chooses.
func Learned(seed uint64) Method { return learned{seed: seed} }

func (learned) margin() int { return 3 * blockSide / 2 }

func (l learned) refine(ctx context.Context, t *tile) {
	rng := rand.New(rand.NewPCG(l.seed, uint64(t.core.Min.Y*t.size.X+t.core.Min.X)))
	swapColourAxes(t.planes)
	f := newFilter(t)
	classes := make([]uint8, t.width*t.height)
	for round := range rounds {
		if ctx.Err() != nil {
			return
		}
		if round%roundsPerLesson == 0 {
			oriented.Classify(classes, t.planes[0], t.width)
			f.sortBlocks(classes)
			f.bases = learnBases(t, classes, rng)
		}
		threshold := firstThreshold * math.Pow(lastThreshold/firstThreshold, float64(round)/float64(rounds-1))
		for _, plane := range t.planes {
			f.apply(plane, round%len(gridShifts), float32(threshold))
		}
	}
	swapColourAxes(t.planes)
}

// swapColourAxes turns red, green and blue into brightness and two differences,
// or back: it is the Hartley transform of length 3, which is its own inverse.
// It leaves a grey plane alone.
func swapColourAxes(planes [][]float32) {
	if len(planes) == 1 {
		return
	}
	third := float32(1 / math.Sqrt(3))
	plus, minus := (1-third)/2, -(1+third)/2
	for i, a := range planes[0] {
		b, c := planes[1][i], planes[2][i]
		planes[0][i] = third * (a + b + c)
		planes[1][i] = third*a + plus*b + minus*c
		planes[2][i] = third*a + minus*b + plus*c
	}
}

// filter thresholds the blocks of a tile that have holes.
type filter struct {
	*tile
	bases [oriented.Classes]oriented.Packed
	// places holds where those blocks begin, by grid and by class.
	places       [len(gridShifts)][oriented.Classes][]int
	sums         []float32 // sums gathers the thresholded blocks, each times its weight.
	weights      []float32 // weights gathers those weights.
	scratch      []float32
	pixels       kernel.Matrix[float32] // pixels holds a batch of blocks, one a row.
	coefficients kernel.Matrix[float32]
}

func newFilter(t *tile) *filter {
	return &filter{
		tile:         t,
		sums:         t.newPlane(),
		weights:      t.newPlane(),
		scratch:      t.newPlane(),
		pixels:       kernel.NewPadded[float32](batchBlocks, blockArea),
		coefficients: kernel.NewPadded[float32](batchBlocks, blockArea),
	}
}

// sortBlocks sets f.places, given the class of the block at each place.
func (f *filter) sortBlocks(classes []uint8) {
	for grid, shift := range gridShifts {
		places := &f.places[grid]
		for class := range places {
			places[class] = places[class][:0]
		}
		for y := shift.Y; y+blockSide <= f.height; y += 2 {
			for x := shift.X; x+blockSide <= f.width; x += 2 {
				if f.holesIn(x, y, blockSide) > 0 {
					place := y*f.width + x
					places[classes[place]] = append(places[classes[place]], place)
				}
			}
		}
	}
}

// apply moves the missing pixels of plane towards the mean of one grid's thresholded blocks.
func (f *filter) apply(plane []float32, grid int, threshold float32) {
	var limits kernel.Block // limits holds the square of the largest coefficient that is dropped.
	for atom := range limits {
		limits[atom] = threshold * threshold
	}
	limits[0] = -1 // The flat atom always stays.
	clear(f.sums)
	clear(f.weights)
	for class, places := range f.places[grid] {
		for first := 0; first < len(places); first += batchBlocks {
			f.addBatch(plane, places[first:min(first+batchBlocks, len(places))], f.bases[class], &limits)
		}
	}
	f.convolve(f.weights, f.scratch, taper[:], 0)
	for place, missing := range f.missing {
		if missing && f.weights[place] > 0 {
			plane[place] += relaxation * (f.sums[place]/f.weights[place] - plane[place])
		}
	}
}

// addBatch thresholds the blocks at places and adds them to the sums. It leaves
// the weight of each at its corner. A sparser block is more likely right, and weighs more.
func (f *filter) addBatch(plane []float32, places []int, b oriented.Packed, limits *kernel.Block) {
	for i, place := range places {
		(*kernel.Block)(f.pixels.Row(i)).Load(plane[place:], f.width)
	}
	b.Analysis.Mul(f.coefficients, f.pixels.RowRange(0, len(places)))
	for i, place := range places {
		kept := (*kernel.Block)(f.coefficients.Row(i)).Threshold(limits)
		f.weights[place] = 1 / kept
	}
	b.Synthesis.Mul(f.pixels, f.coefficients.RowRange(0, len(places)))
	for i, place := range places {
		(*kernel.Block)(f.pixels.Row(i)).AddTo(f.sums[place:], f.width, f.weights[place], &blockTaper)
	}
}
