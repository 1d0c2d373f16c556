package learn

import (
	"context"
	"errors"
	"math"

	"gonum.org/v1/gonum/blas/blas32"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/kernel"
	"github.com/patchdict/patchdict/internal/parallel"
	"github.com/patchdict/patchdict/internal/random"
)

// pool holds the blocks that a basis is refined on.
type pool struct {
	// blocks has one block a row, in the solvers' coordinates and in random order.
	blocks     kernel.Matrix[float32]
	meanLength float64
}

// shuffledPool takes each block of f.Pool to the solvers' coordinates, rounded as
// [solverBlocks] rounds. If weigh is not nil, it may then scale the block, whose
// length it is told, and returns the new length.
func (f *fit) shuffledPool(ctx context.Context, toSolver *mat.Dense,
	weigh func(block []float32, length float64) float64) (*pool, error) {
	const chunk, jobs = 192, 16 // Each job holds only a chunk of blocks in float64.
	n, m := f.Pool.Dims()
	r := toSolver.RawMatrix().Cols
	p := &pool{blocks: kernel.New[float32](m, r)}
	places := random.New(f.Seed, random.Refinement).Perm(m)
	lengths := make([]float64, m)
	err := parallel.For(ctx, jobs, func(job int) {
		pixels, white := kernel.New[float64](chunk, n), kernel.New[float64](chunk, r)
		for first := job * chunk; first < m; first += jobs * chunk {
			count := min(chunk, m-first)
			kernel.CopyRows(pixels.RowRange(0, count), f.Pool.T(), first)
			kernel.Mul(white.RowRange(0, count), pixels.RowRange(0, count), kernel.View(toSolver))
			for i := range count {
				block := p.blocks.Row(places[first+i])
				roundForSolver(block, white.Row(i))
				vector := blas32.Vector{N: r, Inc: 1, Data: block}
				lengths[first+i] = math.Sqrt(float64(blas32.Dot(vector, vector)))
				if weigh != nil {
					lengths[first+i] = weigh(block, lengths[first+i])
				}
			}
		}
	})
	if err != nil {
		return nil, err
	}
	p.meanLength = floats.Sum(lengths) / float64(m)
	if math.IsNaN(p.meanLength) || math.IsInf(p.meanLength, 0) {
		return nil, errors.New("learn: the blocks of the pool are not finite")
	}
	return p, nil
}
