package learn

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/blas/blas32"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/num/minibatch"
	"github.com/patchdict/patchdict/internal/num/orthogonal"
	"github.com/patchdict/patchdict/internal/warning"
	"github.com/patchdict/patchdict/patches"
)

// The soft threshold falls between these multiples of the mean |DCT coefficient|.
const firstThreshold, lastThreshold = 8, 0.5

// orthonormal keeps the DCT's flat atom and rotates its others, under a soft
// threshold that falls. Subgradient steps would diverge on unwhitened blocks.
func (f *fit) orthonormal(ctx context.Context, y mat.Matrix) (*dict.Dictionary, error) {
	const defaultIterations = 300
	n, m := y.Dims()
	shape, ok := f.Form.Shape(n)
	if !ok || n == 1 {
		return nil, fmt.Errorf("learn: method orthonormal needs square patches, not blocks of %s",
			warning.Count(n, "sample"))
	}
	frame := mat.DenseCopyOf(dict.DCT(shape).Basis.Slice(0, n, 1, n))
	f.frame = frame
	coefficients := kernel.Product(patches.Center(y).T(), frame)
	mean := floats.Norm(coefficients.RawMatrix().Data, 1) / float64(n*m)
	if mean == 0 && (f.Center || mat.Norm(y, 1) == 0) {
		return nil, errFlatBlocks
	}
	if mean == 0 { // The flat atom gives every block, so the DCT's others may stay.
		return dict.Orthonormal(f.addAtom(frame, flatAtom(n))), nil
	}
	if math.IsNaN(mean) || math.IsInf(mean, 0) {
		return nil, errors.New("learn: the blocks are not finite")
	}
	coefficients.Scale(1/mean, coefficients)
	blocks := solverBlocks(coefficients)

	iterations := cmp.Or(f.Iterations, defaultIterations)
	rotation := newRotation(n - 1)
	tick := f.solving.Counter(iterations)
	for k := range iterations {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if f.watches(k, iterations) {
			f.observe(Solving, rotation.a)
		}
		rotation.alternate(blocks, float32(minibatch.Geometric(firstThreshold, lastThreshold, k, iterations)))
		tick()
	}
	solved := orthogonal.Exact(rotation.a.Transposed())
	var refined *mat.Dense
	if f.Pool != nil {
		var toSolver mat.Dense
		toSolver.Scale(1/mean, frame)
		if err := f.refineRotation(ctx, rotation, &toSolver); err != nil {
			return nil, err
		}
		refined = orthogonal.Exact(rotation.a.Transposed())
	}
	return dict.Orthonormal(f.addAtom(f.arrange(solved, refined, blocks, frame), flatAtom(n))), nil
}

// refineRotation is [fit.refine] for blocks that are not whitened. It goes on
// alternating, on a new batch of the pool at each step.
func (f *fit) refineRotation(ctx context.Context, r rotation, toSolver *mat.Dense) error {
	const batchPerDimension, leastBatch = 64, 1024
	pool := f.shuffledPool(toSolver, 1)
	blocks, err := pool.first(ctx, len(pool.order))
	if err != nil {
		return err
	}
	batches := minibatch.NewCycle(blocks)
	tick := f.refining.Counter(refineSteps)
	for k := range refineSteps {
		if err := ctx.Err(); err != nil {
			return err
		}
		if f.watches(k, refineSteps) {
			f.observe(Refining, r.a)
		}
		batch := batches.Next(max(leastBatch, batchPerDimension*blocks.Cols))
		r.alternate(batch, float32(minibatch.Geometric(firstThreshold, lastThreshold, k, refineSteps)))
		tick()
	}
	return nil
}

// rotation is an orthogonal matrix, with the buffers to adapt it.
type rotation struct {
	// a is the orthogonal matrix A, one atom a column.
	a kernel.Matrix[float32]
	// sums holds YXᵀ.
	sums  kernel.Matrix[float32]
	polar kernel.Polar[float32]
}

func newRotation(n int) rotation {
	return rotation{a: kernel.Identity[float32](n), sums: kernel.New[float32](n, n), polar: kernel.NewPolar[float32](n)}
}

// alternate makes two exact minimisations: X = soft(AᵀY, tau), and then
// A = polar(YXᵀ), the orthogonal matrix that brings AX nearest to Y.
func (r rotation) alternate(blocks kernel.Matrix[float32], tau float32) {
	// An atom that no block uses would make YXᵀ singular. A little of A, just
	// above the rounding errors, holds it where it is.
	const anchor = 1e-5
	const tolerance = 1e-4 // This is how far AᵀA may stay from I.
	kernel.CorrelateAll(r.sums, blocks, r.a, kernel.Soft(tau))
	norm := blas32.Nrm2(blas32.Vector{N: len(r.sums.Data), Inc: 1, Data: r.sums.Data})
	if norm == 0 {
		return
	}
	for i, v := range r.sums.Data {
		r.a.Data[i] = v/norm + anchor*r.a.Data[i]
	}
	r.polar.Orthogonalize(r.a, anchor, tolerance)
}
