package plot

import (
	"image"
	"image/color"
	"regexp"
	"strings"
	"sync"

	"codeberg.org/go-pdf/fpdf"
	"github.com/disintegration/imaging"
	xfont "golang.org/x/image/font"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgpdf"
)

// pdfPage mends three faults of vgpdf, which turns pictures upside down, stores them in
// a random order, and garbles all text but ASCII.
type pdfPage struct {
	*vgpdf.Canvas
	// widths holds those of the pictures so far, in pixels.
	widths map[int]bool
}

// sortPictures makes fpdf store pictures by their widths. vgpdf hides the document's own setting.
var sortPictures = sync.OnceFunc(func() { fpdf.SetDefaultCatalogSort(true) })

func newPDFPage(size vg.Point) pdfPage {
	sortPictures()
	return pdfPage{Canvas: vgpdf.New(size.X, size.Y), widths: map[int]bool{}}
}

// DrawImage adds transparent columns until no other picture is as wide, which fixes their order.
func (p pdfPage) DrawImage(area vg.Rectangle, picture image.Image) {
	size := picture.Bounds().Size()
	width := size.X
	for p.widths[width] {
		width++
	}
	p.widths[width] = true
	area.Max.X = area.Min.X + area.Size().X*vg.Length(width)/vg.Length(size.X)
	blank := imaging.New(width, size.Y, color.NRGBA{R: 0xff, G: 0xff, B: 0xff})
	p.Canvas.DrawImage(area, imaging.Paste(blank, imaging.FlipV(picture), image.Point{}))
}

var pdfDates = regexp.MustCompile(`/CreationDate \(D:\d+\)\n/ModDate \(D:\d+\)`)

// withoutDates puts blanks for the time of writing, since a PDF finds its parts by their offsets.
func withoutDates(file string) string {
	return pdfDates.ReplaceAllStringFunc(file, func(dates string) string { return strings.Repeat(" ", len(dates)) })
}

// FillString fills the outlines of the letters, so the file needs no font.
func (p pdfPage) FillString(face font.Face, pen vg.Point, text string) {
	const em = fixed.Int26_6(1 << 16) // The outlines are read at this size.
	length := func(v fixed.Int26_6) vg.Length { return face.Font.Size * vg.Length(v) / vg.Length(em) }
	var buffer sfnt.Buffer
	for _, letter := range text {
		// The font is built in, and gives a box for a letter that it lacks, so nothing fails.
		glyph, _ := face.Face.GlyphIndex(&buffer, letter)
		segments, _ := face.Face.LoadGlyph(&buffer, glyph, em, nil)
		var outline vg.Path
		var last vg.Point
		for _, segment := range segments {
			at := func(i int) vg.Point {
				return vg.Point{X: pen.X + length(segment.Args[i].X), Y: pen.Y - length(segment.Args[i].Y)}
			}
			switch segment.Op {
			case sfnt.SegmentOpMoveTo:
				outline.Move(at(0))
				last = at(0)
			case sfnt.SegmentOpLineTo:
				outline.Line(at(0))
				last = at(0)
			case sfnt.SegmentOpQuadTo: // TrueType has only these curves, and PDF only cubic ones.
				pull := at(0).Scale(2)
				outline.CubeTo(last.Add(pull).Scale(1.0/3), at(1).Add(pull).Scale(1.0/3), at(1))
				last = at(1)
			}
		}
		if len(outline) > 0 {
			p.Fill(outline)
		}
		advance, _ := face.Face.GlyphAdvance(&buffer, glyph, em, xfont.HintingNone)
		pen.X += length(advance)
	}
}
