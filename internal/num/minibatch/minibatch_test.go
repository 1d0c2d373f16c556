package minibatch

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/num/kernel"
)

// samples is the length of the blocks, of which only the first two entries are used.
const samples = 40

// subgradient returns those of the mean of y·sign(yᵀq) over a batch, for q = (q0, q1).
func subgradient(batch kernel.Rounded, q0, q1 float32) [2]float32 {
	g := kernel.NewGroup(samples)
	g[0], g[kernel.Lanes] = q0, q1
	kernel.NewCorrelator(samples).Correlate(g, batch, g)
	return [2]float32{g[0] / float32(batch.Rows), g[kernel.Lanes] / float32(batch.Rows)}
}

// meanBlock returns the mean of a batch from fan, by which two batches are told apart.
func meanBlock(batch kernel.Rounded) [2]float32 { return subgradient(batch, 0.6, 0.8) }

// Rare long blocks must not bias the mean of |y₀|, whether a batch is exact, or is
// rounded and from a pool that is reused or redrawn.
func TestBatchesAreUnbiased(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	mean := func(blocks kernel.Matrix[float32]) (sum float64) {
		for i := range blocks.Rows {
			sum += math.Abs(blocks.At(i, 0)) / float64(blocks.Rows)
		}
		return sum
	}
	for _, m := range []int{3000, 30000} {
		blocks := kernel.New[float32](m, samples)
		for i := range m {
			blocks.Row(i)[1] = float32(i % 3) // A third of these are zero.
			if i%100 == 0 {
				blocks.Row(i)[0] = float32(100 * rng.NormFloat64())
			}
		}
		stream := New(blocks, rng)
		exact, rounded := 0.0, 0.0
		for range 200 {
			rounded += float64(subgradient(stream.Next(250), 1, 0)[0]) / 200
			exact += mean(stream.Exact(250)) / 200
		}
		// Uniform batches would scatter by 6%.
		if want := mean(blocks); math.Abs(exact/want-1) > 0.02 || math.Abs(rounded/want-1) > 0.02 {
			t.Errorf("m = %d: got %v and, rounded, %v; want %v", m, exact, rounded, want)
		}
	}
}

// fan returns m blocks of length 1 that point in different directions, in order of angle.
func fan(m int) kernel.Matrix[float32] {
	blocks := kernel.New[float32](m, samples)
	for i := range m {
		sin, cos := math.Sincos(math.Pi / 2 * float64(i) / float64(m))
		copy(blocks.Row(i), []float32{float32(sin), float32(cos)})
	}
	return blocks
}

func TestOneBatchComesFromAllOverTheData(t *testing.T) {
	const size = 400
	batch := New(fan(3000), rand.New(rand.NewPCG(2, 2))).Exact(size)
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
			before := meanBlock(first)
			announced := stream.WouldOverwrite(size)
			stream.Next(size)
			changed := meanBlock(first) != before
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
	stream.Next(size)
	batch := stream.BatchFor(16, 5, size)
	mean := meanBlock(batch)
	if batch.Rows != size || mean != meanBlock(stream.BatchFor(16, 5, size)) {
		t.Errorf("the batch has %d blocks, or changes when asked for again", batch.Rows)
	}
	if mean == meanBlock(stream.BatchFor(32, 5, size)) || mean == meanBlock(stream.BatchFor(16, 6, size)) {
		t.Error("another reader or another step has the same batch")
	}
}

func TestABatchAsLargeAsTheDataIsTheData(t *testing.T) {
	blocks := fan(50)
	stream := New(blocks, rand.New(rand.NewPCG(5, 5)))
	if !mat.Equal(stream.Exact(50), blocks) {
		t.Error("got drawn blocks")
	}
	// The whole pool stands for the data, but for one draw in twenty of each block.
	want := float32(mat.Sum(blocks.ColRange(0, 1)) / 50)
	for _, batch := range []kernel.Rounded{stream.Next(9999), stream.BatchFor(1, 1, 9999)} {
		if got := meanBlock(batch)[0]; batch.Rows != leastPool || math.Abs(float64(got-want)) > 0.005 {
			t.Errorf("%d blocks have the mean %v, want %v", batch.Rows, got, want)
		}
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

// Twice an odd number of blocks is no multiple of four.
func TestZeroBlocksGiveZeroBatchesOfTheSizeAskedFor(t *testing.T) {
	stream := New(kernel.New[float32](leastPool+1, samples), rand.New(rand.NewPCG(6, 6)))
	if got := meanBlock(stream.Next(10)); got != [2]float32{} {
		t.Errorf("the mean of a rounded batch is %v", got)
	}
	for _, size := range []int{10, 30, 20} {
		if batch := stream.Exact(size); batch.Rows != size || mat.Sum(batch) != 0 {
			t.Errorf("a batch of %d has %d blocks, with the sum %v", size, batch.Rows, mat.Sum(batch))
		}
	}
}
