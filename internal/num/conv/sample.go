package conv

import (
	"image"
	"math"

	"github.com/patchdict/patchdict/internal/raster"
)

// Part is an area of a picture.
type Part struct {
	Picture *raster.Image
	Area    image.Rectangle
}

// CropSome returns copies of up to count of the parts. It takes one from each of count equal runs, at
// golden steps within the run, so that they do not fall in with the rows of a picture.
func CropSome(parts []Part, count int) (crops []*raster.Image) {
	count = min(count, len(parts))
	for i := range count {
		first, end := i*len(parts)/count, (i+1)*len(parts)/count
		part := parts[first+int(math.Mod(float64(i)*math.Phi, 1)*float64(end-first))]
		crops = append(crops, Crop(part.Picture, part.Area))
	}
	return crops
}

// Sample returns the pictures if they have no more than the given number of pixels, and otherwise
// tiles from all over them that have about as many. side is that of an atom.
func Sample(pictures []*raster.Image, side, pixels int) []*raster.Image {
	const leastSide, leastAtoms = 128, 8 // The edges of smaller tiles would take many terms.
	tileSide := max(leastSide, leastAtoms*side)
	var tiles []Part
	total := 0
	for _, p := range pictures {
		total += p.Area()
		across, down := max(p.Width/tileSide, 1), max(p.Height/tileSide, 1)
		for i := range across * down {
			x, y := i%across, i/across
			area := image.Rect(x*p.Width/across, y*p.Height/down, (x+1)*p.Width/across, (y+1)*p.Height/down)
			if p.Region.CountIn(area) > 0 {
				tiles = append(tiles, Part{p, area})
			}
		}
	}
	if total <= pixels {
		return pictures
	}
	return CropSome(tiles, 1+int(float64(len(tiles))*float64(pixels)/float64(total)))
}
