package patches

import (
	"errors"
	"fmt"
	"image"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/num/random"
	"github.com/patchdict/patchdict/internal/raster"
)

// Cut returns all blocks of img.
func Cut(img image.Image, grid Grid) (*mat.Dense, error) {
	return Sample(img, grid, math.MaxInt, 0)
}

// Sample returns count blocks of img, drawn uniformly without replacement and
// left in their order, or all of them if there are no more. Only the blocks
// drawn are ever held. Of a picture with a region, only the blocks inside that count.
func Sample(img image.Image, grid Grid, count int, seed uint64) (*mat.Dense, error) {
	across, down, err := grid.Dims(raster.Bounds(img).Size())
	if err != nil {
		return nil, err
	}
	if count < 1 {
		return nil, fmt.Errorf("patches: cannot draw %d blocks", count)
	}
	src := raster.From(img, grid.Channels())
	total, inside := across*down, src.Region.Corners(grid.side())
	if inside != nil {
		total = inside.CountOn(grid.Offset, grid.stride())
	}
	if total == 0 {
		return nil, errors.New("patches: no block lies wholly inside the region")
	}
	count = min(count, total)
	corners := make([]int, 0, count) // corners holds where each drawn block begins in src.Pix.
	rng := random.New(seed, random.Blocks)
	for i, unseen := 0, total; len(corners) < count; i++ {
		left, top := grid.corner(i, across)
		if !inside.Has(left, top) {
			continue
		}
		// Taking each block with the chance wanted/unseen makes every subset equally likely.
		if wanted := count - len(corners); rng.IntN(unseen) < wanted {
			corners = append(corners, (top*src.Width+left)*src.Channels)
		}
		unseen--
	}
	y := mat.NewDense(grid.Len(), count, nil)
	lineLen := grid.side() * src.Channels // A line is one row of pixels of a block.
	for i := range grid.Len() {
		line, inLine := i/lineLen, i%lineLen
		pix := src.Pix[line*src.Width*src.Channels+inLine:]
		row := y.RawRowView(i)
		for j, corner := range corners {
			row[j] = src.Share(pix[corner])
		}
	}
	return y, nil
}

// Center returns y with each block's mean removed. A flat block becomes
// exactly zero, and an empty matrix stays empty.
func Center(y mat.Matrix) *mat.Dense {
	if kernel.IsEmpty(y) {
		return new(mat.Dense)
	}
	out := mat.DenseCopyOf(y)
	n, m := out.Dims()
	// Each block's first sample is subtracted first, so that a flat block leaves
	// no rounding error in its mean.
	first := mat.Row(nil, 0, out)
	means := make([]float64, m)
	for i := range n {
		row := out.RawRowView(i)
		for j := range row {
			row[j] -= first[j]
			means[j] += row[j] / float64(n)
		}
	}
	for i := range n {
		floats.Sub(out.RawRowView(i), means)
	}
	return out
}
