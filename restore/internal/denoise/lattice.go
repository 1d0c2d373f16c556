package denoise

import "image"

// lattice is the set of the points at which x + slant·y is a multiple of area. It
// has one point in every area pixels. Unlike a square grid it has some in every row
// and column, so the rims of their blocks never line up, and fewer do as well.
type lattice struct{ area, slant int }

// These place the heads. The sparse one is enough for the Wiener filter of white noise. Both
// have a point in any square of BlockSide pixels, so that every pixel of the image is in some head.
var (
	denseLattice  = lattice{area: 11, slant: 3}
	sparseLattice = lattice{area: 19, slant: 8}
)

// appendPoints appends the points of l that lie in r, which has no negative coordinate.
func (l lattice) appendPoints(points []image.Point, r image.Rectangle) []image.Point {
	for y := r.Min.Y; y < r.Max.Y; y++ {
		gap := (l.area - (r.Min.X+l.slant*y)%l.area) % l.area
		for x := r.Min.X + gap; x < r.Max.X; x += l.area {
			points = append(points, image.Pt(x, y))
		}
	}
	return points
}
