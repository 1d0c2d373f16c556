// Package mosaic draws and describes the arrays of a dictionary.
package mosaic

import (
	"cmp"
	"image"
	"image/color"
	"io"
	"math"

	"gonum.org/v1/gonum/floats"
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
	// Curves says that they are drawn as curves, since they are no patches.
	Curves bool
	Layout render.Layout
}

// Image draws the mosaic in pixels.
func (m Mosaic) Image() (image.Image, error) {
	if m.Curves {
		return render.Curves(m.Atoms, m.Layout)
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

// Grid returns the places of the tiles in that image.
func (m Mosaic) Grid() plot.Tiling {
	n, count := m.Atoms.Dims()
	unit := plot.CurveUnit
	if shape, ok := patches.ShapeOf(n); ok && !m.Curves {
		unit = shape.Side
	}
	return plot.Arrange(count, unit, m.Layout.Columns, m.Layout.Scale, m.Layout.Gap)
}

// mosaicPixel is the size of a pixel in vector graphics. It makes the usual mosaic
// about as wide as a column of a paper.
const mosaicPixel = vg.Inch / 240

// WriteVector writes the same picture as vector graphics.
func (m Mosaic) WriteVector(w io.Writer, kind plot.Vector) error {
	strip := m
	strip.Layout = render.Layout{Scale: 1, Gap: -1, Columns: 1, KeepFlat: m.Layout.KeepFlat}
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
			if m.Curves {
				drawCurve(draw.Canvas{Canvas: c.Canvas, Rectangle: area}, mat.Col(nil, k, m.Atoms))
			} else {
				plot.Squares(c, area, tiles, stripGrid.Tile(k))
			}
		}
	})
}

// drawCurve fills a tile as render.Curves does.
func drawCurve(tile draw.Canvas, atom []float64) {
	tile.SetColor(color.Gray{Y: 240})
	tile.Fill(tile.Rectangle.Path())
	stroke := tile.Size().X / 64
	tile.StrokeLine2(draw.LineStyle{Color: color.Gray{Y: 195}, Width: stroke / 2},
		tile.X(0), tile.Y(0.5), tile.X(1), tile.Y(0.5))
	gain := 0.44 / cmp.Or(floats.Norm(atom, math.Inf(1)), 1)
	points := make([]vg.Point, len(atom))
	for i, v := range atom {
		points[i] = vg.Point{X: tile.X(float64(i) / float64(max(len(atom)-1, 1))), Y: tile.Y(0.5 + gain*v)}
	}
	tile.StrokeLines(draw.LineStyle{Color: color.Black, Width: stroke}, points)
}
