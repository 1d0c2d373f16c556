package local

import (
	"image"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/sys/parallel"
)

// cells groups the blocks of an image into squares, by their top left pixels.
type cells struct {
	img *raster.Image
	// corners holds the top left pixels of the blocks that count.
	corners *raster.Region
	// block is the side of a block in pixels, and side that of a cell in blocks.
	block, side  int
	across, down int
	// blocks counts those of each cell, row after row.
	blocks []float64
}

func (b Bank) cellsOf(img *raster.Image, side int) *cells {
	c := &cells{img: img, corners: img.Region.Corners(b.Side), block: b.Side, side: side,
		across: (img.Width-b.Side)/side + 1, down: (img.Height-b.Side)/side + 1}
	c.blocks = c.sum(func(int, int) float64 { return 1 })
	return c
}

// sum adds up a figure over the blocks of each cell.
func (c *cells) sum(figure func(left, top int) float64) []float64 {
	sums := make([]float64, c.across*c.down)
	for top := range c.img.Height - c.block + 1 {
		for left := range c.img.Width - c.block + 1 {
			if c.corners.Has(left, top) {
				sums[top/c.side*c.across+left/c.side] += figure(left, top)
			}
		}
	}
	return sums
}

// blur returns the weighted sum of the values around each cell.
func (c *cells) blur(values, weights []float64) []float64 {
	blurred := blurLine(values, c.across, weights)
	for row := range slices.Chunk(blurred, c.across) {
		copy(row, blurLine(row, 1, weights))
	}
	return blurred
}

// shares returns the part of a whole window's blocks that the window of each cell is worth, or 0 if the cell has
// no block. Blocks with the weights w are worth (Σw)²/Σw².
func (c *cells) shares(sigma float64) []float64 {
	weights := gaussian(sigma / float64(c.side))
	squares := floats.MulTo(make([]float64, len(weights)), weights, weights)
	whole := math.Pow(float64(c.side)*floats.Sum(weights)*floats.Sum(weights)/floats.Sum(squares), 2)
	totals, shares := c.blur(c.blocks, weights), c.blur(c.blocks, squares)
	for at, total := range totals {
		if c.blocks[at] > 0 {
			shares[at] = total * total / shares[at] / whole
		} else {
			shares[at] = 0
		}
	}
	return shares
}

// Field holds a value for each cell of an image.
type Field struct {
	// Cells has a pixel for each. Its region holds the cells that have a block.
	Cells *raster.Image
	grid  *cells
}

func (c *cells) newField() *Field {
	measured := raster.NewRegion(image.Pt(c.across, c.down), func(x, y int) bool { return c.blocks[y*c.across+x] > 0 })
	return &Field{Cells: raster.Levels{White: 1}.New(c.across, c.down, 1).Within(measured), grid: c}
}

// Measured returns the values of the cells that have a block.
func (f *Field) Measured() (values []float64) {
	for at, v := range f.Cells.Pix {
		if f.grid.blocks[at] > 0 {
			values = append(values, float64(v))
		}
	}
	return values
}

// Spread returns a value for each pixel of a picture of the given size, on straight lines between those of the cells.
// The image that was measured is that picture or a smaller copy. The region holds the pixels of the blocks that count.
func (f *Field) Spread(size image.Point) *raster.Image {
	c, known := f.grid, f.Cells.Extended()
	firstCentre := float64(c.side+c.block-1) / 2
	between := func(pixel, pixels, measured, count int) (before, after int, part float32) {
		place := ((float64(pixel)+0.5)*float64(measured)/float64(pixels) - firstCentre) / float64(c.side)
		place = min(max(place, 0), float64(count-1))
		return int(place), min(int(place)+1, count-1), float32(place - math.Floor(place))
	}
	values := known.Levels.New(size.X, size.Y, 1)
	parallel.Each(size.Y, func(y int) {
		above, below, down := between(y, size.Y, c.img.Height, c.down)
		upper, lower, row := known.Row(above), known.Row(below), values.Row(y)
		at := func(x int) float32 { return upper[x] + down*(lower[x]-upper[x]) }
		for x := range row {
			left, right, across := between(x, size.X, c.img.Width, c.across)
			row[x] = at(left) + across*(at(right)-at(left))
		}
	})
	return values.Within(c.covered(size))
}

// covered returns the pixels that lie in a block that counts, in a picture of the given size.
func (c *cells) covered(size image.Point) *raster.Region {
	if c.corners == nil {
		return nil
	}
	// A pixel is bare if no block begins in the square that ends at it. The shift makes that square begin at it.
	shift, own := c.block-1, c.img.Size()
	bare := raster.NewRegion(own.Add(image.Pt(shift, shift)), func(x, y int) bool {
		return x < shift || y < shift || !c.corners.Has(x-shift, y-shift)
	}).Corners(c.block)
	return raster.NewRegion(size, func(x, y int) bool {
		return !bare.Has((2*x+1)*own.X/(2*size.X), (2*y+1)*own.Y/(2*size.Y))
	})
}
