package plots

import (
	"image/color"
	"math"
	"slices"

	gonumplot "gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg/draw"

	"github.com/patchdict/patchdict/internal/plot"
	"github.com/patchdict/patchdict/jobs/mosaic"
)

// Census draws the histograms of the atoms' figures side by side.
func Census(census mosaic.Census) plot.Drawing {
	return plot.Drawing{Width: 9.6, Height: 2.8, DPI: plotDPI, Paint: func(sheet plot.Sheet) {
		const captionHeight = 16
		style := plot.TextStyle(10)
		style.XAlign, style.YAlign = draw.XCenter, draw.YTop
		top := sheet.Center()
		top.Y = sheet.Max.Y - 4
		sheet.FillText(style, top, census.Caption)
		sheet.Max.Y -= captionHeight
		for i, cell := range sheet.Grid(1, len(census.Histograms)) {
			histogramPlot(census.Histograms[i]).Draw(cell)
		}
	}}
}

func histogramPlot(h mosaic.Histogram) *gonumplot.Plot {
	p := plot.NewPlot(h.Name+" ("+h.Unit+")", "atoms")
	bars := &plotter.Histogram{FillColor: plot.BarColor, LineStyle: draw.LineStyle{Color: color.White, Width: 0.5}}
	width := (h.High - h.Low) / float64(len(h.Counts))
	for i, count := range h.Counts {
		left := h.Low + float64(i)*width
		bars.Bins = append(bars.Bins, plotter.HistogramBin{Min: left, Max: left + width, Weight: float64(count)})
	}
	p.Add(bars)
	var ticks gonumplot.ConstantTicks
	for value := 0.0; value <= h.High; value += h.Tick {
		ticks = append(ticks, gonumplot.Tick{Value: value, Label: plot.Number(value)})
	}
	p.X.Tick.Marker = ticks
	const leastTop = 4 // On a shorter axis there would be ticks between whole atoms.
	p.Y.Min, p.Y.Max = 0, math.Max(1.05*float64(slices.Max(h.Counts)), leastTop)
	return p
}
