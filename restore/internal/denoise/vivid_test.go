package denoise

import (
	"math"
	"testing"

	"github.com/patchdict/patchdict/internal/num/random"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/testimage"
)

const vividSide, vividSigma = 128, 0.06

// spots returns soft spots on a dark ground, at other places in each channel.
func spots() *raster.Image {
	img, rng := raster.New(vividSide, vividSide, 3), random.New(1, random.Blocks)
	for i := range img.Pix {
		img.Pix[i] = img.Sample(0.2)
	}
	for spot := range 120 {
		cx, cy := vividSide*rng.Float64(), vividSide*rng.Float64()
		for pixel := range vividSide * vividSide {
			distance := math.Hypot(float64(pixel%vividSide)-cx, float64(pixel/vividSide)-cy)
			img.Pix[3*pixel+spot%3] += img.Sample(0.3 * math.Exp(-distance*distance/5))
		}
	}
	return img
}

// withWhiteNoise adds to each channel noise of its σ.
func withWhiteNoise(clean *raster.Image, sigmas [3]float64) *raster.Image {
	noisy, rng := raster.New(clean.Width, clean.Height, clean.Channels), random.New(2, random.Blocks)
	for i, v := range clean.Pix {
		noisy.Pix[i] = noisy.Sample(clean.Share(v) + sigmas[i%3]*rng.NormFloat64())
	}
	return noisy
}

func TestOnlyChannelsThatShowDifferentThingsAreVivid(t *testing.T) {
	flat := spots()
	for i := range flat.Pix {
		flat.Pix[i] = flat.Sample(0.5)
	}
	for name, clean := range map[string]*raster.Image{
		"spots": spots(), "photo": testimage.Photo(vividSide, vividSide, 3), "flat": flat,
	} {
		noisy := withWhiteNoise(clean, [3]float64{vividSigma, vividSigma, vividSigma})
		if vivid := WhiteModel(noisy, vividSigma).isVivid(noisy); vivid != (name == "spots") {
			t.Errorf("%s is vivid: %v", name, vivid)
		}
	}
}

func TestAVividImageIsDenoisedAsWellAsItsChannelsAlone(t *testing.T) {
	denoised := func(img *raster.Image) []float32 {
		out, err := Image(t.Context(), img, Estimate(img, White, 1), 1, nil)
		if err != nil {
			t.Fatal(err)
		}
		return out.Pix
	}
	clean := spots()
	for _, sigmas := range [][3]float64{{0.06, 0.06, 0.06}, {0, 0, 0.06}, {0.035, 0.035, 0.06}, {0.01, 0.03, 0.06}} {
		noisy, blue := withWhiteNoise(clean, sigmas), raster.New(vividSide, vividSide, 1)
		for i := range blue.Pix {
			blue.Pix[i] = noisy.Pix[3*i+2]
		}
		together, errorTogether, errorAlone := denoised(noisy), 0.0, 0.0
		for i, v := range denoised(blue) {
			errorAlone += math.Pow(float64(v-clean.Pix[3*i+2]), 2)
			errorTogether += math.Pow(float64(together[3*i+2]-clean.Pix[3*i+2]), 2)
		}
		if errorTogether > 1.05*errorAlone { // The bases are learned from other draws.
			t.Errorf("%v: the squared error of blue is %g, and %g when it is denoised alone", sigmas, errorTogether, errorAlone)
		}
	}
}
