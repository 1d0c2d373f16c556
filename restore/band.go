package restore

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/sys/parallel"
	"github.com/patchdict/patchdict/patches"
)

// band is a copy of one row of an image's blocks, filled up to whole blocks by
// mirroring. For a grey dictionary, the channels of a colour image lie side by
// side in it.
type band struct {
	*raster.Image
	grid         patches.Grid  // grid cuts the band into blocks.
	source       *raster.Image // source is the whole image.
	top          int           // top is the row of source at which the band begins.
	channelWidth int           // channelWidth is the width of source, rounded up to whole blocks.
}

// eachBand calls use, in parallel, with every band of source and its blocks, one
// a column. The grid is from [gridFor].
func eachBand(ctx context.Context, source *raster.Image, grid patches.Grid, progress parallel.Progress,
	use func(b band, blocks *mat.Dense)) error {
	bands := (source.Height + grid.Side - 1) / grid.Side
	tick := progress.Counter(bands)
	return parallel.For(ctx, bands, func(i int) {
		b := newBand(source, i*grid.Side, grid)
		blocks, _ := patches.Cut(b.Image, grid) // A band is made of whole blocks.
		use(b, blocks)
		tick()
	})
}

// gridFor returns the grid of d's blocks, or why they do not fit img.
func gridFor(img *raster.Image, d *dict.Dictionary) (patches.Grid, error) {
	shape, _ := d.Shape()
	grid := patches.Grid{Shape: shape}
	_, _, err := grid.Dims(img.Size())
	return grid, cmp.Or(checkAtoms(d, img.Channels), err)
}

// checkAtoms reports why the atoms of d are no blocks of an image with that many channels.
func checkAtoms(d *dict.Dictionary, channels int) error {
	switch shape, ok := d.Shape(); {
	case d.Kind() == dict.KindConvolutional:
		return fmt.Errorf("restore: %w", dict.ErrNoBlocks)
	case !ok:
		return errors.New("restore: the dictionary's atoms are not square patches")
	case shape.Channels() > channels:
		return errors.New("restore: the dictionary is in colour and the image is grey")
	}
	return nil
}

// newBand copies the band that begins at row top of source.
func newBand(source *raster.Image, top int, grid patches.Grid) band {
	channelWidth := (source.Width + grid.Side - 1) / grid.Side * grid.Side
	b := band{
		Image:        source.Levels.New(channelWidth*source.Channels/grid.Channels(), grid.Side, grid.Channels()),
		grid:         grid,
		source:       source,
		top:          top,
		channelWidth: channelWidth,
	}
	b.eachSample(func(inBand, inSource int, _ bool) { b.Pix[inBand] = source.Pix[inSource] })
	return b
}

// setBlocks replaces the samples of the band by those of blocks, one a column.
func (b band) setBlocks(blocks *mat.Dense) {
	line := b.grid.Side * b.Channels
	for i := range b.grid.Len() {
		to := b.Row(i / line)[i%line:]
		for j, v := range blocks.RawRowView(i) {
			to[j*line] = b.Sample(v)
		}
	}
}

// eachSample calls visit with the index of every sample of the band, and the
// index of the sample of the source that it stands for. A mirrored sample lies
// beyond the source's border.
func (b band) eachSample(visit func(inBand, inSource int, mirrored bool)) {
	source := b.source
	for y := range b.Height {
		rowStart := raster.Mirror(b.top+y, source.Height) * source.Width
		for x := range b.channelWidth {
			pixel := rowStart + raster.Mirror(x, source.Width)
			mirrored := x >= source.Width || b.top+y >= source.Height
			for c := range source.Channels {
				inBand := y*b.Width + c*b.channelWidth + x
				if b.Channels == 3 {
					inBand = (y*b.Width+x)*3 + c
				}
				visit(inBand, pixel*source.Channels+c, mirrored)
			}
		}
	}
}
