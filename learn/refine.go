package learn

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/blas/blas32"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/kernel"
	"github.com/patchdict/patchdict/internal/minibatch"
	"github.com/patchdict/patchdict/internal/orthogonal"
	"github.com/patchdict/patchdict/internal/parallel"
	"github.com/patchdict/patchdict/internal/random"
)

// refineSteps is the number of steps that a refinement takes.
const refineSteps = 150

// refine moves all atoms, the rows of solved, together on the blocks of the
// pool. toSolver takes a block to the solvers' coordinates. It starts at the
// nearest orthogonal basis, and takes the steps of [fit.joint].
//
// Each block enters a step at one length. The blocks of other shifts are far
// from white in a JPEG, and a few long ones would otherwise throw the basis
// about.
func (f *fit) refine(ctx context.Context, solved, toSolver *mat.Dense) (*mat.Dense, error) {
	const (
		leastBatch        = 1200
		batchPerDimension = 18
	)
	pool, err := transformed(ctx, f.Pool, toSolver)
	if err != nil {
		return nil, err
	}
	weights := normalize(pool)
	for i, length := range weights {
		weights[i] = math.Sqrt(length) // Edges count more than flat blocks, but less than in the ℓ1 norm.
	}
	batch := kernel.New[float32](max(leastBatch, batchPerDimension*pool.Cols), pool.Cols)
	draws := drawRows(weights, refineSteps*batch.Rows, random.New(f.Seed, random.Refinement))
	if draws == nil {
		return nil, errEmptyPool
	}

	descent := orthogonal.NewDescent(kernel.Single(orthogonal.Exact(kernel.Single(solved.T()))))
	tick := f.refining.Counter(refineSteps)
	for k := range refineSteps {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		gatherRows(batch, pool, draws[k*batch.Rows:])
		descent.Step(batch, refineStep(k))
		tick()
	}
	return orthogonal.Exact(descent.Basis.Transposed()), nil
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

var errEmptyPool = errors.New("learn: the blocks of the pool are all zero, or not finite")

// transformed returns poolᵀ·transform, one block a row, rounded as [solverBlocks]
// rounds. It holds only a few blocks at a time in float64.
func transformed(ctx context.Context, pool mat.Matrix, transform *mat.Dense) (kernel.Matrix[float32], error) {
	const chunk, jobs = 192, 16
	n, m := pool.Dims()
	r := transform.RawMatrix().Cols
	out := kernel.New[float32](m, r)
	err := parallel.For(ctx, jobs, func(job int) {
		blocks, product := kernel.New[float64](chunk, n), kernel.New[float64](chunk, r)
		for first := job * chunk; first < m; first += jobs * chunk {
			count := min(chunk, m-first)
			kernel.CopyRows(blocks.RowRange(0, count), pool.T(), first)
			kernel.Mul(product.RowRange(0, count), blocks.RowRange(0, count), kernel.View(transform))
			roundForSolver(out.Data[first*r:], product.Data[:count*r])
		}
	})
	return out, err
}

// normalize scales each row of blocks that is not zero to a mean square of 1, and
// returns the lengths that the rows had.
func normalize(blocks kernel.Matrix[float32]) []float64 {
	const rowsPerJob = 4096
	lengths := make([]float64, blocks.Rows)
	parallel.Each((blocks.Rows+rowsPerJob-1)/rowsPerJob, func(job int) {
		for i := job * rowsPerJob; i < min((job+1)*rowsPerJob, blocks.Rows); i++ {
			row := blas32.Vector{N: blocks.Cols, Inc: 1, Data: blocks.Row(i)}
			lengths[i] = math.Sqrt(float64(blas32.Dot(row, row)))
			if lengths[i] > 0 {
				blas32.Scal(float32(math.Sqrt(float64(blocks.Cols))/lengths[i]), row)
			}
		}
	})
	return lengths
}

// drawRows returns count indices in random order, each about as often as its
// share of the weights asks. It returns nil unless their sum is positive and finite.
func drawRows(weights []float64, count int, rng *rand.Rand) []int32 {
	spacing := floats.Sum(weights) / float64(count)
	if !(spacing > 0) || math.IsInf(spacing, 0) {
		return nil
	}
	draws := make([]int32, count)
	phase := rng.Float64()
	row, reach := 0, weights[0]
	for i := range draws {
		for reach <= (float64(i)+phase)*spacing && row < len(weights)-1 {
			row++
			reach += weights[row]
		}
		draws[i] = int32(row)
	}
	rng.Shuffle(count, func(i, j int) { draws[i], draws[j] = draws[j], draws[i] })
	return draws
}

// gatherRows fills batch with the rows of blocks that the first draws name.
func gatherRows(batch, blocks kernel.Matrix[float32], draws []int32) {
	for i := range batch.Rows {
		copy(batch.Row(i), blocks.Row(int(draws[i])))
	}
}
