package learn

import (
	"cmp"
	"context"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/num/minibatch"
	"github.com/patchdict/patchdict/internal/num/orthogonal"
	"github.com/patchdict/patchdict/internal/num/random"
	"github.com/patchdict/patchdict/internal/warning"
)

const (
	// jointSteps is the usual number of steps on minibatches.
	jointSteps = 140
	// jointLastStep is the length of the last step on a minibatch.
	jointLastStep = 0.7
	// jointPolishSteps is the number of steps on all blocks that follow it.
	jointPolishSteps = 8
)

// jointPolishStep returns the length of step k of the polish.
func jointPolishStep(k int) float64 {
	const finalStep = 0.05
	return minibatch.Geometric(jointLastStep, finalStep, k+1, jointPolishSteps+1)
}

// joint minimises the mean of |AᵀȲ| over orthogonal A, and returns Aᵀ. It is
// annealed like sphere.Momentum: the steps shrink while the rounded minibatches
// grow, and the last few steps see all blocks in floats.
//
// Without Settings.Init, it starts at the identity. Whitened pixels are local and
// sparse already, and on photos they lead to a lower minimum than a random start
// or the DCT.
func (f *fit) joint(ctx context.Context, blocks kernel.Matrix[float32], toSolver *mat.Dense) (*mat.Dense, error) {
	const roughIterations = 20
	if f.startsFromQuarters(blocks.Cols) {
		return f.solveQuarters(ctx, blocks)
	}
	start, err := f.jointStart(toSolver)
	if err != nil {
		return nil, err
	}
	iterations, polishSteps := cmp.Or(f.Iterations, jointSteps), jointPolishSteps
	if f.Pool != nil && f.Iterations == 0 && blocks.Cols > mostBatchedDimension {
		// A step on such long blocks is dear, and the refinement needs only a rough start.
		iterations, polishSteps = roughIterations, 0
	}
	solved, err := f.descend(ctx, blocks, start, iterations, polishSteps)
	if err != nil || f.Iterations == 0 { // The default settles, and is spared the time of the check.
		return solved, err
	}
	fall, err := furtherFall(ctx, blocks, solved)
	if err != nil {
		return nil, err
	}
	if fall > settledFall {
		f.warn(warning.New(warning.Unsettled,
			"the descent had not settled after %s: a few more steps would lower its objective by %.1f%%",
			warning.Count(iterations, "iteration"), 100*fall))
	}
	return solved, nil
}

// descend takes the steps of [fit.joint]. Without a polish, its result is only a start.
func (f *fit) descend(ctx context.Context, blocks, start kernel.Matrix[float32],
	iterations, polishSteps int) (*mat.Dense, error) {
	const (
		firstStep             = 3
		firstBatch, lastBatch = 16, 24 // These are blocks for each dimension.
		leastDimension        = 16     // Below it the batches shrink no further.
	)
	dimension, gain := max(blocks.Cols, leastDimension), 1.0
	if polishSteps == 0 && dimension > mostBatchedDimension { // Batches that are too small need shorter steps.
		dimension, gain = mostBatchedDimension, mostBatchedDimension/float64(dimension)
	}
	stream := minibatch.New(blocks, random.New(f.Seed, random.Joint))
	descent := orthogonal.NewDescent(start)
	tick := f.solving.Counter(iterations + polishSteps)
	for k := range iterations + polishSteps {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if f.watches(k, iterations+polishSteps) {
			f.observe(Solving, descent.Basis)
		}
		if k < iterations {
			size := float64(dimension) * minibatch.Geometric(firstBatch, lastBatch, k, iterations)
			length := gain * minibatch.Geometric(firstStep, jointLastStep, k, iterations)
			descent.StepRounded(stream.Next(int(size)), length)
		} else {
			descent.Step(blocks, jointPolishStep(k-iterations))
		}
		tick()
	}
	return orthogonal.Exact(descent.Basis.Transposed()), nil
}

// settledFall is the most that a second polish gains on a basis that has settled.
// On the sample photos it gains up to 0.1% after the default number of steps, and
// 0.45% or more after five.
const settledFall = 0.004

// furtherFall returns the share by which a second polish would lower the
// objective of the atoms, the rows of solved. The fall during the first tells
// nothing: most of it is the noise of the minibatches dying down.
func furtherFall(ctx context.Context, blocks kernel.Matrix[float32], solved *mat.Dense) (float64, error) {
	descent := orthogonal.NewDescent(kernel.Single(solved.T()))
	for k := range jointPolishSteps {
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		descent.Step(blocks, jointPolishStep(k))
	}
	before := floats.Sum(responseNorms(solved, blocks))
	after := floats.Sum(responseNorms(orthogonal.Exact(descent.Basis.Transposed()), blocks))
	return 1 - after/before, nil
}
