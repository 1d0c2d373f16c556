package denoise

import (
	"image"
	"slices"

	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/sys/parallel"
)

// cellSide is the side of a cell, in pixels. Noise hardly ever leaves that many pixels equal.
const cellSide = 4

// flatMap says which cells of an image have one colour, and so hold no noise.
// The zero flatMap has no such cell.
type flatMap struct {
	flat  []bool          // flat holds the cells by rows.
	cells image.Rectangle // cells has a point for each whole cell.
}

// findFlat returns the flat cells of img.
func findFlat(img *raster.Image) flatMap {
	across, down := img.Width/cellSide, img.Height/cellSide
	m := flatMap{flat: make([]bool, across*down), cells: image.Rect(0, 0, across, down)}
	parallel.Each(down, func(row int) {
		for column := range across {
			corner := image.Pt(column, row).Mul(cellSide)
			m.flat[row*across+column] = img.FlatIn(image.Rect(0, 0, cellSide, cellSide).Add(corner))
		}
	})
	return m
}

// near reports whether a flat cell touches the pixels of area, or lies next to a cell that does.
func (m flatMap) near(area image.Rectangle) bool {
	first, last := area.Min.Div(cellSide), area.Max.Sub(image.Pt(1, 1)).Div(cellSide)
	cells := image.Rect(first.X, first.Y, last.X+1, last.Y+1).Inset(-1).Intersect(m.cells)
	for row := cells.Min.Y; row < cells.Max.Y; row++ {
		if slices.Contains(m.flat[row*m.cells.Dx():][cells.Min.X:cells.Max.X], true) {
			return true
		}
	}
	return false
}

// holds reports whether the pixel (x, y) lies in a flat cell.
func (m flatMap) holds(x, y int) bool {
	cell := image.Pt(x, y).Div(cellSide)
	return cell.In(m.cells) && m.flat[cell.Y*m.cells.Dx()+cell.X]
}
