package patches

import (
	"fmt"
	"image"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/warning"
)

// Assemble undoes [Cut]: it returns the 16-bit image of the given size whose
// blocks are y. Blocks that overlap are averaged, values are clipped to 0..1,
// and pixels outside all blocks are black.
func Assemble(y mat.Matrix, grid Grid, size image.Point) (image.Image, error) {
	across, down, err := grid.Dims(size)
	if err != nil {
		return nil, err
	}
	blocks := kernel.View(y)
	if blocks.Rows != grid.Len() || blocks.Cols != across*down {
		return nil, fmt.Errorf("patches: a %dx%d image has %s of %s, not %d of %d",
			size.X, size.Y, warning.Count(across*down, "block"), warning.Count(grid.Len(), "sample"),
			blocks.Cols, blocks.Rows)
	}
	out := raster.New(size.X, size.Y, grid.Channels())
	sums := make([]float64, len(out.Pix))
	counts := make([]int32, len(out.Pix))
	lineLen := grid.side() * out.Channels // A line is one row of pixels of a block.
	for j := range blocks.Cols {
		left, top := grid.corner(j, across)
		for i := range blocks.Rows {
			line, inLine := i/lineLen, i%lineLen
			at := ((top+line)*out.Width+left)*out.Channels + inLine
			sums[at] += blocks.At(i, j)
			counts[at]++
		}
	}
	for at, sum := range sums {
		out.Pix[at] = out.Sample(sum / float64(max(counts[at], 1)))
	}
	return out, nil
}
