package conv

import (
	"math"
	"math/rand/v2"

	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/raster"
)

// NoiseLike returns a square of nearly Gaussian noise for each of the given squares. It has the spectrum of the
// pictures, that square's mean colour, and its local strength, as a blur of reach pixels shows it. Each is a sum of
// windows of the pictures, with random signs. A square fits inside the region of each picture.
func NoiseLike(squares, pictures []*raster.Image, reach int, rng *rand.Rand) (noise []*raster.Image) {
	const windows = 24
	side, channels := squares[0].Width, squares[0].Channels
	inside := map[*raster.Image]*raster.Region{}
	for _, p := range pictures {
		inside[p] = p.Region.Corners(side)
	}
	blur := blurOf(side, reach)
	for _, square := range squares {
		sum := square.Levels.New(side, side, channels)
		for i := range windows {
			p, sign := pictures[rng.IntN(len(pictures))], float32(1-2*(i%2))
			left, top := rng.IntN(p.Width-side+1), rng.IntN(p.Height-side+1)
			if corners := inside[p]; corners != nil {
				left, top = corners.Cursor()(rng.IntN(corners.Count()))
			}
			for y := range side {
				kernel.AddScaled(sum.Row(y), sign, p.Row(top + y)[left*channels:])
			}
		}
		mean, wanted := meanAndStrength(square, blur)
		drawnMean, drawn := meanAndStrength(sum, blur)
		for i, v := range sum.Pix {
			gain := math.Sqrt(wanted[i/channels] / max(drawn[i/channels], math.SmallestNonzeroFloat32))
			sum.Pix[i] = float32(mean[i%channels] + gain*(float64(v)-drawnMean[i%channels]))
		}
		noise = append(noise, sum)
	}
	return noise
}

// blurOf returns the symmetric matrix that blurs a line of pixels by a Gaussian of that deviation.
func blurOf(pixels, deviation int) kernel.Matrix[float64] {
	blur := kernel.New[float64](pixels, pixels)
	for i := range blur.Data {
		distance := float64(i/pixels-i%pixels) / float64(deviation)
		blur.Data[i] = math.Exp(-distance * distance / 2)
	}
	return blur
}

// meanAndStrength returns the mean of each channel of a square, and for each pixel the blurred energy about it.
func meanAndStrength(square *raster.Image, blur kernel.Matrix[float64]) (mean, strength []float64) {
	side, channels := square.Width, square.Channels
	mean = make([]float64, channels)
	for i, v := range square.Pix {
		mean[i%channels] += float64(v) / float64(side*side)
	}
	energy, halfway := kernel.New[float64](side, side), kernel.New[float64](side, side)
	for i, v := range square.Pix {
		deviation := float64(v) - mean[i%channels]
		energy.Data[i/channels] += deviation * deviation
	}
	kernel.Mul(halfway, blur, energy)
	kernel.Mul(energy, halfway, blur)
	return mean, energy.Data
}
