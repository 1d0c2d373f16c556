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
	// stepsAfterOneRound is that number after the one round of Sphere in more than cheapDimension
	// dimensions. Its atoms are so good a start that more steps gain about 0.2%.
	stepsAfterOneRound, cheapDimension = 95, 128
	// exactRefineSteps counts the last of them, up to a sixth, which are too short for rounded blocks.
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
	const nearlyOne, tolerance = 0.9, 1e-5
	start := kernel.Single(solved.T())
	kernel.NewPolar[float32](r).Orthogonalize(start, nearlyOne, tolerance)
	descent, steps := orthogonal.NewDescent(start), refineSteps
	if f.isRoughStart(r) && r > cheapDimension {
		steps = stepsAfterOneRound
	} else if f.startsFromQuarters(r) {
		steps = stepsAfterQuarters(r)
	}
	tick := f.refining.Counter(steps)
	for k := range steps {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if f.watches(k, steps) {
			f.observe(Refining, descent.Basis)
		}
		if k < steps-min(exactRefineSteps, steps/6) {
			descent.StepRounded(rounded.Next(batch), gain*refineStep(k, steps))
		} else {
			descent.Step(exact.Next(batch), gain*refineStep(k, steps))
		}
		tick()
	}
	return orthogonal.Exact(descent.Basis.Transposed()), nil
}

// refineStep returns the length of step k of so many. The last fall steeply, which settles the noise of the batches.
func refineStep(k, steps int) float64 {
	const (
		firstStep, lastStep = 2, 0.1
		polishSteps         = 12
		finalStep           = 0.01
	)
	annealingSteps := steps - polishSteps
	if k < annealingSteps {
		return minibatch.Geometric(firstStep, lastStep, k, annealingSteps)
	}
	return minibatch.Geometric(lastStep, finalStep, k+1-annealingSteps, polishSteps+1)
}
