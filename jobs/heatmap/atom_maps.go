package heatmap

import (
	"image"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/num/sparse"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/patches"
)

// Usage says where a picture uses the atoms of a dictionary. It has a figure for each cell of a
// grid, row after row. A cell is one block, or a square of them in a large picture.
type Usage struct {
	Across, Down int
	// Side is that of a cell, in blocks.
	Side int
	// Area is what the cells cover. The last ones may reach beyond the picture.
	Area image.Rectangle
	// Atoms holds the mean |coefficient| of each atom. The blocks keep their means for it, so that a
	// flat atom has its map too.
	Atoms [][]float64
	// Ratios holds the mean ℓ1/ℓ2, and 0 where all blocks are zero.
	Ratios []float64

	// blocks counts those of each cell, and nonZero those that have a ratio.
	blocks, nonZero []float64
}

// UsageOf codes every block of img that does not overlap another, a row at a time. Blocks outside its
// region count as zero.
func UsageOf(d *dict.Dictionary, img *raster.Image, mostCells int) (*Usage, error) {
	shape, _ := d.Shape()
	grid := patches.Grid{Shape: shape, Offset: d.Settings.Offset}
	across, down, err := grid.Dims(img.Size())
	if err != nil {
		return nil, err
	}
	u := newUsage(d.Len(), across, down, mostCells)
	u.Area = image.Rect(0, 0, u.Across*u.Side*grid.Side, u.Down*u.Side*grid.Side).
		Add(image.Pt(grid.Offset, grid.Offset))
	coder, inside := d.Coder(dict.Coding{}), img.Region.Corners(grid.Side)
	for row := range down {
		y, err := patches.Cut(img.Within(nil).Band(row*grid.Side, grid.Offset+(row+1)*grid.Side), grid)
		if err != nil {
			return nil, err
		}
		for column := range across {
			if !inside.Has(grid.Offset+column*grid.Side, grid.Offset+row*grid.Side) {
				y.SetCol(column, make([]float64, grid.Len()))
			}
		}
		x := coder.Encode(y)
		u.addUsage(x, row)
		if d.Centered {
			x = d.Encode(patches.Center(y))
		}
		u.addRatios(sparse.NormsOf(x).Ratios(), row)
	}
	for _, atom := range u.Atoms {
		floats.Div(atom, u.blocks)
	}
	for cell, count := range u.nonZero {
		u.Ratios[cell] /= max(count, 1)
	}
	return u, nil
}

// newUsage returns empty cells for a grid of across×down blocks.
func newUsage(atoms, across, down, mostCells int) *Usage {
	u := &Usage{Across: across, Down: down, Side: 1}
	for u.Across*u.Down > mostCells {
		u.Side++
		u.Across, u.Down = (across+u.Side-1)/u.Side, (down+u.Side-1)/u.Side
	}
	cells := u.Across * u.Down
	u.Atoms = slices.Collect(slices.Chunk(make([]float64, atoms*cells), cells))
	u.Ratios, u.blocks, u.nonZero = make([]float64, cells), make([]float64, cells), make([]float64, cells)
	return u
}

// addUsage takes in the coefficients of one row of blocks.
func (u *Usage) addUsage(x *mat.Dense, row int) {
	for k, atom := range u.Atoms {
		cells, coefficients := atom[row/u.Side*u.Across:], x.RawRowView(k)
		for offset := range u.Side {
			for cell, column := 0, offset; column < len(coefficients); cell, column = cell+1, column+u.Side {
				cells[cell] += math.Abs(coefficients[column])
			}
		}
	}
}

// addRatios takes in the ℓ1/ℓ2 of one row of blocks.
func (u *Usage) addRatios(ratios []float64, row int) {
	for column, ratio := range ratios {
		cell := row/u.Side*u.Across + column/u.Side
		u.Ratios[cell] += ratio
		u.blocks[cell]++
		if ratio > 0 {
			u.nonZero[cell]++
		}
	}
}
