package minibatch

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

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
			blocks.Data[2*i+1] = float32(i % 3) // A third of these are zero.
			if i%100 == 0 {
				blocks.Data[2*i] = float32(100 * rng.NormFloat64())
			}
		}
		stream := New(blocks, rng)
		got := 0.0
		for range 200 {
			got += mean(stream.Next(250)) / 200
		}
		if want := mean(blocks); math.Abs(got/want-1) > 0.02 { // Uniform batches would scatter by 6%.
			t.Errorf("m = %d: got %v, want %v", m, got, want)
		}
	}
}

// fan returns m blocks of length 1 that point in different directions, in order of angle.
func fan(m int) kernel.Matrix[float32] {
	blocks := kernel.New[float32](m, 2)
	for i := range m {
		sin, cos := math.Sincos(math.Pi / 2 * float64(i) / float64(m))
		copy(blocks.Row(i), []float32{float32(sin), float32(cos)})
	}
	return blocks
}

func TestOneBatchComesFromAllOverTheData(t *testing.T) {
	const size = 400
	batch := New(fan(3000), rand.New(rand.NewPCG(2, 2))).Next(size)
	firstHalf := 0
	for i := range size {
		if batch.At(i, 0) < batch.At(i, 1) {
			firstHalf++
		}
	}
	if firstHalf < 150 || firstHalf > 250 { // The count has mean 200 and standard deviation 10.
		t.Errorf("%d of %d blocks are from the first half", firstHalf, size)
	}
}

func TestEarlierBatchesChangeExactlyWhenAnnounced(t *testing.T) {
	const size = 1000
	// Both pools hold 8 batches. Only the first is large enough to be reused.
	for m, want := range map[int][]int{4000: nil, 30000: {8, 16}} {
		stream := New(fan(m), rand.New(rand.NewPCG(3, 3)))
		first := stream.Next(size)
		var overwrites []int
		for k := 1; k < 20; k++ {
			before := first.Clone()
			announced := stream.WouldOverwrite(size)
			stream.Next(size)
			changed := !mat.Equal(first, before)
			if changed != announced {
				t.Errorf("m = %d, batch %d: announced %v, changed %v", m, k, announced, changed)
			}
			if changed {
				overwrites = append(overwrites, k)
			}
		}
		if !slices.Equal(overwrites, want) {
			t.Errorf("m = %d: the pool was drawn anew at batches %v, want %v", m, overwrites, want)
		}
	}
}

func TestBatchForDependsOnReaderAndStep(t *testing.T) {
	const size = 100
	stream := New(fan(3000), rand.New(rand.NewPCG(4, 4)))
	batch := stream.BatchFor(16, 5, size)
	if batch.Rows != size || !mat.Equal(batch, stream.BatchFor(16, 5, size)) {
		t.Errorf("the batch has %d blocks, or changes when asked for again", batch.Rows)
	}
	if mat.Equal(batch, stream.BatchFor(32, 5, size)) || mat.Equal(batch, stream.BatchFor(16, 6, size)) {
		t.Error("another reader or another step has the same batch")
	}
}

func TestABatchAsLargeAsTheDataIsTheData(t *testing.T) {
	blocks := fan(50)
	stream := New(blocks, rand.New(rand.NewPCG(5, 5)))
	if !mat.Equal(stream.Next(50), blocks) || !mat.Equal(stream.BatchFor(1, 1, 50), blocks) {
		t.Error("got drawn blocks")
	}
}

func TestGeometricRunsFromFirstToLast(t *testing.T) {
	for k, want := range []float64{8, 4, 2, 1} {
		if got := Geometric(8, 1, k, 4); math.Abs(got-want) > 1e-14 { // The exponents are rounded.
			t.Errorf("term %d is %v, want %v", k, got, want)
		}
	}
	if got := Geometric(8, 1, 0, 1); got != 8 {
		t.Errorf("the only term is %v, want 8", got)
	}
}
