package learn

import (
	"cmp"
	"context"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/kernel"
	"github.com/patchdict/patchdict/internal/minibatch"
	"github.com/patchdict/patchdict/internal/orthogonal"
	"github.com/patchdict/patchdict/internal/random"
)

// joint minimises the mean of |AᵀȲ| over orthogonal A, and returns Aᵀ. It is
// annealed like sphere.Momentum: the steps shrink while the minibatches grow,
// and the last few steps see all blocks.
//
// Without Settings.Init, start is the identity. Whitened pixels are local and
// sparse already, and on photos they lead to a lower minimum than a random start
// or the DCT.
func (f *fit) joint(ctx context.Context, blocks, start kernel.Matrix[float32]) (*mat.Dense, error) {
	const (
		defaultIterations     = 140
		firstStep, lastStep   = 3, 0.7
		firstBatch, lastBatch = 16, 24 // These are blocks for each dimension.
		leastDimension        = 16     // Below it the batches shrink no further.
		polishSteps           = 8
		finalStep             = 0.05
	)
	iterations := cmp.Or(f.Iterations, defaultIterations)
	dimension := float64(max(blocks.Cols, leastDimension))
	stream := minibatch.New(blocks, random.New(f.Seed, random.Joint))
	descent := orthogonal.NewDescent(start)
	tick := f.solving.Counter(iterations + polishSteps)
	for k := range iterations + polishSteps {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if k < iterations {
			size := dimension * minibatch.Geometric(firstBatch, lastBatch, k, iterations)
			descent.Step(stream.Next(int(size)), minibatch.Geometric(firstStep, lastStep, k, iterations))
		} else {
			descent.Step(blocks, minibatch.Geometric(lastStep, finalStep, k+1-iterations, polishSteps+1))
		}
		tick()
	}
	return orthogonal.Exact(descent.Basis.Transposed()), nil
}
