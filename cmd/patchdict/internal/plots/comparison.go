package plots

import (
	"image"
	"slices"

	"github.com/disintegration/imaging"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/patchdict/patchdict/internal/plot"
)

// Column is one image of a comparison.
type Column struct {
	// Name is drawn as it is, and has room for 30 letters.
	Name, Figures string
	Mosaic        image.Image
	// Photo and Histograms are nil for a result that was stored without its image.
	Photo      image.Image
	Histograms *plot.Histogram
}

// The comparison's measures, in pixels at its resolution.
const (
	comparisonDPI = 150
	// PictureSide is the room for a photo or a mosaic.
	PictureSide  = 336
	columnWidth  = PictureSide + 24
	titleHeight  = 54
	plotHeight   = 230
	headerHeight = 36
)

// Comparison draws Bai, Jiang and Sun's Figure 3: for each image its photo,
// mosaic, histogram and zoom, one below the other. Many images wrap into bands.
func Comparison(title string, columns []Column) plot.Drawing {
	bands := (len(columns) + 9) / 10
	across := (len(columns) + bands - 1) / bands
	width, height := max(across, 2)*columnWidth, headerHeight+bands*bandHeight(columns)
	return plot.Drawing{
		Width: float64(width) / comparisonDPI, Height: float64(height) / comparisonDPI, DPI: comparisonDPI,
		Paint: func(sheet plot.Sheet) { paintComparison(sheet, image.Pt(width, height), across, title, columns) },
	}
}

func anyPhoto(columns []Column) bool {
	return slices.ContainsFunc(columns, func(c Column) bool { return c.Photo != nil })
}

// bandHeight leaves room for photos and histograms only if there are any.
func bandHeight(columns []Column) int {
	if !anyPhoto(columns) {
		return titleHeight + PictureSide + 24
	}
	return titleHeight + 2*(PictureSide+10) + 2*plotHeight + 14
}

// paintComparison fills a sheet of the given size in pixels, with across columns a band.
func paintComparison(sheet plot.Sheet, size image.Point, across int, title string, columns []Column) {
	width, height := size.X, size.Y
	point := func(x, y int) vg.Point {
		return vg.Point{X: vg.Length(x), Y: vg.Length(height - y)}.Scale(vg.Inch / comparisonDPI)
	}
	write := func(size vg.Length, x, y int, text string) {
		style := plot.TextStyle(size)
		style.XAlign, style.YAlign = draw.XCenter, draw.YTop
		sheet.FillText(style, point(x, y), text)
	}
	write(9, width/2, 8, title)
	for i, column := range columns {
		left := i%across*columnWidth + (width-across*columnWidth)/2
		top := headerHeight + i/across*bandHeight(columns)
		write(10, left+columnWidth/2, top, column.Name)
		write(8, left+columnWidth/2, top+27, column.Figures)
		top += titleHeight
		paste := func(picture image.Image, crisp bool) {
			sheet.Paste(picture, image.Pt(left+columnWidth/2, top+PictureSide/2), crisp)
			top += PictureSide + 10
		}
		if column.Photo != nil {
			paste(fit(column.Photo, PictureSide), false)
		} else if anyPhoto(columns) {
			top += PictureSide + 10
		}
		if column.Mosaic.Bounds().Dx() > PictureSide+8 {
			paste(fit(column.Mosaic, PictureSide), false)
		} else {
			paste(column.Mosaic, true)
		}
		if column.Histograms == nil {
			continue
		}
		whole, zoom := plot.Whole(*column.Histograms), plot.Zoom(*column.Histograms)
		if i%across == 0 {
			plot.Explain(zoom)
			zoom.Legend.TextStyle.Font.Size, zoom.Legend.ThumbnailWidth = 6, 9
		}
		whole.X.Label.Text = ""
		area := func(top, bottom int) draw.Canvas {
			corners := vg.Rectangle{Min: point(left+6, bottom), Max: point(left+columnWidth-12, top)}
			return draw.Canvas{Canvas: sheet.Canvas, Rectangle: corners}
		}
		whole.Draw(area(top, top+plotHeight-14))
		zoom.Draw(area(top+plotHeight, top+2*plotHeight))
	}
}

// fit scales photo up or down until it just fits a square.
func fit(photo image.Image, side int) image.Image {
	size := photo.Bounds().Size()
	size = size.Mul(side).Div(max(size.X, size.Y))
	return imaging.Resize(photo, max(size.X, 1), max(size.Y, 1), imaging.Box)
}
