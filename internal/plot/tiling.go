package plot

import (
	"cmp"
	"image"
	"math"
)

// The default scale aims at tiles of tileSide pixels, in a mosaic no wider than mosaicSide.
const (
	tileSide   = 96
	mosaicSide = 2048
)

// CurveUnit is the side of a curve's tile at a scale of 1, in pixels.
const CurveUnit = 8

// Tiling is a layout without defaults, in pixels.
type Tiling struct{ Columns, Rows, Side, Gap int }

// Arrange lays out count tiles whose side is unit pixels at a scale of 1. The other
// arguments are the fields of render.Layout.
func Arrange(count, unit, columns, scale, gap int) Tiling {
	var g Tiling
	g.Columns = cmp.Or(columns, int(math.Ceil(math.Sqrt(float64(count)))))
	g.Rows = (count + g.Columns - 1) / g.Columns
	g.Side = unit * cmp.Or(scale, max(1, min(tileSide, mosaicSide/g.Columns)/unit))
	g.Gap = max(0, cmp.Or(gap, max(1, g.Side/16)))
	return g
}

// Bounds returns the whole mosaic, with a gap all round.
func (g Tiling) Bounds() image.Rectangle {
	return image.Rect(0, 0, g.Columns*(g.Side+g.Gap)+g.Gap, g.Rows*(g.Side+g.Gap)+g.Gap)
}

// Tile returns the place of tile number k.
func (g Tiling) Tile(k int) image.Rectangle {
	corner := image.Pt(k%g.Columns, k/g.Columns).Mul(g.Side + g.Gap).Add(image.Pt(g.Gap, g.Gap))
	return image.Rect(0, 0, g.Side, g.Side).Add(corner)
}
