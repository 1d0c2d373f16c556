// Package minibatch draws small batches of blocks on which the mean of |qᵀy|,
// and its subgradient, are unbiased for the whole data.
//
// A few blocks on strong edges carry most of a photo's ℓ1 norm, and uniform
// batches that miss them are poor. |qᵀy| is homogeneous in y, so blocks are
// drawn in proportion to their length and scaled to the mean length instead.
// Being of one length, they also lose little when they are rounded to bytes.
package minibatch

import (
	"math"
	"math/rand/v2"

	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/sys/parallel"
)

const (
	// drawsPerBlock is the size of a pool, relative to the data, at which it stands
	// for the data well enough to be used again and again.
	drawsPerBlock = 2
	// leastPool is the fewest draws in a pool. Few blocks are each drawn many times,
	// so that their shares are nearly exact.
	leastPool = 1024
	// drawsPerJob is the number of draws that one core rounds at a time.
	drawsPerJob = 1024
)

// Largest returns the size of the largest batch of blocks of n samples: 128
// blocks for each sample, and no fewer than 8×8 blocks get.
func Largest(n int) int { return 128 * max(n, 64) }

// Stream hands out batches. The rounded ones are views of a pool of drawn blocks,
// and their sizes are raised to a multiple of four. A pool that is reused is drawn only once,
// so its own error of sampling stays in all of them.
type Stream struct {
	blocks     kernel.Matrix[float32] // blocks is the data, one block a row.
	lengths    []float32              // lengths holds the Euclidean length of each block.
	meanLength float64
	pool       kernel.Rounded         // pool holds the drawn blocks. It is empty until it is needed.
	poolSize   int                    // poolSize is the number of blocks in it from then on.
	reusable   bool                   // reusable says that the pool is never drawn anew.
	used       int                    // used counts the rows of the pool that Next has handed out.
	exact      kernel.Matrix[float32] // exact holds the last batch that Exact drew.
	rng        *rand.Rand
}

// New returns a stream over the rows of blocks.
func New(blocks kernel.Matrix[float32], rng *rand.Rand) *Stream {
	s := &Stream{blocks: blocks, lengths: make([]float32, blocks.Rows), rng: rng}
	for i := range s.lengths {
		s.lengths[i] = float32(math.Sqrt(float64(kernel.Dot(blocks.Row(i), blocks.Row(i)))))
		s.meanLength += float64(s.lengths[i]) / float64(blocks.Rows)
	}
	enough := max(drawsPerBlock*blocks.Rows, leastPool)
	s.poolSize = min(kernel.WholeQuads(enough), Largest(blocks.Cols))
	s.reusable = s.poolSize >= enough
	s.used = s.poolSize
	return s
}

// draw returns the numbers of count blocks in random order, by systematic sampling. It
// lays the blocks end to end, sets evenly spaced marks along them from a random phase
// on, and draws a block once for each mark that falls on it.
func (s *Stream) draw(count int) []int {
	spacing := s.meanLength * float64(s.blocks.Rows) / float64(count)
	phase := s.rng.Float64()
	drawn := make([]int, count)
	block, blockEnd := 0, float64(s.lengths[0])
	for mark := range drawn {
		for (float64(mark)+phase)*spacing >= blockEnd && block < s.blocks.Rows-1 {
			block++
			blockEnd += float64(s.lengths[block])
		}
		drawn[mark] = block
	}
	s.rng.Shuffle(count, func(i, j int) { drawn[i], drawn[j] = drawn[j], drawn[i] })
	return drawn
}

// copyScaled copies block i to row, at the mean length unless it is zero.
func (s *Stream) copyScaled(row []float32, i int) {
	clear(row)
	if s.lengths[i] > 0 {
		kernel.AddScaled(row, float32(s.meanLength)/s.lengths[i], s.blocks.Row(i))
	}
}

// fillPool draws the pool anew.
func (s *Stream) fillPool() {
	if s.pool.Rows == 0 {
		s.pool = kernel.NewRounded(s.poolSize, s.blocks.Cols, float32(s.meanLength))
	}
	drawn := s.draw(s.poolSize)
	parallel.Each((s.poolSize+drawsPerJob-1)/drawsPerJob, func(job int) {
		first := job * drawsPerJob
		s.pool.RowRange(first, drawsPerJob).Fill(func(i int, block []float32) float32 {
			s.copyScaled(block, drawn[first+i])
			return float32(s.meanLength)
		})
	})
}

// WouldOverwrite reports whether Next(size) would draw the pool anew, and so
// change the batches that were handed out before.
func (s *Stream) WouldOverwrite(size int) bool {
	return s.used+kernel.WholeQuads(size) > s.poolSize && !s.reusable
}

// Next returns size rounded blocks, or the whole pool if it has no more than that.
func (s *Stream) Next(size int) kernel.Rounded {
	if s.pool.Rows == 0 || s.WouldOverwrite(size) {
		s.fillPool()
	}
	if s.used+kernel.WholeQuads(size) > s.poolSize {
		s.used = 0
	}
	batch := s.pool.RowRange(s.used, kernel.WholeQuads(size))
	s.used += batch.Rows
	return batch
}

// BatchFor is Next for readers that want different batches from each other: it
// returns the batch of one reader at one step. It does not move the stream on,
// and may be called concurrently once Next has been.
func (s *Stream) BatchFor(reader, step, size int) kernel.Rounded {
	size = min(kernel.WholeQuads(size), s.poolSize)
	// The multiples of an irrational number spread evenly over 0..1, so a batch
	// begins far from those of the last few steps.
	_, place := math.Modf(float64(reader)*math.Sqrt2 + float64(step)*math.Phi)
	return s.pool.RowRange(kernel.WholeQuads(int(place*float64(s.poolSize-size))), size)
}

// Exact returns size blocks that are not rounded, or the data itself if it has no
// more than that. It overwrites the batch that it returned before.
func (s *Stream) Exact(size int) kernel.Matrix[float32] {
	if size >= s.blocks.Rows {
		return s.blocks
	}
	if s.exact.Rows != size {
		s.exact = kernel.New[float32](size, s.blocks.Cols)
	}
	for row, i := range s.draw(size) {
		s.copyScaled(s.exact.Row(row), i)
	}
	return s.exact
}

// Geometric returns term k, from 0, of the geometric sequence of count terms
// that runs from first to last.
func Geometric(first, last float64, k, count int) float64 {
	return first * math.Pow(last/first, float64(k)/float64(max(count-1, 1)))
}
