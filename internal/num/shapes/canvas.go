package shapes

import (
	"image"

	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/raster"
)

// canvas is a copy of a picture whose edges go on outwards. As in package conv, what stands at place (x, y) has
// its first pixel on pixel (x, y) of the canvas, and its last on pixel (x, y) of the picture.
type canvas struct {
	*raster.Image
	picture *raster.Image
	side    int
}

func newCanvas(picture *raster.Image, side int) *canvas {
	margin, channels := side-1, picture.Channels
	c := &canvas{picture.Levels.New(picture.Width+2*margin, picture.Height+2*margin, channels), picture, side}
	for y := range c.Height {
		from, to := picture.Row(min(max(y-margin, 0), picture.Height-1)), c.Row(y)
		copy(to[margin*channels:], from)
		for x := range margin {
			copy(to[x*channels:], from[:channels])
			copy(to[len(to)-(x+1)*channels:], from[len(from)-channels:])
		}
	}
	return c
}

// places returns those whose centre lies on the picture.
func (c *canvas) places() image.Rectangle {
	return image.Rect(0, 0, c.Width-c.side+1, c.Height-c.side+1).Inset(c.side / 2)
}

// has reports whether the centre of a place lies on the picture, and in its region.
func (c *canvas) has(place image.Point) bool {
	return place.In(c.places()) && c.picture.Region.Has(place.X-c.side/2, place.Y-c.side/2)
}

// line returns one row of the patch at a place.
func (c *canvas) line(place image.Point, row int) []float32 {
	return c.Row(place.Y + row)[place.X*c.Channels:][:c.side*c.Channels]
}

// patch returns a copy of the samples at a place.
func (c *canvas) patch(place image.Point) []float32 {
	samples := make([]float32, 0, c.side*c.side*c.Channels)
	for row := range c.side {
		samples = append(samples, c.line(place, row)...)
	}
	return samples
}

// dot returns the inner product of the samples with the patch at a place.
func (c *canvas) dot(place image.Point, samples []float32) (sum float32) {
	for row := range c.side {
		line := c.line(place, row)
		sum += kernel.Dot(line, samples[row*len(line):][:len(line)])
	}
	return sum
}

// add adds a multiple of the samples to the patch at a place.
func (c *canvas) add(place image.Point, factor float32, samples []float32) {
	for row := range c.side {
		line := c.line(place, row)
		kernel.AddScaled(line, factor, samples[row*len(line):][:len(line)])
	}
}
