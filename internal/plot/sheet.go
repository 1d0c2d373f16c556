// Package plot holds what both package render and the command draw with: the one style of
// the plots, on gonum/plot, the histograms, and the places of a mosaic's tiles.
package plot

import (
	"image"
	"image/color"
	imagedraw "image/draw"
	"io"
	"math"

	"git.sr.ht/~sbinet/gg"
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

// Drawing is a page of plots, which can be made in pixels or as vector graphics.
type Drawing struct {
	// Width and Height are in inches.
	Width, Height float64
	// DPI is the resolution of the pixels, and of the pictures that are pasted in.
	DPI   int
	Paint func(Sheet)
}

func (d Drawing) size() vg.Point {
	return vg.Point{X: vg.Length(d.Width), Y: vg.Length(d.Height)}.Scale(vg.Inch)
}

// Image paints the drawing in pixels.
func (d Drawing) Image() image.Image {
	dpi := float64(d.DPI)
	pixels := image.NewRGBA(image.Rect(0, 0, int(math.Round(d.Width*dpi)), int(math.Round(d.Height*dpi))))
	// Left to make this context itself, vgimg would allocate the pixels twice and copy them.
	pen := gg.NewContextForRGBA(pixels)
	pen.SetLineCapButt()
	pen.InvertY()
	canvas := vgimg.NewWith(vgimg.UseImageWithContext(pixels, pen), vgimg.UseDPI(d.DPI))
	d.Paint(Sheet{Canvas: draw.New(canvas), pixels: pixels})
	return pixels
}

// WriteVector paints it as vector graphics.
func (d Drawing) WriteVector(w io.Writer, kind Vector) error {
	return kind.Write(w, d.size(), func(c draw.Canvas) { d.Paint(Sheet{Canvas: c, pixel: vg.Inch / vg.Length(d.DPI)}) })
}

// Sheet is a white canvas.
type Sheet struct {
	draw.Canvas
	// pixels is what has been drawn. It is nil in vector graphics.
	pixels imagedraw.Image
	// pixel is the size of a pasted pixel in vector graphics.
	pixel vg.Length
}

// Cover fills a rectangle whose edges lie between pixels, several times as fast as Fill does.
func (f Sheet) Cover(area vg.Rectangle, paint color.Color) {
	if f.pixels == nil {
		f.SetColor(paint)
		f.Fill(area.Path())
		return
	}
	size := f.pixels.Bounds().Size()
	at := func(p vg.Point) image.Point {
		x, y := float64(p.X/f.Max.X)*float64(size.X), float64(1-p.Y/f.Max.Y)*float64(size.Y)
		return image.Pt(int(math.Round(x)), int(math.Round(y)))
	}
	pixels := image.Rectangle{Min: at(area.Min), Max: at(area.Max)}.Canon()
	imagedraw.Draw(f.pixels, pixels, image.NewUniform(paint), image.Point{}, imagedraw.Src)
}

// Paste copies picture pixel for pixel, where the canvas would resample it. In vector
// graphics a crisp picture becomes squares.
func (f Sheet) Paste(picture image.Image, centre image.Point, crisp bool) {
	bounds := picture.Bounds()
	corner := centre.Sub(bounds.Size().Div(2))
	target := image.Rectangle{Min: corner, Max: corner.Add(bounds.Size())}
	area := vg.Rectangle{
		Min: vg.Point{X: vg.Length(target.Min.X) * f.pixel, Y: f.Max.Y - vg.Length(target.Max.Y)*f.pixel},
		Max: vg.Point{X: vg.Length(target.Max.X) * f.pixel, Y: f.Max.Y - vg.Length(target.Min.Y)*f.pixel},
	}
	switch {
	case f.pixels != nil:
		imagedraw.Draw(f.pixels, target, picture, bounds.Min, imagedraw.Src)
	case crisp:
		Squares(f, area, picture, bounds)
	default:
		f.DrawImage(area, picture)
	}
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
