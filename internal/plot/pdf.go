package plot

import (
	"image"

	"github.com/disintegration/imaging"
	xfont "golang.org/x/image/font"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgpdf"
)

// pdfPage mends two faults of vgpdf, which turns pictures upside down and garbles
// all text but ASCII.
type pdfPage struct{ *vgpdf.Canvas }

func (p pdfPage) DrawImage(area vg.Rectangle, picture image.Image) {
	p.Canvas.DrawImage(area, imaging.FlipV(picture))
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
