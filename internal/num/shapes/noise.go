package shapes

import (
	"context"
	"image"
	"math/rand/v2"

	"github.com/patchdict/patchdict/internal/num/conv"
	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/raster"
)

// setAboveNoise sets each least fit to what noise reaches only once for every ten uses, in the pictures' area.
func setAboveNoise(ctx context.Context, candidates []*candidate, coded []Coded, side int, rng *rand.Rand) {
	const largest, falseShare = 512, 0.1
	// The noise would only repeat itself beyond the size of the pictures.
	area, size := 0, image.Point{}
	for _, c := range coded {
		area += c.Picture.Area()
		size.X, size.Y = max(size.X, min(c.Picture.Width, largest)), max(size.Y, min(c.Picture.Height, largest))
	}
	noise := noiseLike(coded, size, rng)
	// A corner of the noise gives a first bound, which spares the search of all of it the many poor matches.
	corner := conv.Crop(noise, image.Rect(0, 0, (size.X+3)/4, (size.Y+3)/4))
	for _, part := range []*raster.Image{corner, noise} {
		for k, found := range matches(ctx, motifsOf(candidates), newCanvas(part, side), 0) {
			allowed := int(falseShare * float64(len(candidates[k].uses)) * float64(size.X*size.Y) / float64(area))
			if fits := bestFirst(found); len(fits) > allowed {
				candidates[k].LeastFit = fits[allowed]
			}
		}
	}
}

// noiseLike returns nearly Gaussian noise with the spectrum of the pictures. It is a sum of the
// pictures, each repeated to fill the size, at random shifts and with alternating signs.
func noiseLike(coded []Coded, size image.Point, rng *rand.Rand) *raster.Image {
	const layers = 48
	noise := coded[0].Picture.Levels.New(size.X, size.Y, coded[0].Picture.Channels)
	for layer := range layers {
		p, sign := coded[rng.IntN(len(coded))].Picture, float32(1-2*(layer%2))
		left, top := rng.IntN(p.Width), rng.IntN(p.Height)
		for y := range size.Y {
			row := p.Row((top + y) % p.Height)
			for to, from := noise.Row(y), row[left*p.Channels:]; len(to) > 0; from = row {
				count := min(len(to), len(from))
				kernel.AddScaled(to[:count], sign, from[:count])
				to = to[count:]
			}
		}
	}
	return noise
}
