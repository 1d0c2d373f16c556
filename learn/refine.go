package learn

import (
	"context"
	"math"

	"gonum.org/v1/gonum/blas/blas32"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/kernel"
	"github.com/patchdict/patchdict/internal/minibatch"
	"github.com/patchdict/patchdict/internal/orthogonal"
)

// refineSteps is the number of steps that a refinement takes.
const refineSteps = 150

// refine moves all atoms, the rows of solved, together on the blocks of the
// pool. toSolver takes a block to the solvers' coordinates. It starts at the
// nearest orthogonal basis, and takes the steps of [fit.joint].
//
// Each block counts by the root of its length. That is between the ℓ1 norm, which
// edges rule, and ℓ1/ℓ2, where all blocks count alike. It also keeps a few long
// blocks from throwing the basis about: in a JPEG those of other shifts are far
// from white.
func (f *fit) refine(ctx context.Context, solved, toSolver *mat.Dense) (*mat.Dense, error) {
	const leastBatch, batchPerDimension = 1200, 18
	pool, err := f.shuffledPool(ctx, toSolver, scaleToRootOfLength)
	if err != nil {
		return nil, err
	}
	if pool.meanLength == 0 { // Blocks that are all zero have nothing to teach.
		return solved, nil
	}
	// The steps are meant for blocks whose entries are about 1.
	gain := math.Sqrt(float64(pool.blocks.Cols)) / pool.meanLength
	batches := minibatch.NewCycle(pool.blocks)
	descent := orthogonal.NewDescent(kernel.Single(orthogonal.Exact(kernel.Single(solved.T()))))
	tick := f.refining.Counter(refineSteps)
	for k := range refineSteps {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if f.watches(k, refineSteps) {
			f.observe(Refining, descent.Basis)
		}
		descent.Step(batches.Next(max(leastBatch, batchPerDimension*pool.blocks.Cols)), gain*refineStep(k))
		tick()
	}
	return orthogonal.Exact(descent.Basis.Transposed()), nil
}

// scaleToRootOfLength gives a block the root of its length as its length.
func scaleToRootOfLength(block []float32, length float64) float64 {
	root := math.Sqrt(length)
	if root > 0 {
		blas32.Scal(float32(1/root), blas32.Vector{N: len(block), Inc: 1, Data: block})
	}
	return root
}

// refineStep returns the length of step k. The last steps fall steeply: the
// blocks of a blown sky or of blank paper are all one vector, and only tiny
// steps give that its atom exactly.
func refineStep(k int) float64 {
	const (
		firstStep, lastStep = 2, 0.1
		polishSteps         = 30
		finalStep           = 0.001
		annealingSteps      = refineSteps - polishSteps
	)
	if k < annealingSteps {
		return minibatch.Geometric(firstStep, lastStep, k, annealingSteps)
	}
	return minibatch.Geometric(lastStep, finalStep, k+1-annealingSteps, polishSteps+1)
}
