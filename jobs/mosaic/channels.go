package mosaic

import (
	"cmp"
	"image"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/plot"
)

// MostBars is the number of channels up to which an atom is drawn as bars, and not as a curve.
const MostBars = 32

// UnitsNote explains a plot whose channels were scaled.
const UnitsNote = "Channels of very unequal sizes are drawn each in their own unit."

// InOwnUnits returns atoms with the rows of each unit brought to one size, and whether there are
// several units. Within a unit the rows keep their proportions. Among the rows in the order of
// their lengths, a new unit begins at each wide gap.
func InOwnUnits(atoms mat.Matrix) (scaled *mat.Dense, several bool) {
	const wideGap, rounding = 300, 1e-15
	lengths := kernel.ColumnNorms(atoms.T())
	sorted := slices.Sorted(slices.Values(lengths))
	longest := sorted[len(sorted)-1]
	units, unit, before := map[float64]float64{}, longest, longest
	for _, length := range slices.Backward(sorted) {
		if length < before/wideGap && length > rounding*longest {
			unit, several = length, true
		}
		units[length], before = cmp.Or(unit, 1), length
	}
	scaled = new(mat.Dense)
	scaled.Apply(func(i, _ int, v float64) float64 { return v / units[lengths[i]] }, atoms)
	return scaled, several
}

// chart is the layout of atoms that are no patches, in pixels. Its tiles are wider than high,
// and the channels' names stand under each column of them.
type chart struct {
	Mosaic
	grid          plot.Tiling
	width, footer int
	// letter is the size of the text.
	letter int
	names  []string
}

func (m Mosaic) chart() chart {
	const usualWidth, longestName = 2048, 20
	n, count := m.Atoms.Dims()
	aspect := min(2+n/MostBars, 5)
	columns := cmp.Or(m.Layout.Columns, int(math.Ceil(math.Sqrt(float64(count)/float64(aspect)))))
	scale := cmp.Or(m.Layout.Scale, min(max(usualWidth/(columns*aspect*plot.CurveUnit), 4), 24))
	c := chart{Mosaic: m, grid: plot.Arrange(count, plot.CurveUnit, columns, scale, m.Layout.Gap), letter: scale}
	c.width = aspect * c.grid.Side
	for _, name := range m.Channels {
		c.names = append(c.names, plot.Caption(name, longestName))
		c.footer = max(c.footer, c.letter+int(c.style().Width(c.names[len(c.names)-1])/mosaicPixel))
	}
	if m.Scaled {
		c.footer += 2 * c.letter
	}
	return c
}

func (c chart) style() draw.TextStyle { return plot.TextStyle(vg.Length(c.letter) * mosaicPixel) }

func (c chart) size() image.Point {
	width := c.grid.Columns*(c.width+c.grid.Gap) + c.grid.Gap
	if c.Scaled {
		width = max(width, c.letter+int(c.style().Width(UnitsNote)/mosaicPixel))
	}
	return image.Pt(width, c.grid.Bounds().Dy()+c.footer)
}

func (c chart) drawing() plot.Drawing {
	size := c.size()
	return plot.Drawing{Width: float64(size.X) / mosaicDPI, Height: float64(size.Y) / mosaicDPI, DPI: mosaicDPI,
		Paint: c.paint}
}

func (c chart) paint(sheet plot.Sheet) {
	onPage := func(x, y int) vg.Point {
		return vg.Point{X: vg.Length(x) * mosaicPixel, Y: sheet.Max.Y - vg.Length(y)*mosaicPixel}
	}
	_, count := c.Atoms.Dims()
	for k := range count {
		left, top := c.grid.Gap+k%c.grid.Columns*(c.width+c.grid.Gap), c.grid.Tile(k).Min.Y
		tile := sheet.Canvas
		tile.Min, tile.Max = onPage(left, top+c.grid.Side), onPage(left+c.width, top)
		sheet.Cover(tile.Rectangle, color.Gray{Y: 245})
		drawAtom(tile, mat.Col(nil, k, c.Atoms))
		if k+c.grid.Columns >= count {
			c.drawNames(tile)
		}
	}
	if c.Scaled {
		sheet.FillText(c.style(), onPage(c.letter/2, c.size().Y-c.letter/2), UnitsNote)
	}
}

// drawNames writes under a tile as many of the names as have room.
func (c chart) drawNames(tile draw.Canvas) {
	style, n := c.style(), len(c.names)
	style.Rotation, style.XAlign, style.YAlign = math.Pi/2, draw.XRight, draw.YCenter
	for i := 0; i < n; i += 1 + n*c.letter/c.width {
		tile.FillText(style, vg.Point{X: tile.X((float64(i) + 0.5) / float64(n)), Y: tile.Y(-0.04)}, c.names[i])
	}
}

// drawAtom draws the bars or the curve of an atom in its tile, at its own scale.
func drawAtom(tile draw.Canvas, atom []float64) {
	pen := draw.LineStyle{Color: color.Gray{Y: 195}, Width: max(tile.Size().Y/100, mosaicPixel)}
	tile.StrokeLine2(pen, tile.X(0), tile.Y(0.5), tile.X(1), tile.Y(0.5))
	gain, n := 0.45/cmp.Or(floats.Norm(atom, math.Inf(1)), 1), float64(len(atom))
	points := make([]vg.Point, len(atom))
	for i, v := range atom {
		points[i] = vg.Point{X: tile.X((float64(i) + 0.5) / n), Y: tile.Y(0.5 + gain*v)}
	}
	pen.Color = color.RGBA{G: 0x72, B: 0xb2, A: 0xff}
	if len(atom) > MostBars {
		// The time to draw one line grows with the square of how often it crosses a row of pixels.
		const piece = 64
		curve := outline(points, int(tile.Size().X/mosaicPixel))
		for first := 0; first < len(curve)-1; first += piece {
			tile.StrokeLines(pen, curve[max(first-1, 0):min(first+piece+1, len(curve))])
		}
		return
	}
	pen.Width = 0.6 * tile.Size().X / vg.Length(n)
	for _, top := range points {
		tile.StrokeLine2(pen, top.X, tile.Y(0.5), top.X, top.Y)
	}
}

// outline returns a curve that has far more points than its width has pixels as the lowest and the highest point in
// each pixel, in their order. That looks the same, and many thousand points would take seconds to draw.
func outline(points []vg.Point, pixels int) []vg.Point {
	run := len(points) / max(pixels, 1)
	if run <= 2 {
		return points
	}
	var kept []vg.Point
	byHeight := func(a, b vg.Point) int { return cmp.Compare(a.Y, b.Y) }
	for part := range slices.Chunk(points, run) {
		first, last := slices.MinFunc(part, byHeight), slices.MaxFunc(part, byHeight)
		if first.X > last.X {
			first, last = last, first
		}
		kept = append(kept, first, last)
	}
	return kept
}
