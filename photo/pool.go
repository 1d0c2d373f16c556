package photo

import (
	"image"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/patches"
)

// poolSize is the most blocks in a pool. Half as many leave the held-out ℓ1/ℓ2
// of 8×8 blocks about 0.02 higher.
const poolSize = 1 << 16

// pool gathers blocks at every shift, in memory that is bounded from the start. As a matrix it
// has one block a row, on 0..1.
type pool struct {
	// parts holds, for each picture, its blocks one after the other, or the whole picture if
	// that is smaller. Their levels are those of the first picture.
	parts  [][]float32
	blocks []pooledBlock
	shape  patches.Shape
	levels raster.Levels
}

// pooledBlock says in which part a block begins where, and how far apart its lines lie.
type pooledBlock struct{ part, start, stride int32 }

// shifts returns how many blocks of the given side fit across and down a picture,
// when one begins at every pixel.
func shifts(size image.Point, side int) (across, down int) {
	return size.X - side + 1, size.Y - side + 1
}

// add divides the places of img into count equal runs, and takes the block at a
// random place of each. It leaves out those that lie on the grid avoid, if that
// is not nil.
func (p *pool) add(img *raster.Image, count int, avoid *patches.Grid, rng *rand.Rand) {
	if len(p.blocks) == 0 {
		p.levels = raster.Levels{Black: img.Black, White: img.White}
	}
	side := p.shape.Side
	across, down := shifts(img.Size(), side)
	line, whole := side*img.Channels, len(img.Pix) <= count*p.shape.Len()
	part := make([]float32, 0, min(len(img.Pix), count*p.shape.Len()))
	if whole {
		part = append(part, img.Pix...)
	}
	places, cornerOf := across*down, func(place int) (left, top int) { return place % across, place / across }
	if corners := img.Region.Corners(side); corners != nil {
		places, cornerOf = corners.Count(), corners.Cursor()
	}
	for run := range count {
		from, to := run*places/count, (run+1)*places/count
		left, top := cornerOf(from + rng.IntN(to-from))
		if avoid != nil && onGrid(*avoid, left) && onGrid(*avoid, top) {
			continue
		}
		if whole {
			start, stride := (top*img.Width+left)*img.Channels, img.Width*img.Channels
			p.blocks = append(p.blocks, pooledBlock{int32(len(p.parts)), int32(start), int32(stride)})
			continue
		}
		p.blocks = append(p.blocks, pooledBlock{int32(len(p.parts)), int32(len(part)), int32(line)})
		for y := range side {
			part = append(part, img.Row(top + y)[left*img.Channels:][:line]...)
		}
	}
	if img.Black != p.levels.Black || img.White != p.levels.White {
		for i, v := range part {
			part[i] = p.levels.Sample(img.Share(v))
		}
	}
	p.parts = append(p.parts, part)
}

// onGrid reports whether blocks of grid begin at that distance from the edge.
func onGrid(grid patches.Grid, distance int) bool {
	return distance >= grid.Offset && (distance-grid.Offset)%grid.Stride == 0
}

// block returns a view of block i, with one of its lines a row.
func (p *pool) block(i int) kernel.Matrix[float32] {
	b := p.blocks[i]
	return kernel.Matrix[float32]{Data: p.parts[b.part][b.start:], Rows: p.shape.Side,
		Cols: p.shape.Side * p.shape.Channels(), RowStep: int(b.stride), ColStep: 1}
}

func (p *pool) Dims() (blocks, samples int) { return len(p.blocks), p.shape.Len() }
func (p *pool) T() mat.Matrix               { return mat.Transpose{Matrix: p} }

func (p *pool) At(i, j int) float64 {
	block := p.block(i)
	return p.levels.Share(block.Row(j / block.Cols)[j%block.Cols])
}

// CopyRows makes a pool a [kernel.RowCopier]. It may differ from At in the last bit.
func (p *pool) CopyRows(dst kernel.Matrix[float64], first int) {
	for i := range dst.Rows {
		block, row := p.block(first+i), dst.Row(i)
		lines := kernel.Matrix[float64]{Data: row, Rows: block.Rows, Cols: block.Cols, RowStep: block.Cols, ColStep: 1}
		kernel.Copy(lines, block)
		floats.AddConst(-p.levels.Black, row)
		floats.Scale(1/(p.levels.White-p.levels.Black), row)
	}
}
