package inpaint

import (
	"image"

	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/raster"
)

// coarseWeight is what the halved copy counts in the first guess, where a full
// neighbourhood of known pixels counts 1.
const coarseWeight = 0.01

// gaussian is the blur of the first guess, with σ = 1 pixel.
var gaussian = []float32{0.0044, 0.054, 0.242, 0.399, 0.242, 0.054, 0.0044}

// tile is a copy of a part of an image with a margin, mirrored at the image's
// border. A place in it is y·width + x.
type tile struct {
	core    image.Rectangle // core is the part of the image that the tile fills.
	area    image.Rectangle // area is core with the margin.
	size    image.Point     // size is that of the whole image.
	width   int
	height  int
	units   units
	planes  [][]float32 // planes holds the values of each channel.
	missing []bool
	// holesBefore has, at y·(width+1) + x, the number of missing pixels above and left of (x, y).
	holesBefore []int32
}

// newTile copies the known pixels in and around core. The missing ones are 0.
func newTile(source Holed, core image.Rectangle, margin int, u units) *tile {
	area := core.Inset(-margin)
	t := &tile{core: core, area: area, size: source.Size(), width: area.Dx(), height: area.Dy(), units: u}
	t.missing = make([]bool, t.width*t.height)
	t.holesBefore = make([]int32, (t.width+1)*(t.height+1))
	for range source.Channels {
		t.planes = append(t.planes, t.newPlane())
	}
	for y := range t.height {
		var holesInRow int32
		for x := range t.width {
			at := t.inImage(x, y)
			pixel, place := at.Y*source.Width+at.X, y*t.width+x
			t.missing[place] = source.Missing[pixel]
			if t.missing[place] {
				holesInRow++
			} else {
				for c, plane := range t.planes {
					plane[place] = u.value(source.Pix[pixel*source.Channels+c])
				}
			}
			t.holesBefore[(y+1)*(t.width+1)+x+1] = t.holesBefore[y*(t.width+1)+x+1] + holesInRow
		}
	}
	return t
}

// newPlane returns a zero for each pixel.
func (t *tile) newPlane() []float32 { return make([]float32, t.width*t.height) }

// inImage returns the pixel of the image that (x, y) of the tile stands for.
func (t *tile) inImage(x, y int) image.Point {
	at := t.area.Min.Add(image.Pt(x, y))
	if at.In(image.Rectangle{Max: t.size}) {
		return at
	}
	return image.Pt(raster.Mirror(at.X, t.size.X), raster.Mirror(at.Y, t.size.Y))
}

// holesIn returns the number of missing pixels in the square that begins at (x, y).
func (t *tile) holesIn(x, y, side int) int {
	top, bottom := t.holesBefore[y*(t.width+1)+x:], t.holesBefore[(y+side)*(t.width+1)+x:]
	return int(bottom[side] - bottom[0] - top[side] + top[0])
}

// hasHoleOf reports whether a whole square of the given side is missing.
func (t *tile) hasHoleOf(side int) bool {
	for y := range t.height - side + 1 {
		for x := range t.width - side + 1 {
			if t.holesIn(x, y, side) == side*side {
				return true
			}
		}
	}
	return false
}

// guess sets each missing pixel to a weighted mean of the known ones near it and
// of coarse, which is the filled image at half the size.
func (t *tile) guess(coarse *raster.Image) {
	weights, sums, scratch := t.newPlane(), t.newPlane(), t.newPlane()
	for place, missing := range t.missing {
		if !missing {
			weights[place] = 1
		}
	}
	t.convolve(weights, scratch, gaussian, len(gaussian)/2)
	for c, plane := range t.planes {
		copy(sums, plane)
		t.convolve(sums, scratch, gaussian, len(gaussian)/2)
		for y := range t.height {
			for x := range t.width {
				place := y*t.width + x
				if t.missing[place] {
					fromCoarse := t.units.value(enlarged(coarse, t.inImage(x, y), c))
					plane[place] = (sums[place] + coarseWeight*fromCoarse) / (weights[place] + coarseWeight)
				}
			}
		}
	}
}

// enlarged returns channel c at a pixel of coarse's double, by linear interpolation.
func enlarged(coarse *raster.Image, at image.Point, c int) float32 {
	nearX, farX := at.X/2, min(max(at.X/2+at.X%2*2-1, 0), coarse.Width-1)
	nearY, farY := at.Y/2, min(max(at.Y/2+at.Y%2*2-1, 0), coarse.Height-1)
	across := func(y int) float32 {
		row := coarse.Pix[y*coarse.Width*coarse.Channels+c:]
		return 0.75*row[nearX*coarse.Channels] + 0.25*row[farX*coarse.Channels]
	}
	return 0.75*across(nearY) + 0.25*across(farY)
}

// convolve spreads each entry of plane over its neighbours, across and then down.
// taps[centre] is the share that stays in place.
func (t *tile) convolve(plane, scratch, taps []float32, centre int) {
	addShifted := func(to, from []float32, tap float32, shift int) {
		kernel.AddScaled(to[max(shift, 0):len(to)+min(shift, 0)], tap, from[max(-shift, 0):])
	}
	clear(scratch)
	for start := 0; start < len(plane); start += t.width {
		for i, tap := range taps {
			addShifted(scratch[start:][:t.width], plane[start:][:t.width], tap, i-centre)
		}
	}
	clear(plane)
	for i, tap := range taps {
		addShifted(plane, scratch, tap, (i-centre)*t.width)
	}
}

// store writes the missing pixels of the core to filled.
func (t *tile) store(filled *raster.Image) {
	for y := t.core.Min.Y; y < t.core.Max.Y; y++ {
		for x := t.core.Min.X; x < t.core.Max.X; x++ {
			place := (y-t.area.Min.Y)*t.width + x - t.area.Min.X
			if !t.missing[place] {
				continue
			}
			for c, plane := range t.planes {
				sample := t.units.sample(plane[place])
				if filled.Whole {
					sample = filled.Sample(filled.Share(sample))
				}
				filled.Row(y)[x*filled.Channels+c] = sample
			}
		}
	}
}
