package learn

import (
	"context"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/num/minibatch"
	"github.com/patchdict/patchdict/internal/num/orthogonal"
)

const (
	// refineSteps is the number of steps that a refinement takes.
	refineSteps = 150
	// exactRefineSteps counts the last of them, which are too short for rounded blocks.
	exactRefineSteps = 8
	// mostBatchedDimension is the dimension beyond which a refinement's batches grow no further.
	mostBatchedDimension = 256
)

// refine moves all atoms, the rows of solved, together on the blocks of the
// pool. toSolver takes a block to the solvers' coordinates. It starts at the
// nearest orthogonal basis, and takes the steps of [fit.joint].
//
// Each block counts by the fourth root of its length. That is between the ℓ1 norm, which
// edges rule, and ℓ1/ℓ2, where all blocks count alike. It also keeps a few long
// blocks from throwing the basis about: in a JPEG those of other shifts are far
// from white.
func (f *fit) refine(ctx context.Context, solved, toSolver *mat.Dense) (*mat.Dense, error) {
	const (
		leastBatch, batchPerDimension = 1200, 18
		leastExactBlocks              = 8 * leastBatch
	)
	r := solved.RawMatrix().Rows
	batched := min(r, mostBatchedDimension)
	batch := kernel.WholeQuads(max(leastBatch, batchPerDimension*batched))
	pool, err := f.shuffledPool(toSolver, 1).weighted(ctx, max(leastExactBlocks, 2*batch))
	if err != nil {
		return nil, err
	}
	if pool.meanLength == 0 { // Blocks that are all zero have nothing to teach.
		return solved, nil
	}
	// The steps are meant for blocks whose entries are about 1.
	gain := math.Sqrt(float64(r)) / pool.meanLength
	gain *= float64(batched) / float64(r) // Batches that are too small need shorter steps.
	rounded, exact := minibatch.NewCycle(pool.rounded), minibatch.NewCycle(pool.exact)
	descent := orthogonal.NewDescent(kernel.Single(orthogonal.Exact(kernel.Single(solved.T()))))
	tick := f.refining.Counter(refineSteps)
	for k := range refineSteps {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if f.watches(k, refineSteps) {
			f.observe(Refining, descent.Basis)
		}
		if k < refineSteps-exactRefineSteps {
			descent.StepRounded(rounded.Next(batch), gain*refineStep(k))
		} else {
			descent.Step(exact.Next(batch), gain*refineStep(k))
		}
		tick()
	}
	return orthogonal.Exact(descent.Basis.Transposed()), nil
}

// refineStep returns the length of step k. The last steps fall steeply, which settles the noise of the batches.
func refineStep(k int) float64 {
	const (
		firstStep, lastStep = 2, 0.1
		polishSteps         = 12
		finalStep           = 0.01
		annealingSteps      = refineSteps - polishSteps
	)
	if k < annealingSteps {
		return minibatch.Geometric(firstStep, lastStep, k, annealingSteps)
	}
	return minibatch.Geometric(lastStep, finalStep, k+1-annealingSteps, polishSteps+1)
}
