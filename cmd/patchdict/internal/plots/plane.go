package plots

import (
	"fmt"
	"image"
	"image/color"
	"math"
	"slices"

	gonumplot "gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/recorder"

	"github.com/patchdict/patchdict/internal/plot"
)

// Plane holds images by their two scores.
type Plane struct {
	Points []Point
	// Groups names the groups, if there are any.
	Groups []string
	// Outliers are indices of Points. Each is ringed and named, however many points there are.
	Outliers []int
	// NoiseRobust and NoiseAtoms are the scores of white Gaussian noise.
	NoiseRobust, NoiseAtoms float64
}

// Point is one image in a Plane.
type Point struct {
	// Name is drawn as it is.
	Name string
	// Error is the standard error of Robust.
	Robust, Error, Atoms float64
	// Group is an index of the plane's Groups, or 0.
	Group int
	// Photo is called only if the image gets a thumbnail. It may give nil.
	Photo func() image.Image
}

const (
	planeDPI = 300
	// mostNamed is the number of images up to which each is named, and mostBars that up to which each has its
	// error bar.
	mostNamed, mostBars = 16, 100
	// mostKeyed is the number of groups whose dots can be told apart.
	mostKeyed = 21
)

var noiseLine = draw.LineStyle{Color: color.Gray{Y: 90}, Width: 0.7, Dashes: []vg.Length{4, 3}}

var outlierRing = draw.GlyphStyle{Color: color.Black, Radius: 5, Shape: draw.RingGlyph{}}

// dotStyle is that of a group's dots, in a plot that has count of them. The more, the smaller and the paler.
func dotStyle(group, count int) draw.GlyphStyle {
	shapes := []draw.GlyphDrawer{draw.CircleGlyph{}, draw.PyramidGlyph{}, draw.BoxGlyph{}}
	crowding := math.Max(1, math.Pow(float64(count)/mostBars, 0.22))
	ink := color.NRGBAModel.Convert(plot.Line(nil, group).Color).(color.NRGBA)
	ink.A = uint8(255 / crowding)
	return draw.GlyphStyle{Color: ink, Radius: vg.Length(2.4 / crowding), Shape: shapes[group%len(shapes)]}
}

// Drawing shows each image as a dot with its error bar, and as many as have room with their thumbnails.
func (p Plane) Drawing() plot.Drawing {
	return plot.Drawing{Width: 7, Height: 5, DPI: planeDPI, Paint: p.paint}
}

// Spot is a place in a drawing, in percent of its width from the left and of its height from the top.
type Spot struct{ Left, Top float64 }

// Spots returns the place of each point's dot in the Drawing.
func (p Plane) Spots() (spots []Spot) {
	drawing := p.Drawing()
	width, height := vg.Length(drawing.Width)*vg.Inch, vg.Length(drawing.Height)*vg.Inch
	sheet := plot.Sheet{Canvas: draw.NewCanvas(&recorder.Canvas{}, width, height)}
	axes := p.axes()
	area := axes.DataCanvas(p.paintKey(sheet.Grid(1, 1)[0]))
	for _, dot := range p.dots(axes.Transforms(&area)) {
		spots = append(spots, Spot{Left: float64(100 * dot.X / width), Top: float64(100 - 100*dot.Y/height)})
	}
	return spots
}

// dots places the points on the axes x and y.
func (p Plane) dots(x, y func(float64) vg.Length) []vg.Point {
	dots := make([]vg.Point, len(p.Points))
	for i, point := range p.Points {
		dots[i] = vg.Point{X: x(point.Robust), Y: y(math.Log2(point.Atoms))}
	}
	return dots
}

func (p Plane) paint(sheet plot.Sheet) {
	cell := p.paintKey(sheet.Grid(1, 1)[0])
	if len(p.Points) == 0 {
		style := plot.TextStyle(10)
		style.XAlign = draw.XCenter
		cell.FillText(style, cell.Center(), "No image has both a robust score and the atoms needed.")
		return
	}
	axes := p.axes()
	axes.Draw(cell)
	area := axes.DataCanvas(cell)
	x, y := axes.Transforms(&area)
	dots := p.dots(x, y)
	taken := paintNoise(area, vg.Point{X: x(p.NoiseRobust), Y: y(math.Log2(p.NoiseAtoms))})

	bars := make([]vg.Rectangle, len(dots))
	for i, point := range p.Points {
		bars[i] = vg.Rectangle{Min: dots[i], Max: dots[i]}
		bars[i].Min.X, bars[i].Max.X = x(point.Robust-point.Error), x(point.Robust+point.Error)
	}
	cards := p.placeCards(area.Rectangle, dots, bars, taken)
	if len(dots) <= mostBars {
		for i, bar := range bars {
			area.StrokeLines(p.pen(i, 0.6), []vg.Point{bar.Min, bar.Max})
		}
	}
	for i, dot := range dots {
		area.DrawGlyph(dotStyle(p.group(i), len(dots)), dot)
	}
	for _, c := range cards {
		thin := draw.LineStyle{Color: color.Gray{Y: 110}, Width: 0.35}
		area.StrokeLines(thin, []vg.Point{dots[c.point], nearestIn(c.area, dots[c.point])})
		area.StrokeLines(p.pen(c.point, 0.8), []vg.Point{bars[c.point].Min, bars[c.point].Max})
		area.DrawGlyph(dotStyle(p.group(c.point), 1), dots[c.point])
	}
	for _, c := range cards {
		c.paint(sheet, p.pen(c.point, 1.6))
	}
	for _, i := range p.Outliers {
		area.DrawGlyph(dotStyle(p.group(i), 1), dots[i])
		area.DrawGlyph(outlierRing, dots[i])
	}
}

// group returns the number of the style of point i.
func (p Plane) group(i int) int {
	if len(p.Groups) > mostKeyed {
		return 0
	}
	return p.Points[i].Group
}

// pen draws in the colour of point i.
func (p Plane) pen(i int, width vg.Length) draw.LineStyle {
	return draw.LineStyle{Color: dotStyle(p.group(i), 1).Color, Width: width}
}

// axes have the base-2 logarithm of the atoms upright. They hold noise, and leave a margin for thumbnails.
func (p Plane) axes() *gonumplot.Plot {
	axes := plot.NewPlot("robust score ± its standard error (lower is sparser)",
		"atoms a block for 95% of the energy (lower is simpler)")
	extent := plotter.XYs{{X: p.NoiseRobust, Y: math.Log2(p.NoiseAtoms)}}
	for _, point := range p.Points {
		y := math.Log2(point.Atoms)
		extent = append(extent, plotter.XY{X: point.Robust - point.Error, Y: y},
			plotter.XY{X: point.Robust + point.Error, Y: y})
	}
	left, right, bottom, top := plotter.XYRange(extent)
	across, up := max(right-left, 0.2), max(top-bottom, 2)
	axes.X.Min, axes.X.Max = right-1.1*across, right+0.08*across
	axes.Y.Min, axes.Y.Max = top-1.14*up, top+0.08*up
	var ticks gonumplot.ConstantTicks
	for power := math.Floor(axes.Y.Min / math.Log2(10)); power*math.Log2(10) < axes.Y.Max; power++ {
		for _, digit := range []float64{1, 2, 3, 5} {
			atoms := digit * math.Pow(10, power)
			ticks = append(ticks, gonumplot.Tick{Value: math.Log2(atoms), Label: plot.Number(atoms)})
		}
	}
	axes.Y.Tick.Marker = slices.DeleteFunc(ticks,
		func(t gonumplot.Tick) bool { return t.Value < axes.Y.Min || t.Value > axes.Y.Max })
	return axes
}

// paintKey names the groups along the top of cell, and returns the rest of it.
func (p Plane) paintKey(cell draw.Canvas) draw.Canvas {
	const indent, lineHeight, gap = 34, 12, 22
	if len(p.Groups) == 0 || len(p.Groups) > mostKeyed {
		return cell
	}
	counts := make([]int, len(p.Groups))
	for _, point := range p.Points {
		counts[point.Group]++
	}
	style := plot.TextStyle(9)
	style.YAlign = draw.YCenter
	pen := vg.Point{X: cell.Min.X + indent, Y: cell.Max.Y - lineHeight/2}
	for i, name := range p.Groups {
		text := fmt.Sprintf("%s (%d)", name, counts[i])
		if pen.X+style.Width(text)+gap > cell.Max.X {
			pen = vg.Point{X: cell.Min.X + indent, Y: pen.Y - lineHeight}
		}
		cell.DrawGlyph(dotStyle(i, 1), pen)
		cell.FillText(style, pen.Add(vg.Point{X: 6}), text)
		pen.X += style.Width(text) + gap
	}
	cell.Max.Y = pen.Y - lineHeight
	return cell
}

// paintNoise marks white noise, and the line on which Gaussian noise of any spectrum lies.
// It returns the room of its label.
func paintNoise(area draw.Canvas, at vg.Point) vg.Rectangle {
	const text = "white noise"
	area.StrokeLine2(noiseLine, at.X, area.Min.Y, at.X, at.Y)
	area.DrawGlyph(draw.GlyphStyle{Color: color.Black, Radius: 4, Shape: draw.CrossGlyph{}}, at)
	style := plot.TextStyle(8)
	style.XAlign = draw.XCenter
	area.FillText(style, at.Add(vg.Point{Y: 6}), text)
	half := style.Width(text) / 2
	return vg.Rectangle{Min: at.Sub(vg.Point{X: half, Y: 4}), Max: at.Add(vg.Point{X: half, Y: 16})}
}
