package conv

import (
	"image"
	"math"
	"slices"

	"github.com/patchdict/patchdict/internal/raster"
)

// Crop returns a copy of a part of picture.
func Crop(picture *raster.Image, area image.Rectangle) *raster.Image {
	out := picture.Levels.New(area.Dx(), area.Dy(), picture.Channels).Within(picture.Region.Crop(area))
	for y := range out.Height {
		copy(out.Row(y), picture.Row(area.Min.Y + y)[area.Min.X*picture.Channels:])
	}
	return out
}

// HeldOut returns the squares of picture number i that teach the atoms nothing. They are four
// atoms wide, and are one in sixteen of a lattice. A small picture may have none.
func HeldOut(i int, size image.Point, side int) (squares []image.Rectangle) {
	const wide, every, slant = 4, 16, 7
	side *= wide
	for row := range size.Y / side {
		for column := range size.X / side {
			if (column+slant*row+3*i)%every == slant+2 {
				squares = append(squares, square(image.Pt(column, row).Mul(side), side))
			}
		}
	}
	return squares
}

func square(corner image.Point, side int) image.Rectangle {
	return image.Rectangle{Min: corner, Max: corner.Add(image.Pt(side, side))}
}

// tile is the part of a picture that one step learns from.
type tile struct {
	*raster.Image
	// closed holds the areas that a patch must not touch to count: those that are held out,
	// and those beyond an edge where the tile was cut from its picture.
	closed []image.Rectangle
}

// teaches reports whether the patch that begins at corner counts.
func (t tile) teaches(corner image.Point, side int) bool {
	patch := square(corner, side)
	return !slices.ContainsFunc(t.closed, patch.Overlaps) && t.Region.Holds(patch.Intersect(t.Bounds()))
}

// leastTileSide is that of a tile for small atoms. Smaller tiles need more steps, and end a little worse.
const leastTileSide = 144

// drawTile returns a random part of a picture.
func (l *learner) drawTile() tile {
	const leastAtoms = 6
	i := l.drawPicture()
	picture, side := l.pictures[i], max(leastTileSide, leastAtoms*l.Side)
	// A tile may begin outside and is then pushed in, so that the edges get their turn.
	place := func(length int) (first, end int) {
		count := min(side, length)
		first = min(max(l.Rand.IntN(length-count/2+1)-count/4, 0), length-count)
		return first, first + count
	}
	var area image.Rectangle
	box := l.boxes[i]
	area.Min.X, area.Max.X = place(box.Dx())
	area.Min.Y, area.Max.Y = place(box.Dy())
	area = area.Add(box.Min)

	t := tile{Image: Crop(picture, area)}
	whole := picture.Bounds()
	for _, closed := range slices.Concat(l.heldOut[i], []image.Rectangle{
		image.Rect(0, 0, area.Min.X, whole.Max.Y), image.Rect(area.Max.X, 0, whole.Max.X, whole.Max.Y),
		image.Rect(0, 0, whole.Max.X, area.Min.Y), image.Rect(0, area.Max.Y, whole.Max.X, whole.Max.Y),
	}) {
		if closed.Overlaps(area.Inset(-l.Side)) {
			t.closed = append(t.closed, closed.Sub(area.Min))
		}
	}
	return t
}

// drawPicture takes each in proportion to its area. Golden steps keep any from coming up
// often in a row, which would pull the atoms its way.
func (l *learner) drawPicture() int {
	l.turn = math.Mod(l.turn+math.Phi, 1)
	left := int(l.turn * float64(l.pixels))
	return slices.IndexFunc(l.areas, func(area int) bool {
		left -= area
		return left < 0
	})
}
