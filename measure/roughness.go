package measure

import (
	"image"

	"gonum.org/v1/gonum/floats"

	"github.com/patchdict/patchdict/internal/raster"
)

// roughness holds how rough each block of a picture is, where white is 1. That is the sum of
// the squared steps along the sides of the block's 2×2 cells, and so 0 for a flat block alone.
type roughness struct {
	rows []roughRow
	// corners holds those of the blocks that count. All others have no roughness.
	corners *raster.Region
	// total is the sum over all blocks, and detailed counts those that are not flat.
	total    float64
	detailed int
}

// roughRow holds the roughness of the blocks that begin in one row, from left to right.
type roughRow struct {
	top    int
	blocks []float32
}

// roughnessOf measures the blocks that lie within one of the bands.
func roughnessOf(img *raster.Image, corners *raster.Region, bands []image.Rectangle, side int) roughness {
	r := roughness{corners: corners}
	for _, band := range bands {
		if side > 1 && min(band.Dx(), band.Dy()) >= side {
			r.add(img, band, side)
		}
	}
	return r
}

// add takes in the blocks that lie in area, with sums that slide down and across.
func (r *roughness) add(img *raster.Image, area image.Rectangle, side int) {
	span := side - 1 // A block has this many cells across and down.
	cells := area.Dx() - 1
	recent := make([]float64, span*cells) // This holds the last span rows of cells, in turn.
	columns := make([]float64, cells)     // This holds their sums.
	gain := 1 / ((img.White - img.Black) * (img.White - img.Black))
	for y := range area.Dy() - 1 {
		oldest := recent[y%span*cells:][:cells]
		floats.Sub(columns, oldest)
		cellRoughness(oldest, img, area.Min.X, area.Min.Y+y)
		floats.Add(columns, oldest)
		if y >= span-1 {
			r.addRow(area.Min.X, area.Min.Y+y-span+1, columns, span, gain)
		}
	}
}

// addRow appends the sums of every span columns in a row, times gain.
func (r *roughness) addRow(left, top int, columns []float64, span int, gain float64) {
	blocks := make([]float32, len(columns)-span+1)
	sum, leaving := floats.Sum(columns[:span-1]), 0.0
	total, detailed := r.total, r.detailed
	for x, entering := range columns[span-1:] {
		sum += entering - leaving
		leaving = columns[x]
		if sum > 0 && r.corners.Has(left+x, top) {
			blocks[x] = float32(sum * gain)
			total += float64(blocks[x])
			detailed++
		}
	}
	r.rows = append(r.rows, roughRow{top: top, blocks: blocks})
	r.total, r.detailed = total, detailed
}

// cellRoughness fills cells with the roughness of the 2×2 cells from (left, top) on.
func cellRoughness(cells []float64, img *raster.Image, left, top int) {
	channels := img.Channels
	upper, lower := img.Row(top)[left*channels:], img.Row(top + 1)[left*channels:]
	clear(cells)
	for c := range channels {
		a, b := float64(upper[c]), float64(lower[c])
		for x := range cells {
			i := (x+1)*channels + c
			nextA, nextB := float64(upper[i]), float64(lower[i])
			cells[x] += (nextA-a)*(nextA-a) + (nextB-b)*(nextB-b) + (a-b)*(a-b) + (nextA-nextB)*(nextA-nextB)
			a, b = nextA, nextB
		}
	}
}
