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

// Largest returns the size of the largest batch of blocks of n samples.
func Largest(n int) int { return 128 * max(n, 64) }

// Stream hands out batches from a pool of drawn blocks.
type Stream struct {
	blocks, pool kernel.Matrix[float32] // one block a row
	lengths      []float32
	total        float64 // of lengths
	order        []int
	used         int // rows of the pool
	rng          *rand.Rand
}

// New returns a stream over the rows of blocks.
func New(blocks kernel.Matrix[float32], rng *rand.Rand) *Stream {
	s := &Stream{blocks: blocks, lengths: make([]float32, blocks.Rows), rng: rng}
	for i := range s.lengths {
		row := blas32.Vector{N: blocks.Cols, Inc: 1, Data: blocks.Row(i)}
		s.lengths[i] = float32(math.Sqrt(float64(blas32.Dot(row, row))))
		s.total += float64(s.lengths[i])
	}
	s.pool = kernel.New[float32](min(2*blocks.Rows, Largest(blocks.Cols)), blocks.Cols)
	s.order = rng.Perm(s.pool.Rows)
	s.draw()
	return s
}

// draw fills the pool by systematic sampling, in shuffled order.
func (s *Stream) draw() {
	spacing, mean := s.total/float64(s.pool.Rows), float32(s.total/float64(s.blocks.Rows))
	phase, reach, filled := s.rng.Float64(), 0.0, 0
	for i, length := range s.lengths {
		for reach += float64(length); filled < s.pool.Rows && (float64(filled)+phase)*spacing < reach; filled++ {
			to, scale := s.pool.Row(s.order[filled]), mean/length
			for j, v := range s.blocks.Row(i) {
				to[j] = scale * v
			}
		}
	}
}

// complete reports whether the pool stands for the data well enough to be used
// again and again.
func (s *Stream) complete() bool { return s.pool.Rows == 2*s.blocks.Rows }

// Overwrites reports whether Next(size) would spoil the batches before it.
func (s *Stream) Overwrites(size int) bool {
	return size < s.blocks.Rows && s.used+size > s.pool.Rows && !s.complete()
}

// Next returns size blocks, or the data itself if it has no more than that.
func (s *Stream) Next(size int) kernel.Matrix[float32] {
	if size >= s.blocks.Rows {
		return s.blocks
	}
	if s.Overwrites(size) {
		s.draw()
	}
	if s.used+size > s.pool.Rows {
		s.used = 0
	}
	s.used += size
	return s.pool.RowRange(s.used-size, size)
}

// Own returns batch number k of a reader that wants other batches than the rest.
// It does not move the stream on, and may be called concurrently.
func (s *Stream) Own(reader, k, size int) kernel.Matrix[float32] {
	if size >= s.blocks.Rows {
		return s.blocks
	}
	_, place := math.Modf(float64(reader)*math.Sqrt2 + float64(k)*math.Phi) // never near the last few
	return s.pool.RowRange(int(place*float64(s.pool.Rows-size)), size)
}

// Geometric returns term k of the count terms from first to last.
func Geometric(first, last float64, k, count int) float64 {
	return first * math.Pow(last/first, float64(k)/float64(max(count-1, 1)))
}
