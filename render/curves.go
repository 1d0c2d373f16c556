package render

import (
	"cmp"
	"errors"
	"image"
	"image/color"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/plot"
)

// The shades of a curve's tile.
const (
	paperShade = 240
	axisShade  = 195
)

// Curves is [Mosaic] for signals that are no patches. It draws each column of
// atoms as a curve about a line at zero, at its own scale. A tile is 8·Scale
// pixels wide and high.
func Curves(atoms mat.Matrix, layout Layout) (image.Image, error) {
	n, count := kernel.Dims(atoms)
	if n == 0 || count == 0 {
		return nil, errors.New("render: there are no atoms")
	}
	if err := checkFinite(atoms); err != nil {
		return nil, err
	}
	grid, err := layout.arrange(count, plot.CurveUnit)
	if err != nil {
		return nil, err
	}
	canvas := image.NewGray(grid.Bounds())
	for i := range canvas.Pix {
		canvas.Pix[i] = math.MaxUint8
	}
	for k := range count {
		drawCurve(canvas.SubImage(grid.Tile(k)).(*image.Gray), mat.Col(nil, k, atoms))
	}
	return canvas, nil
}

// drawCurve fills tile, one column of pixels at a time, with the stretch of
// heights that the curve passes through there.
func drawCurve(tile *image.Gray, atom []float64) {
	side := tile.Rect.Dx()
	halfStroke := max(0.5, float64(side)/128)
	middle := float64(side/2) + 0.5
	gain := 0.44 * float64(side) / cmp.Or(floats.Norm(atom, math.Inf(1)), 1)
	samplesPerPixel := float64(len(atom)-1) / float64(side)
	for x := range side {
		from, to := float64(x)*samplesPerPixel, float64(x+1)*samplesPerPixel
		low, high := valueRange(atom, from, to)
		top, bottom := middle-gain*high-halfStroke, middle-gain*low+halfStroke
		for y := range side {
			shade := float64(paperShade)
			if y == side/2 {
				shade = axisShade
			}
			if edge := float64(y); top < edge+1 && edge < bottom {
				shade *= 1 - (min(bottom, edge+1) - max(top, edge))
			}
			tile.SetGray(tile.Rect.Min.X+x, tile.Rect.Min.Y+y, color.Gray{Y: uint8(shade)})
		}
	}
}

// valueRange returns the least and the largest value, between two places, of the
// straight lines that join the samples.
func valueRange(samples []float64, from, to float64) (low, high float64) {
	last := len(samples) - 1
	at := func(place float64) float64 {
		i := min(int(place), last)
		return samples[i] + (place-float64(i))*(samples[min(i+1, last)]-samples[i])
	}
	low, high = min(at(from), at(to)), max(at(from), at(to))
	for i := int(from) + 1; i <= min(int(to), last); i++ {
		low, high = min(low, samples[i]), max(high, samples[i])
	}
	return low, high
}
