package photo

import (
	"image"
	"math/rand/v2"

	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/patches"
)

// poolSize is the most blocks in a pool. Half as many leave the held-out ℓ1/ℓ2
// of 8×8 blocks about 0.02 higher.
const poolSize = 1 << 16

// pool gathers blocks at every shift, in memory that is bounded from the start.
type pool struct {
	// samples holds the blocks one after the other, at the levels of the first picture.
	samples []float32
	shape   patches.Shape
	levels  raster.Levels
}

// shifts returns how many blocks of the given side fit across and down a picture,
// when one begins at every pixel.
func shifts(size image.Point, side int) (across, down int) {
	return size.X - side + 1, size.Y - side + 1
}

// add divides the places of img into count equal runs, and takes the block at a
// random place of each. It leaves out those that lie on the grid avoid, if that
// is not nil.
func (p *pool) add(img *raster.Image, count int, avoid *patches.Grid, rng *rand.Rand) {
	if len(p.samples) == 0 {
		p.levels = raster.Levels{Black: img.Black, White: img.White}
	}
	side := p.shape.Side
	across, down := shifts(img.Size(), side)
	start, line := len(p.samples), side*img.Channels
	for run := range count {
		from, to := run*across*down/count, (run+1)*across*down/count
		place := from + rng.IntN(to-from)
		left, top := place%across, place/across
		if avoid != nil && onGrid(*avoid, left) && onGrid(*avoid, top) {
			continue
		}
		for y := range side {
			p.samples = append(p.samples, img.Row(top + y)[left*img.Channels:][:line]...)
		}
	}
	if img.Black != p.levels.Black || img.White != p.levels.White {
		for i, v := range p.samples[start:] {
			p.samples[start+i] = p.levels.Sample(img.Share(v))
		}
	}
}

// onGrid reports whether blocks of grid begin at that distance from the edge.
func onGrid(grid patches.Grid, distance int) bool {
	return distance >= grid.Offset && (distance-grid.Offset)%grid.Stride == 0
}

// matrix returns the blocks on 0..1, one a column.
func (p *pool) matrix() kernel.Scaled {
	n := p.shape.Len()
	raw := kernel.Matrix[float32]{Data: p.samples, Rows: n, Cols: len(p.samples) / n, RowStep: 1, ColStep: n}
	return kernel.Scaled{Raw: raw, Zero: p.levels.Black, Unit: p.levels.White - p.levels.Black}
}
