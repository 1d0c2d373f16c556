package chart

import (
	"image"
	"io"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgpdf"
	"gonum.org/v1/plot/vg/vgsvg"
)

// Vector is a kind of vector graphics, named as its files are.
type Vector string

// The kinds of vector graphics.
const (
	SVG Vector = "svg"
	PDF Vector = "pdf"
)

// Write writes one page of the given size, with what paint draws on it.
func (v Vector) Write(w io.Writer, size vg.Point, paint func(draw.Canvas)) error {
	var page vg.CanvasWriterTo = vgsvg.New(size.X, size.Y)
	if v == PDF {
		page = vgpdf.New(size.X, size.Y)
	}
	paint(draw.New(page))
	_, err := page.WriteTo(w)
	return err
}

// Squares draws the part of picture into area, with a square for each pixel, since
// viewers blur an embedded image. Each square reaches under its later neighbours,
// so that no seam shows between them.
func Squares(c vg.Canvas, area vg.Rectangle, picture image.Image, part image.Rectangle) {
	width, height := area.Size().X/vg.Length(part.Dx()), area.Size().Y/vg.Length(part.Dy())
	for y := range part.Dy() {
		for x := range part.Dx() {
			left, top := area.Min.X+vg.Length(x)*width, area.Max.Y-vg.Length(y)*height
			square := vg.Rectangle{
				Min: vg.Point{X: left, Y: max(top-2*height, area.Min.Y)},
				Max: vg.Point{X: min(left+2*width, area.Max.X), Y: top},
			}
			c.SetColor(picture.At(part.Min.X+x, part.Min.Y+y))
			c.Fill(square.Path())
		}
	}
}
