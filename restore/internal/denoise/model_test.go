package denoise

import (
	"image"
	"image/color"
	"math"
	"slices"
	"testing"

	"github.com/patchdict/patchdict/internal/num/random"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/testimage"
)

// colourNoise returns mid-grey with noise that the channels share, which is the mean of 2×2 white
// pixels, and fainter white noise in each channel.
func colourNoise() *raster.Image {
	const side = 128
	shared, rng := noisePlane(side+1, 0.1), random.New(2, random.Blocks)
	img := image.NewRGBA64(image.Rect(0, 0, side, side))
	for y := range side {
		for x := range side {
			upper, lower := shared.pix[y*shared.width+x:], shared.pix[(y+1)*shared.width+x:]
			grey := float64(upper[0]+upper[1]+lower[0]+lower[1]) / 4
			sample := func() uint16 { return uint16(0xffff * (grey + 0.01*rng.NormFloat64())) }
			img.SetRGBA64(x, y, color.RGBA64{R: sample(), G: sample(), B: sample(), A: 0xffff})
		}
	}
	return raster.From(img, 3)
}

// The colours alone would pass for white here. Finding the kind must still give what naming it gives.
func TestSmearedBrightnessGivesTheColoursASpectrumToo(t *testing.T) {
	img := colourNoise()
	found, named := Estimate(img, Auto, 1), Estimate(img, Smeared, 1)
	if found.Kind != Smeared || len(found.spectra) != 3 || !slices.Equal(found.spectra, named.spectra) {
		t.Errorf("found the kind %v with the σ %v, want %v", found.Kind, found.Planes(), named.Planes())
	}
}

// The brightness plane is the sum of the channels over the root of their number, and the growth
// is still that of one sample.
func TestPhotonNoiseGrowsAsItWasPlantedInGreyAndInColour(t *testing.T) {
	const side, gain, floor, meanValue = 192, 0.002, 0.0001, 0.45
	for _, channels := range []int{1, 3} {
		img, rng := raster.New(side, side, channels), random.New(3, random.Blocks)
		for i := range img.Pix {
			value := 0.1 + 0.7*float64(i/channels/side)/side
			img.Pix[i] = float32(img.White * (value + math.Sqrt(gain*value+floor)*rng.NormFloat64()))
		}
		model := Estimate(img, Photon, 1)
		growth := model.Growth
		if ratio := model.Sigma() / math.Sqrt(gain*meanValue+floor); math.Abs(ratio-1) > 0.06 {
			t.Errorf("%d channels: σ is %.2f of the planted one", channels, ratio)
		}
		for _, value := range []float64{0.2, 0.7} {
			// The line goes through two medians, each of which scatters by some hundredths.
			if ratio := (growth.Gain*value + growth.Floor) / (gain*value + floor); math.Abs(ratio-1) > 0.12 {
				t.Errorf("%d channels: the variance at %v is %.2f of the planted one", channels, value, ratio)
			}
		}
	}
}

func TestNoiseInTheColoursAloneIsNotTakenToGrow(t *testing.T) {
	img, rng := testimage.Photo(160, 160, 3), random.New(1, random.Blocks)
	for pixel := range slices.Chunk(img.Pix, 3) {
		// The grain of this picture's brightness grows with it.
		level := 0.25 + img.Share(pixel[1])/2
		level += 0.03 * level * level * rng.NormFloat64()
		a, b := 0.06*rng.NormFloat64(), 0.06*rng.NormFloat64()
		for c := range pixel {
			pixel[c] = img.Sample(level + a*float64(opponent.axes[1][c]) + b*float64(opponent.axes[2][c]))
		}
	}
	s := noisySample(img)
	m := Model{colours: opponent}
	m.fitSpectra(s, White)
	if m.fitFloor(s, Auto); m.Kind != White || math.Abs(m.Planes()[1]/0.06-1) > 0.15 {
		t.Errorf("the noise is of kind %d, with the planes %v", m.Kind, m.Planes())
	}
}
