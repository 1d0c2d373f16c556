// Package plots draws the plots of the commands, in pixels or as vector graphics.
package plots

import (
	"fmt"
	"math"

	gonumplot "gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/patchdict/patchdict/internal/plot"
)

// Series is a named curve.
type Series struct {
	Name   string
	Points plotter.XYs
}

// AddFinite appends the PSNR with keep atoms, unless it is that of an exact result.
func (s *Series) AddFinite(keep int, psnr float64) {
	if !math.IsInf(psnr, 1) {
		s.Points = append(s.Points, plotter.XY{X: float64(keep), Y: psnr})
	}
}

// Panel is a titled plot of curves.
type Panel struct {
	Title  string
	Series []Series
	// Marked puts a dot on each point, for curves that have few.
	Marked bool
}

// PSNR draws the error of an approximation against the number of atoms.
func PSNR(panel Panel) plot.Drawing {
	p := plot.NewPlot("atoms a block, K", "PSNR (dB)")
	p.Title.Text = plot.Caption(panel.Title, 60)
	p.Legend.Left, p.Legend.XOffs = true, 8
	var names []string
	for _, series := range panel.Series {
		names = append(names, series.Name)
	}
	names = plot.Captions(names, 40, func(i int) string { return fmt.Sprintf("#%d", i+1) })
	for i, series := range panel.Series {
		curve := plot.Line(series.Points, i)
		p.Add(curve)
		p.Legend.Add(names[i], curve)
		if panel.Marked {
			dot := draw.GlyphStyle{Color: curve.Color, Radius: 2, Shape: draw.CircleGlyph{}}
			p.Add(&plotter.Scatter{XYs: series.Points, GlyphStyle: dot})
		}
	}
	p.X.Min = 0
	return single(p, 5, 3.5)
}

const plotDPI = 200

// single returns a drawing of one plot, with its size in inches.
func single(p *gonumplot.Plot, width, height float64) plot.Drawing {
	paint := func(sheet plot.Sheet) { p.Draw(sheet.Grid(1, 1)[0]) }
	return plot.Drawing{Width: width, Height: height, DPI: plotDPI, Paint: paint}
}

// Recovery draws fractions of success against the power of n, as Bai, Jiang and
// Sun's Figure 1 does.
func Recovery(panels []Panel) plot.Drawing {
	columns := min(len(panels), 3)
	rows := (len(panels) + columns - 1) / columns
	paint := func(sheet plot.Sheet) { paintRecovery(sheet.Grid(rows, columns), panels) }
	return plot.Drawing{Width: 3.2 * float64(columns), Height: 2.8 * float64(rows), DPI: plotDPI, Paint: paint}
}

func paintRecovery(cells []draw.Canvas, panels []Panel) {
	// Hollow markers of falling size stay apart where curves coincide.
	shapes := []draw.GlyphDrawer{draw.RingGlyph{}, draw.SquareGlyph{}, draw.TriangleGlyph{}, draw.CrossGlyph{}}
	for at, panel := range panels {
		p := plot.NewPlot("power p, for m = 10·n^p samples", "fraction recovered")
		p.Title.Text = panel.Title
		p.Legend.Left, p.Legend.XOffs = true, 6
		for i, series := range panel.Series {
			curve := plot.Line(series.Points, i)
			marks := &plotter.Scatter{XYs: series.Points, GlyphStyle: draw.GlyphStyle{
				Color: curve.Color, Radius: 4.5 - 0.7*vg.Length(i%len(shapes)), Shape: shapes[i%len(shapes)],
			}}
			p.Add(curve, marks)
			p.Legend.Add(series.Name, curve, marks)
		}
		p.X.Tick.Marker = dataTicks(panel.Series[0].Points)
		p.Y.Min, p.Y.Max = 0, 1
		p.Draw(cells[at])
	}
}

// dataTicks marks the points themselves, if they are few.
func dataTicks(points plotter.XYs) gonumplot.Ticker {
	if len(points) > 8 {
		return plot.RoundTicks{}
	}
	var ticks gonumplot.ConstantTicks
	for _, point := range points {
		ticks = append(ticks, gonumplot.Tick{Value: point.X, Label: plot.Number(point.X)})
	}
	return ticks
}
