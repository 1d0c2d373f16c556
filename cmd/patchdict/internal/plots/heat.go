package plots

import (
	"image"
	"image/color"
	"math"

	"gonum.org/v1/plot/palette/moreland"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/patchdict/patchdict/internal/plot"
	"github.com/patchdict/patchdict/internal/raster"
)

// Heat is a picture with a value for each pixel.
type Heat struct {
	// Legend says what the values are.
	Title, Legend   string
	Picture, Values *raster.Image
	// Region is the part of Values that counts. The rest of the picture is veiled.
	Region *raster.Region
	// Notes are lines that stand below the title.
	Notes []string
	// Cold and Hot are the values of the darkest and the brightest colour. Either may be the larger.
	Cold, Hot float64
	// Peak is the pixel that gets a ring.
	Peak image.Point
}

// Drawing lays the values over the picture in colours, above a colour bar.
func (h Heat) Drawing() plot.Drawing {
	const dpi, side, margin, line, foot = 200, 6 * vg.Inch, 14, 12, 58
	notes := line * vg.Length(len(h.Notes))
	head := 24 + notes
	pixel := side / vg.Length(max(h.Values.Width, h.Values.Height))
	width, height := pixel*vg.Length(h.Values.Width), pixel*vg.Length(h.Values.Height)
	overlay := h.overlay(image.Pt(int(math.Ceil(width.Dots(dpi))), int(math.Ceil(height.Dots(dpi)))))
	page := vg.Point{X: side + 2*margin, Y: height + head + foot}
	paint := func(sheet plot.Sheet) {
		corner := vg.Point{X: (page.X - width) / 2, Y: foot}
		sheet.DrawImage(vg.Rectangle{Min: corner, Max: corner.Add(vg.Point{X: width, Y: height})}, overlay)
		peak := vg.Point{X: pixel * (vg.Length(h.Peak.X) + 0.5), Y: height - pixel*(vg.Length(h.Peak.Y)+0.5)}
		sheet.DrawGlyph(
			draw.GlyphStyle{Color: color.RGBA{G: 0xff, B: 0xff, A: 0xff}, Radius: 9, Shape: draw.RingGlyph{}},
			corner.Add(peak))
		title := plot.TextStyle(10)
		title.XAlign = draw.XCenter
		sheet.FillText(title, vg.Point{X: page.X / 2, Y: foot + height + 7 + notes}, h.Title)
		small := plot.TextStyle(8)
		small.XAlign = draw.XCenter
		for i, note := range h.Notes {
			sheet.FillText(small, vg.Point{X: page.X / 2, Y: foot + height + 7 + notes - line*vg.Length(i+1)}, note)
		}
		h.drawBar(draw.Crop(sheet.Canvas, margin, -margin, 6, foot-8-page.Y))
	}
	return plot.Drawing{Width: float64(page.X / vg.Inch), Height: float64(page.Y / vg.Inch), DPI: dpi, Paint: paint}
}

func (h Heat) drawBar(c draw.Canvas) {
	const steps = 512
	low, high, tint := min(h.Cold, h.Hot), max(h.Cold, h.Hot), h.tints()
	bar := image.NewRGBA(image.Rect(0, 0, steps, 1))
	for x := range steps {
		bar.SetRGBA(x, 0, tint(low+(high-low)*(float64(x)+0.5)/steps, 0.5))
	}
	p := plot.NewPlot(h.Legend, "")
	p.HideY()
	p.Add(plotter.NewImage(bar, low, 0, high, 1))
	p.Draw(c)
}

func (h Heat) overlay(size image.Point) image.Image {
	grey, tint := raster.From(h.Picture, 1).Scale(size), h.tints()
	values := h.Values.Within(h.Region).Extended().Within(nil).Scale(size)
	if low, high := grey.Bulk(); low < high { // A dim picture would not show through.
		grey = grey.WithLevels(raster.Levels{Black: float64(low), White: float64(high)})
	}
	counted := raster.NewRegion(size, func(x, y int) bool {
		return h.Region.Has(x*h.Values.Width/size.X, y*h.Values.Height/size.Y)
	})
	overlay, veiled := image.NewRGBA(image.Rectangle{Max: size}), grey.Within(counted).Veiled()
	for i, v := range values.Pix {
		if x, y := i%size.X, i/size.X; counted.Has(x, y) {
			overlay.SetRGBA(x, y, tint(float64(v), min(max(grey.Share(grey.Pix[i]), 0), 1)))
		} else {
			overlay.Set(x, y, veiled.At(x, y))
		}
	}
	return overlay
}

// tints returns the function that gives the colour of a value, over a grey on 0..1.
func (h Heat) tints() func(value, grey float64) color.RGBA {
	const opacity, last = 0.7, 255
	colours := moreland.ExtendedBlackBody().Palette(last + 1).Colors()
	return func(value, grey float64) color.RGBA {
		warmth := min(max((value-h.Cold)/(h.Hot-h.Cold), 0), 1)
		r, g, b, _ := colours[int(math.Round(warmth*last))].RGBA()
		mix := func(v uint32) uint8 { return uint8(opacity*float64(v>>8) + (1-opacity)*grey*math.MaxUint8) }
		return color.RGBA{R: mix(r), G: mix(g), B: mix(b), A: math.MaxUint8}
	}
}
