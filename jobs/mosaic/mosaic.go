// Package mosaic draws and describes the arrays of a dictionary.
package mosaic

import (
	"image"
	"io"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/patchdict/patchdict/internal/format/imagefile"
	"github.com/patchdict/patchdict/internal/plot"
	"github.com/patchdict/patchdict/patches"
	"github.com/patchdict/patchdict/render"
)

// Mosaic is some atoms and their layout.
type Mosaic struct {
	// Atoms has one a column.
	Atoms mat.Matrix
	// Curves says that they are drawn over their channels, since they are no patches.
	Curves bool
	// Channels has the names of those, or nil. Scaled says that they are in their own units.
	Channels []string
	Scaled   bool
	Layout   render.Layout
}

// Only returns the mosaic of the atoms with the given numbers, which count from 1.
func (m Mosaic) Only(numbers []int) Mosaic {
	n, _ := m.Atoms.Dims()
	atoms := mat.NewDense(n, len(numbers), nil)
	for k, number := range numbers {
		atoms.SetCol(k, mat.Col(nil, number-1, m.Atoms))
	}
	m.Atoms = atoms
	return m
}

// Image draws the mosaic in pixels.
func (m Mosaic) Image() (image.Image, error) {
	if m.Curves {
		return m.chart().drawing().Image(), nil
	}
	return render.Mosaic(m.Atoms, m.Layout)
}

// WritePNG writes that image.
func (m Mosaic) WritePNG(w io.Writer) error {
	img, err := m.Image()
	if err != nil {
		return err
	}
	return imagefile.EncodePNG(w, img)
}

// Size returns that of the image.
func (m Mosaic) Size() image.Point {
	if m.Curves {
		return m.chart().size()
	}
	return m.Grid().Bounds().Size()
}

// Grid returns the places of the tiles in the image of patches.
func (m Mosaic) Grid() plot.Tiling {
	n, count := m.Atoms.Dims()
	shape, _ := patches.ShapeOf(n)
	return plot.Arrange(count, shape.Side, m.Layout.Columns, m.Layout.Scale, m.Layout.Gap)
}

// mosaicPixel is the size of a pixel in vector graphics. It makes the usual mosaic
// about as wide as a column of a paper.
const (
	mosaicDPI   = 240
	mosaicPixel = vg.Inch / mosaicDPI
)

// WriteVector writes the same picture as vector graphics.
func (m Mosaic) WriteVector(w io.Writer, kind plot.Vector) error {
	if m.Curves {
		return m.chart().drawing().WriteVector(w, kind)
	}
	strip := m
	strip.Layout.Scale, strip.Layout.Gap, strip.Layout.Columns = 1, -1, 1
	tiles, err := strip.Image()
	if err != nil {
		return err
	}
	_, count := m.Atoms.Dims()
	grid, stripGrid := m.Grid(), strip.Grid()
	bounds := grid.Bounds()
	onPage := func(x, y int) vg.Point {
		return vg.Point{X: vg.Length(x), Y: vg.Length(bounds.Dy() - y)}.Scale(mosaicPixel)
	}
	return kind.Write(w, onPage(bounds.Dx(), 0), func(c draw.Canvas) {
		for k := range count {
			place := grid.Tile(k)
			area := vg.Rectangle{Min: onPage(place.Min.X, place.Max.Y), Max: onPage(place.Max.X, place.Min.Y)}
			plot.Squares(c, area, tiles, stripGrid.Tile(k))
		}
	})
}
