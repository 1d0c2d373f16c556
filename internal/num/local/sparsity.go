package local

import (
	"context"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/sys/parallel"
)

// Sparsity returns Σ‖x‖₁‖x‖₂ / Σ‖x‖₂² over the responses x around each cell.
// Where there is no detail at all, it is ifFlat.
func (b Bank) Sparsity(ctx context.Context, img *raster.Image, ifFlat float64,
	progress parallel.Progress) (*Field, error) {
	const sigma, cell = 6, 4
	const faintest = 1e-9 // Any detail has far more energy.
	norms := gauge{sigma: sigma, figures: 2, add: func(sums []float64, responses []float32) {
		var l1, energy float64
		for _, v := range responses {
			l1 += math.Abs(float64(v))
			energy += float64(v) * float64(v)
		}
		sums[0] += l1 * math.Sqrt(energy)
		sums[1] += energy
	}}
	c := b.cellsOf(img, cell)
	field := c.newField()
	return field, b.sweep(ctx, c, norms, progress, func(y int, means *mat.Dense) {
		for x := range c.across {
			field.Cells.Row(y)[x] = float32((means.At(x, 0) + faintest*ifFlat) / (means.At(x, 1) + faintest))
		}
	})
}
