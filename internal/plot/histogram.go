package plot

import (
	"image/color"
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
)

// BarColor fills the bars of a histogram.
var BarColor = color.RGBA{0xa6, 0xc8, 0xe0, 0xff}

const laplaceSeries, gaussianSeries = 0, 1

// Whole returns the plot of all coefficients, on a log scale. It plots the
// logarithms: on gonum's own log scale the axis label pushes the plot down.
func Whole(v Histogram) *plot.Plot {
	p := counts(v, v.Whole, math.Log10, math.Log10(0.5))
	p.Y.Label.Text, p.Y.Tick.Marker = "count (log scale)", decadeTicks{}
	return p
}

// Zoom returns the plot of the coefficients near zero.
func Zoom(v Histogram) *plot.Plot {
	return counts(v, v.Zoom, func(count float64) float64 { return count }, 0)
}

// Explain adds the legend to a plot from Whole or Zoom.
func Explain(p *plot.Plot) {
	p.Legend.Add("coefficients", &plotter.Line{FillColor: BarColor})
	p.Legend.Add("Laplace fit", Line(nil, laplaceSeries))
	p.Legend.Add("Gaussian fit", Line(nil, gaussianSeries))
}

func counts(v Histogram, bins Bins, scale func(count float64) float64, floor float64) *plot.Plot {
	p := NewPlot("coefficient", "count")
	var outline plotter.XYs // One polygon is drawn much sooner than a hundred bars.
	for i, count := range bins.Counts {
		left := -bins.Limit + float64(i)*bins.Width()
		height := max(scale(float64(count)), floor)
		outline = append(outline, plotter.XY{X: left, Y: height}, plotter.XY{X: left + bins.Width(), Y: height})
	}
	p.Add(&plotter.Line{XYs: outline, FillColor: BarColor})
	for series, fitted := range [][]float64{laplaceSeries: v.Laplace(bins), gaussianSeries: v.Gaussian(bins)} {
		var curve plotter.XYs
		for i, count := range fitted {
			if y := scale(count); y > floor-3 { // What lies a little below the floor is clipped to it.
				curve = append(curve, plotter.XY{X: bins.Limit * (2*float64(i)/float64(len(fitted)-1) - 1), Y: y})
			}
		}
		p.Add(Line(curve, series))
	}
	p.X.Min, p.X.Max = -bins.Limit, bins.Limit
	if v.Positive {
		p.X.Min = 0
	}
	p.Y.Min, p.Y.Max = floor, 1.05*max(p.Y.Max, 1)
	return p
}

// Coefficients returns the plots of Whole and Zoom side by side.
func Coefficients(v Histogram) Drawing {
	return Drawing{Width: 8, Height: 3, DPI: 200, Paint: func(sheet Sheet) {
		whole, zoom := Whole(v), Zoom(v)
		whole.Title.Text, zoom.Title.Text = "Whole range", "About zero"
		Explain(zoom)
		cells := sheet.Grid(1, 2)
		whole.Draw(cells[0])
		zoom.Draw(cells[1])
	}}
}
