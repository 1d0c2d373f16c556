// Package minibatch draws small batches of blocks on which the mean of |qᵀy|,
// and its subgradient, are unbiased for the whole data.
//
// A few blocks on strong edges carry most of a photo's ℓ1 norm, and uniform
// batches that miss them are poor. |qᵀy| is homogeneous in y, so blocks are
// drawn in proportion to their length and scaled to the mean length instead.
package minibatch

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/blas/blas32"

	"github.com/patchdict/patchdict/internal/kernel"
)

// drawsPerBlock is the size of a pool, relative to the data, at which it stands
// for the data well enough to be used again and again.
const drawsPerBlock = 2

// Largest returns the size of the largest batch of blocks of n samples: 128
// blocks for each sample, and no fewer than 8×8 blocks get.
func Largest(n int) int { return 128 * max(n, 64) }

// Stream hands out batches, which are views of a pool of drawn blocks.
type Stream struct {
	blocks      kernel.Matrix[float32] // blocks is the data, one block a row.
	lengths     []float32              // lengths holds the Euclidean length of each block.
	totalLength float64
	pool        kernel.Matrix[float32] // pool holds the drawn blocks, scaled to the mean length.
	shuffle     []int                  // shuffle gives the row of the pool that each draw goes to.
	used        int                    // used counts the rows of the pool that Next has handed out.
	rng         *rand.Rand
}

// New returns a stream over the rows of blocks.
func New(blocks kernel.Matrix[float32], rng *rand.Rand) *Stream {
	s := &Stream{blocks: blocks, lengths: make([]float32, blocks.Rows), rng: rng}
	for i := range s.lengths {
		row := blas32.Vector{N: blocks.Cols, Inc: 1, Data: blocks.Row(i)}
		s.lengths[i] = float32(math.Sqrt(float64(blas32.Dot(row, row))))
		s.totalLength += float64(s.lengths[i])
	}
	s.pool = kernel.New[float32](min(drawsPerBlock*blocks.Rows, Largest(blocks.Cols)), blocks.Cols)
	s.shuffle = rng.Perm(s.pool.Rows)
	s.fillPool()
	return s
}

// fillPool draws the pool by systematic sampling. It lays the blocks end to end,
// sets evenly spaced marks along them from a random phase on, and draws a block
// once for each mark that falls on it.
func (s *Stream) fillPool() {
	spacing := s.totalLength / float64(s.pool.Rows)
	meanLength := float32(s.totalLength / float64(s.blocks.Rows))
	phase := s.rng.Float64()
	blockEnd := 0.0
	drawn := 0
	for i, length := range s.lengths {
		blockEnd += float64(length)
		for drawn < s.pool.Rows && (float64(drawn)+phase)*spacing < blockEnd {
			row := s.pool.Row(s.shuffle[drawn])
			scale := meanLength / length
			for j, v := range s.blocks.Row(i) {
				row[j] = scale * v
			}
			drawn++
		}
	}
}

// poolIsReusable reports whether a pool that is used up can serve again as it is.
func (s *Stream) poolIsReusable() bool { return s.pool.Rows == drawsPerBlock*s.blocks.Rows }

// WouldOverwrite reports whether Next(size) would draw the pool anew, and so
// change the batches that were handed out before.
func (s *Stream) WouldOverwrite(size int) bool {
	return size < s.blocks.Rows && s.used+size > s.pool.Rows && !s.poolIsReusable()
}

// Next returns size blocks, or the data itself if it has no more than that.
func (s *Stream) Next(size int) kernel.Matrix[float32] {
	if size >= s.blocks.Rows {
		return s.blocks
	}
	if s.WouldOverwrite(size) {
		s.fillPool()
	}
	if s.used+size > s.pool.Rows {
		s.used = 0
	}
	batch := s.pool.RowRange(s.used, size)
	s.used += size
	return batch
}

// BatchFor is Next for readers that want different batches from each other: it
// returns the batch of one reader at one step. It does not move the stream on,
// and may be called concurrently.
func (s *Stream) BatchFor(reader, step, size int) kernel.Matrix[float32] {
	if size >= s.blocks.Rows {
		return s.blocks
	}
	// The multiples of an irrational number spread evenly over 0..1, so a batch
	// begins far from those of the last few steps.
	_, place := math.Modf(float64(reader)*math.Sqrt2 + float64(step)*math.Phi)
	return s.pool.RowRange(int(place*float64(s.pool.Rows-size)), size)
}

// Geometric returns term k, from 0, of the geometric sequence of count terms
// that runs from first to last.
func Geometric(first, last float64, k, count int) float64 {
	return first * math.Pow(last/first, float64(k)/float64(max(count-1, 1)))
}
