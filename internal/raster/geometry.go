package raster

import (
	"image"

	"golang.org/x/image/draw"

	"github.com/patchdict/patchdict/internal/parallel"
)

// Shrunk returns size with its shorter side brought down to limit and its
// shape kept. A limit of 0, or one that size already meets, changes nothing.
func Shrunk(size image.Point, limit int) image.Point {
	shorter := min(size.X, size.Y)
	if limit == 0 || shorter <= limit {
		return size
	}
	return size.Mul(limit).Add(image.Pt(shorter/2, shorter/2)).Div(shorter)
}

// Scale returns m at the given size, by a Catmull-Rom filter at 16 bits. It is
// m itself if the size is m's.
func (m *Image) Scale(size image.Point) *Image {
	if size == m.Size() {
		return m
	}
	// The scaler holds 32 bytes for each source row and new column, so the rows
	// are narrowed first, a band at a time.
	const band = 64
	narrow := New(size.X, m.Height, m.Channels)
	scaler := draw.CatmullRom.NewScaler(size.X, band, m.Width, band)
	parallel.Each((m.Height+band-1)/band, func(i int) {
		top, bottom := i*band, min((i+1)*band, m.Height)
		to, from := image.Rect(0, top, size.X, bottom), image.Rect(0, top, m.Width, bottom)
		scaler.Scale(narrow, to, m, from, draw.Src, nil)
	})
	out := New(size.X, size.Y, m.Channels)
	scaler = draw.CatmullRom.NewScaler(band, size.Y, band, m.Height)
	parallel.Each((size.X+band-1)/band, func(i int) {
		left, right := i*band, min((i+1)*band, size.X)
		to, from := image.Rect(left, 0, right, size.Y), image.Rect(left, 0, right, m.Height)
		scaler.Scale(out, to, narrow, from, draw.Src, nil)
	})
	return out
}

// Thumbnail returns m scaled down until neither side exceeds limit.
func (m *Image) Thumbnail(limit int) *Image {
	longer := max(m.Width, m.Height, limit)
	return m.Scale(image.Pt(max(1, m.Width*limit/longer), max(1, m.Height*limit/longer)))
}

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
	out := New(m.Width, m.Height, m.Channels)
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
