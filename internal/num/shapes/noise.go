package shapes

import (
	"context"
	"math/rand/v2"

	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/raster"
)

// setAboveNoise sets each least fit to what noise reaches only once for every ten uses, in the pictures' area.
func setAboveNoise(ctx context.Context, candidates []*candidate, coded []Coded, side int, rng *rand.Rand) {
	const noiseSide, falseShare = 512, 0.1
	area := 0
	for _, c := range coded {
		area += c.Picture.Area()
	}
	noise := newCanvas(noiseLike(coded, noiseSide, rng), side)
	for k, found := range matches(ctx, motifsOf(candidates), noise, 0) {
		allowed := int(falseShare * float64(len(candidates[k].uses)) * noiseSide * noiseSide / float64(area))
		if fits := bestFirst(found); len(fits) > 0 {
			candidates[k].LeastFit = fits[min(allowed, len(fits)-1)]
		}
	}
}

// noiseLike returns a square of nearly Gaussian noise with the spectrum of the pictures. It is a sum of the
// pictures, each repeated to fill the square, at random shifts and with alternating signs.
func noiseLike(coded []Coded, side int, rng *rand.Rand) *raster.Image {
	const layers = 48
	noise := coded[0].Picture.Levels.New(side, side, coded[0].Picture.Channels)
	for layer := range layers {
		p, sign := coded[rng.IntN(len(coded))].Picture, float32(1-2*(layer%2))
		left, top := rng.IntN(p.Width), rng.IntN(p.Height)
		for y := range side {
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
