// Package patches turns an image into the matrix Y of its blocks.
//
// Y is n×m, one block a column, with black at 0 and white at 1. The blocks run left to right, then top
// to bottom, and so do the pixels of a block: channel c of pixel (x, y) is in
// row (y*Side+x)*Channels()+c. A 512×512 photo on the zero [Grid] gives n = 64
// and m = 4096. Grey is Rec. 601 luma at 16 bits; transparency is laid over white.
package patches

import (
	"cmp"
	"fmt"
	"image"
	"math"
)

// Shape is the form of one block.
type Shape struct {
	// Side is the width and the height in pixels. 0 means 8.
	Side int
	// Color says that a pixel has red, green and blue samples instead of one grey.
	Color bool
}

const defaultSide = 8

// ShapeOf returns the shape of blocks of n samples, if there is one. There are
// never two, since three times a square is not a square.
func ShapeOf(n int) (shape Shape, ok bool) {
	for _, color := range []bool{false, true} {
		shape.Color = color
		shape.Side = int(math.Sqrt(float64(n / shape.Channels())))
		if shape.Side > 0 && shape.Len() == n {
			return shape, true
		}
	}
	return Shape{}, false
}

func (s Shape) side() int { return cmp.Or(s.Side, defaultSide) }

// Channels returns 3 for colour and 1 for grey.
func (s Shape) Channels() int {
	if s.Color {
		return 3
	}
	return 1
}

// Len returns n, the number of samples in a block.
func (s Shape) Len() int { return s.side() * s.side() * s.Channels() }

// Grid says where blocks lie. Rows and columns left over at the right and the
// bottom belong to no block.
type Grid struct {
	Shape
	// Stride is the distance in pixels from one block to the next. 0 means Side.
	Stride int
	// Offset is the distance in pixels of the first block from the left and from the top.
	Offset int
}

func (g Grid) stride() int { return cmp.Or(g.Stride, g.side()) }

// Dims returns how many blocks fit across and down an image of the given size.
// It fails if none does.
func (g Grid) Dims(size image.Point) (across, down int, err error) {
	if g.Side < 0 || g.Stride < 0 || g.Offset < 0 {
		return 0, 0, fmt.Errorf("patches: side %d, stride %d and offset %d must not be negative",
			g.Side, g.Stride, g.Offset)
	}
	side := g.side()
	if side > min(size.X, size.Y)-g.Offset {
		where := ""
		if g.Offset > 0 {
			where = fmt.Sprintf(" at offset %d", g.Offset)
		}
		return 0, 0, fmt.Errorf("patches: the %dx%d image is too small for one %dx%d patch%s",
			size.X, size.Y, side, side, where)
	}
	across = (size.X-g.Offset-side)/g.stride() + 1
	down = (size.Y-g.Offset-side)/g.stride() + 1
	return across, down, nil
}

// corner returns the top left pixel of block number i, where a row of the grid
// has across blocks.
func (g Grid) corner(i, across int) (x, y int) {
	return g.Offset + i%across*g.stride(), g.Offset + i/across*g.stride()
}
