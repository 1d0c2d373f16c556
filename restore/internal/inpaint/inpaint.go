// Package inpaint fills the missing pixels of an image.
//
// The image is halved until no hole is left, and is then filled from the smallest
// copy to the largest. Each copy is cut into tiles. The holes of a tile start as a
// blur of its known pixels and of the smaller copy, and a [Method] then makes its
// blocks sparse. No tile reads what another of the same copy has written.
package inpaint

import (
	"context"
	"image"
	"slices"

	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/sys/parallel"
)

const (
	// tileSide is the most pixels along a tile, without its margin. That gives each
	// orientation thousands of blocks to learn from, and stays in the processor's cache.
	tileSide = 256
	// wideHole is the side of a square hole in a halved copy that hides a whole
	// block of the copy above it.
	wideHole = blockSide / 2
	// wideMargin is the margin of a tile in which a whole block is missing. No known
	// pixel holds such a hole in place, so with less the tiles would differ where they meet.
	wideMargin = 6 * blockSide
)

// Holed is an image of which some pixels are missing.
type Holed struct {
	*raster.Image
	// Missing has an entry for each pixel, row by row.
	Missing []bool
}

// Method improves the first guess at the holes of a tile.
type Method interface {
	// margin returns how many pixels a tile needs on each side of those that it fills.
	margin() int
	// refine changes the missing pixels of t. It may return early once ctx is done.
	refine(ctx context.Context, t *tile)
}

// Fill returns a copy of source with its holes filled. At least one pixel is
// known, and all known pixels are finite.
func Fill(ctx context.Context, source Holed, method Method, progress parallel.Progress) (*raster.Image, error) {
	copies := []Holed{source}
	for slices.Contains(copies[len(copies)-1].Missing, true) {
		copies = append(copies, copies[len(copies)-1].halved())
	}
	cores := make([][]image.Rectangle, len(copies))
	steps := 1 // The last step is the return, so that an image without holes has one too.
	for level, holed := range copies {
		cores[level] = holed.coresWithHoles()
		steps += len(cores[level])
	}
	tick := progress.Counter(steps)
	units := measureUnits(source)
	var filled *raster.Image
	for level, holed := range slices.Backward(copies) {
		coarse := filled
		filled = holed.Levels.New(holed.Width, holed.Height, holed.Channels)
		copy(filled.Pix, holed.Pix)
		err := parallel.For(ctx, len(cores[level]), func(i int) {
			t := newTile(holed, cores[level][i], method.margin(), units)
			if t.hasHoleOf(blockSide) {
				t = newTile(holed, cores[level][i], max(method.margin(), wideMargin), units)
			}
			t.guess(coarse)
			// A halved copy matters only where the blur of the next cannot reach.
			if level == 0 || t.hasHoleOf(wideHole) {
				method.refine(ctx, t)
			}
			t.store(filled)
			tick()
		})
		if err != nil {
			return nil, err
		}
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	tick()
	return filled, nil
}

// halved returns h at half the size, rounded up. A pixel is the mean of those
// that are known among its four, and is missing if none is.
func (h Holed) halved() Holed {
	width, height := (h.Width+1)/2, (h.Height+1)/2
	levels := raster.Levels{Black: h.Black, White: h.White}
	half := Holed{Image: levels.New(width, height, h.Channels), Missing: make([]bool, width*height)}
	parallel.Each(height, func(y int) {
		for x := range width {
			var sums [3]float64
			known := 0.0
			for corner := range 4 {
				pixel := min(2*y+corner/2, h.Height-1)*h.Width + min(2*x+corner%2, h.Width-1)
				if h.Missing[pixel] {
					continue
				}
				known++
				for c := range h.Channels {
					sums[c] += float64(h.Pix[pixel*h.Channels+c])
				}
			}
			half.Missing[y*width+x] = known == 0
			for c := range h.Channels {
				half.Row(y)[x*h.Channels+c] = float32(sums[c] / max(known, 1))
			}
		}
	})
	return half
}

// coresWithHoles cuts h into nearly equal rectangles, and returns those in which a pixel is missing.
func (h Holed) coresWithHoles() (cores []image.Rectangle) {
	across, down := (h.Width+tileSide-1)/tileSide, (h.Height+tileSide-1)/tileSide
	for row := range down {
		for column := range across {
			core := image.Rect(column*h.Width/across, row*h.Height/down,
				(column+1)*h.Width/across, (row+1)*h.Height/down)
			for y := core.Min.Y; y < core.Max.Y; y++ {
				if slices.Contains(h.Missing[y*h.Width:][core.Min.X:core.Max.X], true) {
					cores = append(cores, core)
					break
				}
			}
		}
	}
	return cores
}
