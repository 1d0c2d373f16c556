package learn

import (
	"context"
	"errors"
	"math"
	"runtime"
	"sync/atomic"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/num/random"
	"github.com/patchdict/patchdict/internal/sys/parallel"
)

// pool gives the blocks of Settings.Pool in random order, and in the solvers' coordinates.
type pool struct {
	// source has one block a row.
	source mat.Matrix
	// order lists the rows of source, shuffled.
	order []int
	// toSolver takes a block to the solvers' coordinates.
	toSolver kernel.Matrix[float64]
}

// shuffledPool returns f.Pool in the order that the seed decides. Runs of the given length stay together.
func (f *fit) shuffledPool(toSolver *mat.Dense, run int) pool {
	_, m := f.Pool.Dims()
	order := make([]int, 0, m)
	for _, first := range random.New(f.Seed, random.Refinement).Perm((m + run - 1) / run) {
		for i := first * run; i < min((first+1)*run, m); i++ {
			order = append(order, i)
		}
	}
	return pool{source: f.Pool.T(), order: order, toSolver: kernel.View(toSolver)}
}

var errPoolNotFinite = errors.New("learn: the blocks of the pool are not finite")

// eachChunk calls use, in parallel, with runs of the blocks from begin up to end. They are
// rounded as [solverBlocks] rounds. After the last block of the pool comes the first again.
func (p pool) eachChunk(ctx context.Context, begin, end int, use func(first int, blocks kernel.Matrix[float32])) error {
	const chunk = 192                     // Each job holds only a chunk of blocks in float64.
	jobs := min(runtime.GOMAXPROCS(0), 8) // No block's result depends on its job.
	n, r := p.toSolver.Dims()
	var notFinite atomic.Bool
	parallel.Each(jobs, func(job int) {
		pixels, white := kernel.New[float64](chunk, n), kernel.New[float64](chunk, r)
		blocks := kernel.New[float32](chunk, r)
		for first := begin + job*chunk; first < end && ctx.Err() == nil; first += jobs * chunk {
			count := min(chunk, end-first)
			p.copyRows(pixels.RowRange(0, count), first)
			kernel.Mul(white.RowRange(0, count), pixels.RowRange(0, count), p.toSolver)
			roundForSolver(blocks.Data, white.Data[:count*r])
			if all := blocks.Data[:count*r]; !(kernel.Dot(all, all) <= math.MaxFloat32) {
				notFinite.Store(true)
				return
			}
			use(first, blocks.RowRange(0, count))
		}
	})
	if notFinite.Load() {
		return errPoolNotFinite
	}
	return ctx.Err()
}

// copyRows fills dst with the blocks from first on. It reads those together that follow each other in the source.
func (p pool) copyRows(dst kernel.Matrix[float64], first int) {
	for i, run := 0, 0; i < dst.Rows; i += run {
		start := p.order[(first+i)%len(p.order)]
		for run = 1; i+run < dst.Rows && p.order[(first+i+run)%len(p.order)] == start+run; {
			run++
		}
		kernel.CopyRows(dst.RowRange(i, run), p.source, start)
	}
}

// first returns the first count blocks, one a row.
func (p pool) first(ctx context.Context, count int) (kernel.Matrix[float32], error) {
	out := kernel.New[float32](count, p.toSolver.Cols)
	return out, p.eachChunk(ctx, 0, count, func(first int, blocks kernel.Matrix[float32]) {
		copy(out.RowRange(first, blocks.Rows).Data, blocks.Data[:blocks.Rows*blocks.Cols])
	})
}

// weightedPool holds the blocks of a pool, each with the fourth root of its length as its length.
type weightedPool struct {
	// rounded has all blocks, and exact some of them.
	rounded    kernel.Rounded
	exact      kernel.Matrix[float32]
	meanLength float64
}

// weighted returns the weighted pool that has about exactCount exact blocks. It repeats up to
// three blocks, since rounded ones come in fours.
func (p pool) weighted(ctx context.Context, exactCount int) (*weightedPool, error) {
	m := kernel.WholeQuads(len(p.order))
	exact, err := p.first(ctx, min(kernel.WholeQuads(exactCount), m))
	if err != nil {
		return nil, err
	}
	lengths := make([]float64, m)
	var largest float32 // The rare entry beyond it in the other blocks is clipped.
	for i := range exact.Rows {
		block := exact.Row(i)
		lengths[i] = scaleToFourthRoot(block, block)
		for _, v := range block {
			if v*v > largest*largest {
				largest = max(v, -v)
			}
		}
	}
	if largest == 0 && exact.Rows < m {
		return p.weighted(ctx, m) // Zeros tell nothing of the other blocks, and would round them all to zero.
	}
	rounded := kernel.NewRounded(m, exact.Cols, largest)
	rounded.RowRange(0, exact.Rows).Fill(func(i int, block []float32) float32 {
		copy(block, exact.Row(i))
		return float32(lengths[i])
	})
	err = p.eachChunk(ctx, exact.Rows, m, func(first int, blocks kernel.Matrix[float32]) {
		rounded.RowRange(first, blocks.Rows).Fill(func(i int, block []float32) float32 {
			lengths[first+i] = scaleToFourthRoot(block, blocks.Row(i))
			return float32(lengths[first+i])
		})
	})
	return &weightedPool{rounded: rounded, exact: exact, meanLength: floats.Sum(lengths) / float64(m)}, err
}

// scaleToFourthRoot sets out to block, with the fourth root of its length as its length. It returns that.
func scaleToFourthRoot(out, block []float32) float64 {
	length := math.Sqrt(float64(kernel.Dot(block, block)))
	root := math.Sqrt(math.Sqrt(length))
	copy(out, block)
	if root > 0 {
		kernel.Scale(out, float32(root/length))
	}
	return root
}
