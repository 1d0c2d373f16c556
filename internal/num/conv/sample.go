package conv

import (
	"image"
	"math"
	"math/rand/v2"

	"github.com/patchdict/patchdict/internal/num/kernel"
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

// NoiseLike returns count squares of nearly Gaussian noise. They have the spectrum of the pictures, and
// the size, the mean colour and the mean energy of the given squares. Each is a sum of windows of
// the pictures, with random signs. A square fits inside the region of each picture.
func NoiseLike(squares, pictures []*raster.Image, count int, rng *rand.Rand) (noise []*raster.Image) {
	const windows = 24
	side, channels := squares[0].Width, squares[0].Channels
	mean, energy := meanAndEnergy(squares)
	inside := map[*raster.Image]*raster.Region{}
	for _, p := range pictures {
		inside[p] = p.Region.Corners(side)
	}
	for range count {
		sum := squares[0].Levels.New(side, side, channels)
		for i := range windows {
			// Half of the signs are negative, so the mean cancels.
			p, sign := pictures[rng.IntN(len(pictures))], float32(1-2*(i%2))
			left, top := rng.IntN(p.Width-side+1), rng.IntN(p.Height-side+1)
			if corners := inside[p]; corners != nil {
				left, top = corners.Cursor()(rng.IntN(corners.Count()))
			}
			for y := range side {
				kernel.AddScaled(sum.Row(y), sign, p.Row(top + y)[left*channels:])
			}
		}
		normalize(sum.Pix)
		for i, v := range sum.Pix {
			sum.Pix[i] = float32(mean[i%channels] + math.Sqrt(energy)*float64(v))
		}
		noise = append(noise, sum)
	}
	return noise
}

// meanAndEnergy returns the mean of each channel of equal squares, and the energy about it of an average square.
func meanAndEnergy(squares []*raster.Image) (mean []float64, energy float64) {
	channels := squares[0].Channels
	mean = make([]float64, channels)
	for _, square := range squares {
		for i, v := range square.Pix {
			mean[i%channels] += float64(v) / float64(len(squares)*square.Width*square.Height)
		}
	}
	for _, square := range squares {
		for i, v := range square.Pix {
			deviation := float64(v) - mean[i%channels]
			energy += deviation * deviation / float64(len(squares))
		}
	}
	return mean, energy
}
