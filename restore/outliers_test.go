package restore_test

import (
	"image"
	"math"
	"slices"
	"testing"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/patches"
	"github.com/patchdict/patchdict/restore"
)

// errorIn returns the root mean square difference of two images in one channel of an area, in samples.
func errorIn(area image.Rectangle, channel int, a, b *raster.Image) float64 {
	sum := 0.0
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			i := x*a.Channels + channel
			sum += math.Pow(float64(a.Row(y)[i])-float64(b.Row(y)[i]), 2)
		}
	}
	return math.Sqrt(sum / float64(area.Dx()*area.Dy()))
}

func pursue(t *testing.T, img *raster.Image, d *dict.Dictionary, sigma float64) *raster.Image {
	t.Helper()
	clean, err := restore.DenoiseWith(t.Context(), img, d, sigma, nil)
	if err != nil {
		t.Fatal(err)
	}
	return clean.(*raster.Image)
}

// withOutlier returns a copy of img with the given value at (120, 20). Its levels
// reach to that value, as a range that is guessed from a file does.
func withOutlier(img *raster.Image, value float32) *raster.Image {
	spoiled := img.WithLevels(raster.Levels{Black: min(0, float64(value)), White: max(1, float64(value))})
	spoiled.Pix = slices.Clone(img.Pix)
	spoiled.Row(20)[120] = value
	return spoiled
}

func TestAnOutlierStaysAndSpoilsNothing(t *testing.T) {
	const sigma, rows = 0.02, 40
	around := image.Rect(112, 12, 129, 29)
	for _, value := range []float32{1e3 * sigma, 1e11 * sigma, -1e11 * sigma, 1e30, -1e30} {
		clean := withOutlier(cleanScene(1).Band(0, rows), value)
		noisy := withOutlier(noisyScene(1, 0, sigma*sigma).Band(0, rows), value)
		filtered, used := denoise(t, noisy, restore.DenoiseSettings{})
		if found := used * (noisy.White - noisy.Black); !near(found, sigma, sigmaTolerance) {
			t.Errorf("beside %g, σ is %g", value, found)
		}
		given, _ := denoise(t, noisy, restore.DenoiseSettings{Sigma: used})
		for i, got := range []*raster.Image{filtered, given, pursue(t, noisy, dict.DCT(patches.Shape{}), used)} {
			// Pursuit cannot code the blocks that hold a lesser outlier, and leaves some of their noise.
			if left := errorIn(around, 0, got, clean) / sigma; !(left < 0.6) || got.Levels != noisy.Levels {
				t.Errorf("way %d leaves %.3g of the noise around %g, on %+v", i, left, value, got.Levels)
			}
			if removed := math.Pow(10, -psnr(t, got, noisy)/20); !near(removed, used, sigmaTolerance) {
				t.Errorf("way %d removes %g beside %g, where σ is %g", i, removed, value, used)
			}
		}
	}
}

func TestPhotonNoiseIsFoundBesideAnOutlier(t *testing.T) {
	const gain, floor = 0.004, 0.0002
	for _, value := range []float32{1e10, -1e6} {
		noisy := withOutlier(noisyScene(1, gain, floor), value)
		got, span := estimate(t, noisy, restore.AutoNoise), noisy.White-noisy.Black
		sigma := span * math.Sqrt(got.Gain*noisy.Share(0.5)+got.Floor)
		if !near(sigma, math.Sqrt(gain*0.5+floor), sigmaTolerance) || !near(span*got.Planes[0], span*got.Sigma, 1e-9) {
			t.Errorf("beside %g: got %+v, which is σ = %g at 0.5", value, got, sigma)
		}
	}
}
