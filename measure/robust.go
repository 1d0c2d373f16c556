package measure

import (
	"cmp"
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/num/minibatch"
	"github.com/patchdict/patchdict/internal/num/orthogonal"
	"github.com/patchdict/patchdict/internal/num/random"
	"github.com/patchdict/patchdict/internal/sys/parallel"
)

// Robust is the score by which pictures are compared. Unlike ℓ1/ℓ2 it hardly
// moves with JPEG, faint noise, brightness or flat areas.
//
// The picture's surround is left out, and the block at every pixel of the rest is taken, each
// channel less its mean. The blocks are whitened in their strongest n/4 principal
// directions only. The score is the least Σ‖x‖₁‖x‖₂ / Σ‖x‖₂² over all rotations
// of those: ℓ1/ℓ2 with each block weighted by its energy. Several pictures count
// as the one set of all their blocks.
//
// Its weakness is one long, straight, strong edge within the picture, which lowers it a lot.
type Robust struct {
	// Sparsity is the score. Lower is sparser.
	Sparsity float64
	// Noise is the score of Gaussian noise: 3.24 for grey blocks of 8×8.
	Noise float64
	// StandardError is how far the score would stray between pictures of the same kind of scene.
	// It comes from a jackknife over 3×3 tiles, widened by what that leaves out.
	StandardError float64
}

// faintest is the least variance of a direction, as a share of the strongest.
// Below it lie the rounding errors of float32.
const faintest = 1e-6

// Robust returns the score of the pictures that were added. It is nil if they
// have too little detail, or the blocks fewer than 8 samples.
func (s *Survey) Robust(ctx context.Context) (*Robust, error) {
	s = cmp.Or(s, &Survey{})
	if !s.hasDetail() {
		return nil, nil
	}
	rank := s.shape.Len() / 4
	whitening, ok := strongestDirections(s.covariance(), s.shape.Channels(), rank)
	if !ok {
		return nil, nil
	}
	places := random.New(0, random.Survey).Perm(s.blocks.Rows)
	weighted, tiles := weighByEnergy(s.blocks, whitening, places), make([]uint8, len(places))
	for i, place := range places {
		tiles[place] = s.origins[i].tile
	}
	// A rotation fits the sample that it was found on too well, so the rest scores it.
	fitted := weighted.Rows * 2 / 5
	rotation, err := sparsestRotation(ctx, weighted.RowRange(0, fitted))
	if err != nil {
		return nil, err
	}
	scored := rotate(weighted.RowRange(fitted, weighted.Rows), rotation)
	score := floats.Sum(scored.l1) / floats.Sum(scored.l2)
	noise := dict.NoiseSparsity(rank)
	ofJackknife := scored.errorOf(score, tiles[fitted:])
	return &Robust{Sparsity: score, Noise: noise, StandardError: widened(ofJackknife, score, noise)}, nil
}

// rotate turns blocks in place, and returns them with their norms.
func rotate(blocks, rotation kernel.Matrix[float32]) rotated {
	out := rotated{x: blocks, l1: make([]float64, blocks.Rows), l2: make([]float64, blocks.Rows)}
	eachProduct(blocks, rotation, func(i int, x []float32) {
		sum := 0.0
		for _, v := range x {
			sum += math.Abs(float64(v))
		}
		out.l1[i], out.l2[i] = sum, length(x)
		copy(blocks.Row(i), x)
	})
	return out
}

func length(x []float32) float64 {
	var square float32
	for _, v := range x {
		square += v * v
	}
	return math.Sqrt(float64(square))
}

// eachProduct calls use, on all cores, with the index and the entries of each row of a·b.
func eachProduct(a, b kernel.Matrix[float32], use func(i int, row []float32)) {
	const chunk, jobs = 96, 8
	packed := kernel.Pack(b)
	parallel.Each(jobs, func(job int) {
		product := kernel.NewPadded[float32](chunk, b.Cols)
		for first := job * chunk; first < a.Rows; first += jobs * chunk {
			part := a.RowRange(first, chunk)
			packed.Mul(product, part)
			for i := range part.Rows {
				use(first+i, product.Row(i)[:b.Cols])
			}
		}
	})
}

// weighByEnergy returns the whitened blocks, block i in row places[i]. The length of each
// is in proportion to its weight times its energy, and the mean length is the
// root of the rank. The score is then Σ‖x‖₁ / Σ‖x‖₂.
//
// The blocks may keep their means, to which the whitening is blind.
func weighByEnergy(blocks, whitening kernel.Matrix[float32], places []int) kernel.Matrix[float32] {
	out := kernel.New[float32](blocks.Rows, whitening.Cols)
	gain := float64(out.Rows) / math.Sqrt(float64(out.Cols)) // The whitened energies add up to the rank.
	eachProduct(blocks, whitening, func(i int, x []float32) {
		row, scale := out.Row(places[i])[:len(x)], float32(gain*length(x))
		for k, v := range x {
			row[k] = scale * v
		}
	})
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
