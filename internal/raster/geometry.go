package raster

import (
	"github.com/patchdict/patchdict/internal/sys/parallel"
)

// Orientation is the EXIF tag of that name. 1 is upright, and so is any value
// outside 1..8.
type Orientation int

// Turns reports whether making an image upright swaps its width and height.
func (o Orientation) Turns() bool { return 5 <= o && o <= 8 }

// Upright returns m as it is meant to be seen: m itself if it is upright.
func (m *Image) Upright(o Orientation) *Image {
	if o < 2 || o > 8 {
		return m
	}
	// Pixel (x, y) of the result is pixel number origin + x*dx + y*dy of m.
	origin, dx, dy := 0, 1, m.Width
	if o == 2 || o == 3 || o == 7 || o == 8 { // m's rows are read from the right
		origin, dx = m.Width-1, -dx
	}
	if o == 3 || o == 4 || o == 6 || o == 7 { // m's columns are read from the bottom
		origin, dy = origin+(m.Height-1)*m.Width, -dy
	}
	out := m.Levels.New(m.Width, m.Height, m.Channels)
	if o.Turns() {
		out.Width, out.Height = m.Height, m.Width
		dx, dy = dy, dx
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
