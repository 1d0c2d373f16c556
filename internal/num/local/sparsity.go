package local

import (
	"context"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/sys/parallel"
)

// Sparsity returns Σ‖x‖₁‖x‖₂ / Σ‖x‖₂² over the responses x around each cell, row by row.
// Where there is no detail at all, it is ifFlat.
func (b Bank) Sparsity(ctx context.Context, img *raster.Image, ifFlat float64,
	progress parallel.Progress) (cells [][]float64, err error) {
	const faintest = 1e-9 // Any detail has far more energy.
	norms := gauge{figures: 2, add: func(sums []float64, responses []float32) {
		var l1, energy float64
		for _, v := range responses {
			l1 += math.Abs(float64(v))
			energy += float64(v) * float64(v)
		}
		sums[0] += l1 * math.Sqrt(energy)
		sums[1] += energy
	}}
	err = b.sweep(ctx, img, norms, progress, func(means *mat.Dense, shares []float64) {
		row := make([]float64, len(shares))
		for x := range row {
			row[x] = (means.At(x, 0) + faintest*ifFlat) / (means.At(x, 1) + faintest)
		}
		cells = append(cells, row)
	})
	return cells, err
}
