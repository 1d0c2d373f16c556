package restore

import (
	"cmp"
	"context"
	"errors"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/parallel"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/patches"
)

// eachBand calls use, in parallel, with every band of src and its blocks for d.
func eachBand(ctx context.Context, src *raster.Image, d *dict.Dictionary, progress parallel.Progress, use func(b band, y *mat.Dense) error) error {
	shape, ok := d.Shape()
	if !ok {
		return errors.New("restore: the dictionary's atoms are not square patches")
	} else if shape.Channels() > src.Channels {
		return errors.New("restore: the dictionary is in colour and the image is grey")
	}
	grid := patches.Grid{Shape: shape}
	if _, _, err := grid.Dims(src.Size()); err != nil {
		return err
	}
	failures := make([]error, (src.Height+shape.Side-1)/shape.Side)
	tick := progress.Counter(len(failures))
	err := parallel.For(ctx, len(failures), func(i int) {
		defer tick()
		b := newBand(src, i*shape.Side, grid)
		b.each(func(at, from int, _ bool) { b.Pix[at] = src.Pix[from] })
		var y *mat.Dense
		if y, failures[i] = patches.Cut(b.Image, grid); failures[i] == nil {
			failures[i] = use(b, y)
		}
	})
	return cmp.Or(err, cmp.Or(failures...))
}

// band is one row of blocks, filled up to whole blocks by mirroring. For a grey
// dictionary, the channels of a colour image lie side by side in it.
type band struct {
	*raster.Image
	grid       patches.Grid
	src        *raster.Image
	top, width int // in src, and of one channel here
}

func newBand(src *raster.Image, top int, grid patches.Grid) band {
	width := (src.Width + grid.Side - 1) / grid.Side * grid.Side
	return band{raster.New(width*src.Channels/grid.Channels(), grid.Side, grid.Channels()), grid, src, top, width}
}

// each pairs every sample of the band with its sample of src, and tells whether
// it is that sample itself and not its mirror image.
func (b band) each(pair func(inBand, inSource int, inside bool)) {
	src := b.src
	for y := range b.Height {
		row := mirror(b.top+y, src.Height) * src.Width
		for x := range b.width {
			pixel, inside := row+mirror(x, src.Width), x < src.Width && b.top+y < src.Height
			for c := range src.Channels {
				at := y*b.Width + c*b.width + x
				if b.Channels == 3 {
					at = (y*b.Width+x)*3 + c
				}
				pair(at, pixel*src.Channels+c, inside)
			}
		}
	}
}

// mirror folds any index into 0..size-1.
func mirror(i, size int) int {
	for i < 0 || i >= size {
		if i >= size {
			i -= 2 * size
		}
		i = -1 - i
	}
	return i
}
