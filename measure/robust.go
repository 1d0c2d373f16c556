package measure

import (
	"context"
	"math"

	"gonum.org/v1/gonum/blas/blas32"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/kernel"
	"github.com/patchdict/patchdict/internal/minibatch"
	"github.com/patchdict/patchdict/internal/orthogonal"
	"github.com/patchdict/patchdict/internal/parallel"
	"github.com/patchdict/patchdict/internal/random"
)

// Robust is the score by which pictures are compared. Unlike ℓ1/ℓ2 it hardly
// moves with JPEG, faint noise, brightness or flat areas.
//
// Margins of one colour are trimmed, and the block at every pixel is taken, each
// channel less its mean. The blocks are whitened in their strongest n/4 principal
// directions only. The score is the least Σ‖x‖₁‖x‖₂ / Σ‖x‖₂² over all rotations
// of those: ℓ1/ℓ2 with each block weighted by its energy. Several pictures count
// as the one set of all their blocks.
//
// Its weakness is one long, straight, strong edge, which lowers it a lot.
type Robust struct {
	// Sparsity is the score. Lower is sparser.
	Sparsity float64
	// Noise is the score of Gaussian noise: 3.24 for grey blocks of 8×8.
	Noise float64
}

const (
	// blocksPerDirection is the least number of blocks with detail for each
	// direction. On fewer, the rotation fits chance, and even noise seems sparse.
	blocksPerDirection = 256
	// faintest is the least variance of a direction, as a share of the strongest.
	// Below it lie the rounding errors of float32.
	faintest = 1e-6
)

// Robust returns the score of the pictures that were added. It is nil if they
// have too little detail, or the blocks fewer than 8 samples.
func (s *Survey) Robust(ctx context.Context) (*Robust, error) {
	n := s.shape.Len()
	rank := n / 4
	if rank < 2 || s.detailed < blocksPerDirection*rank {
		return nil, nil
	}
	blocks := kernel.Matrix[float32]{Data: s.samples, Rows: len(s.weights), Cols: n, RowStep: n, ColStep: 1}
	whitening, ok := strongestDirections(covariance(blocks, s.weights), rank)
	if !ok {
		return nil, nil
	}
	weighted := weighByEnergy(blocks, whitening, s.weights)
	// A rotation fits the sample that it was found on too well, so the rest scores it.
	fitted := weighted.Rows * 2 / 5
	rotation, err := sparsestRotation(ctx, weighted.RowRange(0, fitted))
	if err != nil {
		return nil, err
	}
	scored := weighted.RowRange(fitted, weighted.Rows)
	x := kernel.New[float32](scored.Rows, rank)
	kernel.Mul(x, scored, rotation)
	var l1, l2 float64
	for i := range x.Rows {
		row := vector(x.Row(i))
		l1 += float64(blas32.Asum(row))
		l2 += math.Sqrt(float64(blas32.Dot(row, row)))
	}
	return &Robust{Sparsity: l1 / l2, Noise: dict.NoiseSparsity(rank)}, nil
}

func vector(x []float32) blas32.Vector { return blas32.Vector{N: len(x), Inc: 1, Data: x} }

// covariance returns Σ weight·yyᵀ over the rows y of blocks.
func covariance(blocks kernel.Matrix[float32], weights []float64) *mat.SymDense {
	const chunk, jobs = 576, 4 // Each chunk is summed in float32, and the chunks in float64.
	n := blocks.Cols
	var sums [jobs][]float64
	parallel.Each(jobs, func(job int) {
		sums[job] = make([]float64, n*n)
		scaled, product := kernel.New[float32](chunk, n), kernel.New[float32](n, n)
		for first := job * chunk; first < blocks.Rows; first += jobs * chunk {
			part := blocks.RowRange(first, chunk)
			copy(scaled.Data, part.Data)
			for i := range part.Rows {
				blas32.Scal(float32(weights[first+i]), vector(scaled.Row(i)))
			}
			kernel.Mul(product, part.Transposed(), scaled.RowRange(0, part.Rows))
			for i, v := range product.Data {
				sums[job][i] += float64(v)
			}
		}
	})
	for _, sum := range sums[1:] {
		floats.Add(sums[0], sum)
	}
	return mat.NewSymDense(n, sums[0])
}

// strongestDirections returns the rank strongest eigenvectors as columns, each
// divided by the root of its eigenvalue. It fails if one of them is too faint.
func strongestDirections(covariance *mat.SymDense, rank int) (whitening kernel.Matrix[float32], ok bool) {
	var eigen mat.EigenSym
	if !eigen.Factorize(covariance, true) {
		return whitening, false
	}
	values := eigen.Values(nil) // The strongest come last.
	n := len(values)
	if !(values[n-rank] > faintest*values[n-1]) {
		return whitening, false
	}
	var vectors mat.Dense
	eigen.VectorsTo(&vectors)
	whitening = kernel.New[float32](n, rank)
	for i := range n {
		for k := range rank {
			whitening.Row(i)[k] = float32(vectors.At(i, n-rank+k) / math.Sqrt(values[n-rank+k]))
		}
	}
	return whitening, true
}

// weighByEnergy returns the whitened blocks in random order. The length of each
// is in proportion to its weight times its energy, and the mean length is the
// root of the rank. The score is then Σ‖x‖₁ / Σ‖x‖₂.
func weighByEnergy(blocks, whitening kernel.Matrix[float32], weights []float64) kernel.Matrix[float32] {
	white := kernel.New[float32](blocks.Rows, whitening.Cols)
	kernel.Mul(white, blocks, whitening)
	out := kernel.New[float32](white.Rows, white.Cols)
	energy := 0.0
	for i, place := range random.New(0, random.Survey).Perm(white.Rows) {
		row := vector(white.Row(i))
		square := float64(blas32.Dot(row, row))
		energy += weights[i] * square
		blas32.Axpy(float32(weights[i]*math.Sqrt(square)), row, vector(out.Row(place)))
	}
	blas32.Scal(float32(float64(out.Rows)*math.Sqrt(float64(out.Cols))/energy), vector(out.Data))
	return out
}

// sparsestRotation minimises the ℓ1 norm of blocks, which are in random order.
func sparsestRotation(ctx context.Context, blocks kernel.Matrix[float32]) (kernel.Matrix[float32], error) {
	const (
		steps                         = 200
		firstStep, lastStep           = 2, 0.1
		leastBatch, batchPerDimension = 1024, 16
	)
	batches := minibatch.NewCycle(blocks)
	descent := orthogonal.NewDescent(kernel.Identity[float32](blocks.Cols))
	for k := 0; k < steps && ctx.Err() == nil; k++ {
		batch := batches.Next(max(leastBatch, batchPerDimension*blocks.Cols))
		descent.Step(batch, minibatch.Geometric(firstStep, lastStep, k, steps))
	}
	return kernel.Single(orthogonal.Exact(descent.Basis)), ctx.Err()
}
