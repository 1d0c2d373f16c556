package plots

import (
	"fmt"
	"image/color"
	"math"

	gonumplot "gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg/draw"

	"github.com/patchdict/patchdict/internal/plot"
)

// Group is one group of a comparison.
type Group struct {
	Name string
	// Scores is in ascending order. If it is empty, the other figures are ignored.
	Scores []float64
	// Low and High bound the interval of the median.
	Median, Low, High float64
	// Outliers names some of the Scores, by their indices.
	Outliers map[int]string
}

// Groups draws every image's score, a row for each group, with the group's
// median and its interval below them. noise is the score of Gaussian noise, and may be nil.
func Groups(title, score string, groups []Group, noise *float64) plot.Drawing {
	const spread, barOffset = 0.3, 0.25 // These are shares of a row's height.
	p := plot.NewPlot(score+" (lower is sparser)", "")
	p.Title.Text = title
	var names gonumplot.ConstantTicks
	for i, g := range groups {
		row := -float64(i)
		label := fmt.Sprintf("%s (%d)", g.Name, len(g.Scores))
		names = append(names, gonumplot.Tick{Value: row, Label: label})
		if len(g.Scores) == 0 {
			continue
		}
		dots := &plotter.Scatter{GlyphStyle: dotStyle(i, len(g.Scores))}
		for k, v := range g.Scores {
			_, place := math.Modf(float64(k) * math.Phi) // Neighbours get heights that lie far apart.
			dots.XYs = append(dots.XYs, plotter.XY{X: v, Y: row + spread*place})
		}
		ink := draw.LineStyle{Color: color.Black, Width: 1.2}
		interval := &plotter.Line{XYs: plotter.XYs{{X: g.Low, Y: row - barOffset}, {X: g.High, Y: row - barOffset}},
			LineStyle: ink}
		median := &plotter.Scatter{
			XYs:        plotter.XYs{{X: g.Median, Y: row - barOffset}},
			GlyphStyle: draw.GlyphStyle{Color: color.Black, Radius: 3, Shape: draw.BoxGlyph{}},
		}
		p.Add(dots, interval, median)
		markOutliers(p, g, i, dots.XYs)
	}
	if noise != nil {
		bottom := 0.5 - float64(len(groups))
		line := &plotter.Line{XYs: plotter.XYs{{X: *noise, Y: bottom}, {X: *noise, Y: 0.5}}, LineStyle: noiseLine}
		style := plot.TextStyle(8)
		style.Color, style.XAlign, style.YAlign = noiseLine.Color, draw.XRight, draw.YBottom
		name := &plotter.Labels{XYs: line.XYs[:1], Labels: []string{"noise "}, TextStyle: []draw.TextStyle{style}}
		p.Add(line, name)
	}
	if p.X.Min > p.X.Max { // No image has a score.
		p.X.Min, p.X.Max = 0, 1
	}
	margin := max((p.X.Max-p.X.Min)/20, 0.01)
	p.X.Min -= margin
	p.X.Max += margin
	p.Y.Tick.Marker = names
	p.Y.Min, p.Y.Max = 0.5-float64(len(groups)), 0.5
	return single(p, 6, 0.9+0.55*float64(len(groups)))
}

// markOutliers draws the outliers of group i above its other dots, and names the outermost at each end.
func markOutliers(p *gonumplot.Plot, g Group, i int, dots plotter.XYs) {
	for k, dot := range dots {
		name, isOutlier := g.Outliers[k]
		if !isOutlier {
			continue
		}
		at := plotter.XYs{dot}
		p.Add(&plotter.Scatter{XYs: at, GlyphStyle: dotStyle(i, 1)}, &plotter.Scatter{XYs: at, GlyphStyle: outlierRing})
		if k != 0 && k != len(dots)-1 {
			continue
		}
		// A name runs towards the middle, above the dots. Of two names the second goes below the median.
		style, height := plot.TextStyle(7), 0.4
		if k != 0 {
			style.XAlign = draw.XRight
		}
		if k != 0 && g.Outliers[0] != "" {
			height = -0.4
		}
		style.YAlign = draw.YCenter
		p.Add(&plotter.Labels{XYs: plotter.XYs{{X: dot.X, Y: height - float64(i)}}, Labels: []string{name},
			TextStyle: []draw.TextStyle{style}})
	}
}
