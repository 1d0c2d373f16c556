package raster

import (
	"image"

	"github.com/patchdict/patchdict/internal/sys/parallel"
)

// Orientation is the EXIF tag of that name. 1 is upright, and so is any value
// outside 1..8.
type Orientation int

// Turns reports whether making an image upright swaps its width and height.
func (o Orientation) Turns() bool { return 5 <= o && o <= 8 }

// walk says that pixel (x, y) of the upright image is pixel number origin + x*dx + y*dy of one stored at that size.
func (o Orientation) walk(stored image.Point) (origin, dx, dy int) {
	dx, dy = 1, stored.X
	if o == 2 || o == 3 || o == 7 || o == 8 { // The rows are read from the right.
		origin, dx = stored.X-1, -dx
	}
	if o == 3 || o == 4 || o == 6 || o == 7 { // The columns are read from the bottom.
		origin, dy = origin+(stored.Y-1)*stored.X, -dy
	}
	if o.Turns() {
		return origin, dy, dx
	}
	return origin, dx, dy
}

// Upright is [Image.Upright] for values that are laid out like the samples of an image of that size.
func (o Orientation) Upright(values []float64, stored image.Point) []float64 {
	if o < 2 || o > 8 {
		return values
	}
	origin, dx, dy := o.walk(stored)
	width, channels := stored.X, len(values)/(stored.X*stored.Y)
	if o.Turns() {
		width = stored.Y
	}
	out := make([]float64, len(values))
	for i := range out {
		x, y := i/channels%width, i/channels/width
		out[i] = values[(origin+x*dx+y*dy)*channels+i%channels]
	}
	return out
}

// Upright returns m as it is meant to be seen: m itself if it is upright.
func (m *Image) Upright(o Orientation) *Image {
	if o < 2 || o > 8 {
		return m
	}
	origin, dx, dy := o.walk(m.Size())
	out := m.Levels.New(m.Width, m.Height, m.Channels)
	if o.Turns() {
		out.Width, out.Height = m.Height, m.Width
	}
	parallel.Each(out.Height, func(y int) {
		row := out.Row(y)
		for x := range out.Width {
			for c := range m.Channels {
				row[x*m.Channels+c] = m.Pix[(origin+x*dx+y*dy)*m.Channels+c]
			}
		}
	})
	if m.Region != nil {
		out.Region = NewRegion(out.Size(), func(x, y int) bool { return m.Region.Pix[origin+x*dx+y*dy] != 0 })
	}
	return out
}

// Mirror folds any index into 0..size-1, as if the row or column were continued
// by its mirror images: -1 becomes 0, and size becomes size-1.
func Mirror(i, size int) int {
	for i < 0 || i >= size {
		if i < 0 {
			i = -1 - i
		} else {
			i = 2*size - 1 - i
		}
	}
	return i
}
