// Package chart holds the one style of patchdict's plots, on gonum/plot, and the
// histograms that both package render and the command draw.
package chart

import (
	"image"
	"image/color"
	imagedraw "image/draw"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
)

// palette is Okabe and Ito's, which readers with any colour vision tell apart.
var palette = []color.RGBA{
	{0x00, 0x72, 0xb2, 0xff}, {0xd5, 0x5e, 0x00, 0xff}, {0x00, 0x9e, 0x73, 0xff},
	{0xcc, 0x79, 0xa7, 0xff}, {0xe6, 0x9f, 0x00, 0xff}, {0x56, 0xb4, 0xe9, 0xff}, {0, 0, 0, 0xff},
}

// Sheet is a white canvas.
type Sheet struct {
	draw.Canvas
	raster *vgimg.Canvas
}

// NewSheet returns a sheet of the given size in inches.
func NewSheet(width, height float64, dpi int) Sheet {
	size := vgimg.UseWH(vg.Length(width)*vg.Inch, vg.Length(height)*vg.Inch)
	raster := vgimg.NewWith(size, vgimg.UseDPI(dpi))
	return Sheet{draw.New(raster), raster}
}

// Image returns what has been drawn.
func (f Sheet) Image() image.Image { return f.raster.Image() }

// Paste copies picture pixel for pixel, where the canvas would resample it.
func (f Sheet) Paste(picture image.Image, centre image.Point) {
	bounds := picture.Bounds()
	corner := centre.Sub(bounds.Size().Div(2))
	target := image.Rectangle{Min: corner, Max: corner.Add(bounds.Size())}
	imagedraw.Draw(f.raster.Image(), target, picture, bounds.Min, imagedraw.Src)
}

// Grid divides the sheet into cells with margins, row by row from the top.
func (f Sheet) Grid(rows, columns int) (cells []draw.Canvas) {
	tiles := draw.Tiles{Rows: rows, Cols: columns, PadX: 14, PadY: 14, PadLeft: 6, PadRight: 10, PadTop: 6,
		PadBottom: 6}
	for i := range rows * columns {
		cells = append(cells, tiles.At(f.Canvas, i%columns, i/columns))
	}
	return cells
}

func sans(size vg.Length) font.Font {
	return font.Font{Typeface: "Liberation", Variant: "Sans", Size: size}
}

// TextStyle draws text as it is: no character has a special meaning.
func TextStyle(size vg.Length) text.Style {
	return text.Style{Color: color.Black, Font: sans(size), Handler: plot.DefaultTextHandler}
}

// NewPlot returns empty axes with the given labels.
func NewPlot(xLabel, yLabel string) *plot.Plot {
	p := plot.New()
	p.BackgroundColor = nil
	p.Title.TextStyle.Font = sans(10)
	p.Title.Padding = 4
	p.Legend.TextStyle.Font = sans(8)
	p.Legend.Top = true
	p.Legend.ThumbnailWidth = 16
	p.Legend.Padding = 2
	p.X.Label.Text = xLabel
	p.Y.Label.Text = yLabel
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		axis.Padding = 2
		axis.Label.TextStyle.Font = sans(9)
		axis.Label.Padding = 3
		axis.Tick.Label.Font = sans(8)
		axis.Tick.Length = 4
		axis.Tick.Marker = RoundTicks{}
	}
	return p
}

// Line returns the curve through points, in the style of series number i.
func Line(points plotter.XYs, i int) *plotter.Line {
	dashes := [][]vg.Length{nil, {4, 2}, {1.5, 1.5}, {5, 2, 1.5, 2}}
	style := draw.LineStyle{Color: palette[i%len(palette)], Width: 1.1, Dashes: dashes[i%len(dashes)]}
	return &plotter.Line{XYs: points, LineStyle: style}
}
