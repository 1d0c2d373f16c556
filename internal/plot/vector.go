package plot

import (
	"image"
	"image/color"
	"io"
	"strings"
	"unicode"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"
)

// Vector is a kind of vector graphics, named as its files are.
type Vector string

// The kinds of vector graphics.
const (
	SVG Vector = "svg"
	PDF Vector = "pdf"
)

// Vectors lists them.
var Vectors = []Vector{SVG, PDF}

// Beside returns the name of the file of this kind that goes with a PNG.
func (v Vector) Beside(png string) string { return strings.TrimSuffix(png, "png") + string(v) }

// NamesBeside returns the names of the files of the given kinds that go with PNGs.
func NamesBeside(kinds []Vector, pngs ...string) (names []string) {
	for _, png := range pngs {
		for _, kind := range kinds {
			names = append(names, kind.Beside(png))
		}
	}
	return names
}

// Write writes one white page of the given size, with what paint draws on it.
func (v Vector) Write(w io.Writer, size vg.Point, paint func(draw.Canvas)) error {
	var page vg.CanvasWriterTo = vgsvg.New(size.X, size.Y)
	mend := mendSVG
	if v == PDF {
		page, mend = newPDFPage(size), withoutDates
	}
	c := draw.New(page)
	c.SetColor(color.White)
	c.Fill(c.Rectangle.Path())
	paint(c)
	var file strings.Builder
	if _, err := page.WriteTo(&file); err != nil {
		return err
	}
	_, err := io.WriteString(w, mend(file.String()))
	return err
}

// mendSVG makes a file of vgsvg open everywhere. Each pattern has a quotation mark, so
// none matches within a text, where those are escaped.
func mendSVG(file string) string {
	const family = `style="font-family:Liberation Sans`
	mends := strings.NewReplacer(
		family, family+",Arial,Helvetica,sans-serif", // Few machines have the first, and Arial is just as wide.
		`"data:image/jpg;`, `"data:image/png;`, // vgsvg embeds only PNG.
		`<image x="`, `<image preserveAspectRatio="none" x="`, // A picture fills its area, as in the other kinds.
	)
	return strings.Map(allowedInXML, mends.Replace(file))
}

// allowedInXML replaces the characters that a file's name may have, and XML may not.
func allowedInXML(r rune) rune {
	if r < ' ' && r != '\t' && r != '\n' && r != '\r' || r == 0xFFFE || r == 0xFFFF {
		return unicode.ReplacementChar
	}
	return r
}

// Squares draws the part of picture into area, with a square for each pixel, since
// viewers blur an embedded image. A row or column that repeats the one before joins it.
func Squares(c vg.Canvas, area vg.Rectangle, picture image.Image, part image.Rectangle) {
	const reach = 0.25 // A square reaches this far under its later neighbours, so that no seam shows.
	at := func(x, y int) color.Color { return picture.At(part.Min.X+x, part.Min.Y+y) }
	xs := changes(part.Dx(), part.Dy(), at)
	ys := changes(part.Dy(), part.Dx(), func(y, x int) color.Color { return at(x, y) })
	onPage := func(x, y float64) vg.Point {
		return vg.Point{
			X: area.Min.X + area.Size().X*vg.Length(x/float64(part.Dx())),
			Y: area.Max.Y - area.Size().Y*vg.Length(y/float64(part.Dy())),
		}
	}
	end := func(edges []int, i int) float64 {
		return float64(edges[i+1]) + reach*float64(edges[min(i+2, len(edges)-1)]-edges[i+1])
	}
	for j, y := range ys[:len(ys)-1] {
		for i, x := range xs[:len(xs)-1] {
			c.SetColor(at(x, y))
			c.Fill(vg.Rectangle{Min: onPage(float64(x), end(ys, j)), Max: onPage(end(xs, i), float64(y))}.Path())
		}
	}
}

// changes returns the lines that differ from the one before, with 0 and their count.
func changes(lines, length int, at func(line, along int) color.Color) []int {
	edges := []int{0}
	for line := 1; line < lines; line++ {
		for along := range length {
			if at(line, along) != at(line-1, along) {
				edges = append(edges, line)
				break
			}
		}
	}
	return append(edges, lines)
}
