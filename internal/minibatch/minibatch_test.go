package minibatch

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/patchdict/patchdict/internal/kernel"
)

// Rare long blocks must not bias the mean of |y₀|, with a pool that is reused or redrawn.
func TestBatchesAreUnbiased(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	mean := func(blocks kernel.Matrix[float32]) (sum float64) {
		for i := range blocks.Rows {
			sum += math.Abs(blocks.At(i, 0)) / float64(blocks.Rows)
		}
		return sum
	}
	for _, m := range []int{3000, 30000} {
		blocks := kernel.New[float32](m, 2)
		for i := range m {
			blocks.Data[2*i+1] = float32(i % 3) // a third of these is zero
			if i%100 == 0 {
				blocks.Data[2*i] = float32(100 * rng.NormFloat64())
			}
		}
		stream, got := New(blocks, rng), 0.0
		for range 200 {
			got += mean(stream.Next(250)) / 200
		}
		if want := mean(blocks); math.Abs(got/want-1) > 0.02 { // uniform batches would scatter by 6%
			t.Errorf("m = %d: got %v, want %v", m, got, want)
		}
	}
}
