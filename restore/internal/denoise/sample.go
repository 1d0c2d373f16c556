package denoise

import (
	"image"
	"math/rand/v2"
	"slices"

	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/restore/internal/oriented"
)

const (
	// mostNoiseBlocks is the largest sample from which the noise is estimated.
	mostNoiseBlocks = 1 << 15
	// leastUsableShare is the share of a sample that must be left when blocks are
	// taken out. With less, what is left says too little, and all are kept.
	leastUsableShare = 0.02
	// barelyClipped is the share of a block's samples that may lie at black or white
	// where the growth is measured. Clipping an eighth of Gaussian noise takes a tenth
	// off its σ, and more would pass for growth.
	barelyClipped = 1.0 / 8
	// partlyClipped is that share where the noise is taken to be the same all over.
	// Shadows do have less of it, and count towards the σ that suits the whole image.
	partlyClipped = 0.4
)

// sample is a set of blocks of an image, from which its noise is estimated.
type sample struct {
	img     *raster.Image
	corners []image.Point // corners holds the top left pixel of each block. Some may repeat.
	area    float64       // area is about the number of pixels that the blocks are drawn from.
}

// drawSample draws blocks from all over img.
func drawSample(img *raster.Image, rng *rand.Rand) sample {
	area := img.Width * img.Height
	corners := make([]image.Point, min(mostNoiseBlocks, 2*area))
	for i := range corners {
		corners[i].Y = rng.IntN(img.Height - BlockSide + 1)
		corners[i].X = rng.IntN(img.Width - BlockSide + 1)
	}
	return sample{img: img, corners: corners, area: float64(area)}
}

// without returns s less the blocks that are unfit, or s itself if too few would be left.
func (s sample) without(unfit func(corner image.Point) bool) sample {
	corners := slices.DeleteFunc(slices.Clone(s.corners), unfit)
	share := float64(len(corners)) / float64(len(s.corners))
	if share < leastUsableShare {
		return s
	}
	return sample{img: s.img, corners: corners, area: share * s.area}
}

// withoutFlat leaves out the blocks in and beside flat areas. That takes out the
// strokes of a clean drawing too, which would pass for noise.
func (s sample) withoutFlat(flat flatMap) sample {
	return s.without(func(corner image.Point) bool {
		return flat.near(image.Rect(0, 0, BlockSide, BlockSide).Add(corner))
	})
}

// withoutClipped leaves out the blocks with more than the given share of their samples at either limit.
func (s sample) withoutClipped(share float64, limit, otherLimit float32) sample {
	return s.without(func(corner image.Point) bool {
		clipped := 0
		for y := range BlockSide {
			for _, v := range s.row(corner, y) {
				if v == limit || v == otherLimit {
					clipped++
				}
			}
		}
		return float64(clipped) > share*float64(blockArea*s.img.Channels)
	})
}

// first returns s with at most count blocks, for a rough figure.
func (s sample) first(count int) sample {
	s.corners = s.corners[:min(count, len(s.corners))]
	return s
}

// onJPEGGrid returns the blocks of s, each moved to where JPEG's blocks begin.
func (s sample) onJPEGGrid() sample {
	s.corners = slices.Clone(s.corners)
	for i, corner := range s.corners {
		s.corners[i] = corner.Div(BlockSide).Mul(BlockSide)
	}
	return s
}

// row returns the samples in row y of the block at corner.
func (s sample) row(corner image.Point, y int) []float32 {
	return s.img.Row(corner.Y + y)[corner.X*s.img.Channels:][:BlockSide*s.img.Channels]
}

// blocks returns the blocks in plane number k, one a row, after growth has been evened out.
func (s sample) blocks(k int, growth Growth, mix colours) kernel.Matrix[float32] {
	blocks := kernel.New[float32](len(s.corners), blockArea)
	read := planeReader(s.img, k, growth, mix)
	inRanges(blocks.Rows, func(from, to int) {
		for i := from; i < to; i++ {
			block := blocks.Row(i)
			for y := range BlockSide {
				read(block[y*BlockSide:][:BlockSide], s.row(s.corners[i], y))
			}
		}
	})
	return blocks
}

// inDCT returns the coefficients of blocks in the DCT, one block a row.
func inDCT(blocks kernel.Matrix[float32]) kernel.Matrix[float32] {
	coefficients := kernel.New[float32](blocks.Rows, blockArea)
	kernel.Mul(coefficients, blocks, oriented.DCT())
	return coefficients
}

// fineness is the sum of the two frequencies of a DCT atom: 0 for the flat one, and 14 for the finest.
func fineness(atom int) int { return atom/BlockSide + atom%BlockSide }

// bandPowers returns, for each block, the mean square of its DCT coefficients with a fineness from low to high.
func bandPowers(coefficients kernel.Matrix[float32], low, high int) []float64 {
	var band []int
	for atom := range blockArea {
		if fineness(atom) >= low && fineness(atom) <= high {
			band = append(band, atom)
		}
	}
	powers := make([]float64, coefficients.Rows)
	inRanges(len(powers), func(from, to int) {
		for i := from; i < to; i++ {
			block, sum := (*kernel.Block)(coefficients.Row(i)), 0.0
			for _, atom := range band {
				sum += float64(block[atom]) * float64(block[atom])
			}
			powers[i] = sum / float64(len(band))
		}
	})
	return powers
}

// quantile returns the value that the given share of count values lie below. It reads
// at most a few thousand, evenly spaced, which is enough for values in random order.
func quantile(count int, value func(i int) float64, share float64) float64 {
	const mostRead = 2048
	step := (count + mostRead - 1) / mostRead
	read := make([]float64, 0, min(count, mostRead))
	for i := 0; i < count; i += step {
		read = append(read, value(i))
	}
	slices.Sort(read)
	return read[int(share*float64(len(read)))]
}

// median returns the middle one of values, as quantile does.
func median(values []float64) float64 {
	return quantile(len(values), func(i int) float64 { return values[i] }, 0.5)
}
