package restore_test

import (
	"image"
	"math"
	"testing"

	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/restore"
)

func psnr(t *testing.T, img, reference image.Image) float64 {
	t.Helper()
	value, err := restore.PSNR(img, reference)
	if err != nil {
		t.Fatal(err)
	}
	return value
}

func TestPSNROfKnownErrors(t *testing.T) {
	black := raster.New(5, 2, 1)
	oneWhitePixel := raster.New(5, 2, 1)
	oneWhitePixel.Pix[3] = raster.White
	oneDimRedPixel := raster.New(5, 2, 3)
	oneDimRedPixel.Pix[0] = raster.White / 5
	for _, c := range []struct {
		name           string
		img, reference image.Image
		want           float64
	}{
		{"one of 10 samples is wholly wrong", oneWhitePixel, black, 10},
		{"one of 30 samples is off by a fifth", oneDimRedPixel, black, 10 * math.Log10(30*25)},
		{"the colour is in the reference", black, oneDimRedPixel, 10 * math.Log10(30*25)},
	} {
		if got := psnr(t, c.img, c.reference); math.Abs(got-c.want) > 1e-12 { // rounding in float64
			t.Errorf("%s: got %v dB, want %v", c.name, got, c.want)
		}
	}
	if got := psnr(t, black, black); !math.IsInf(got, 1) {
		t.Errorf("equal images: got %v dB", got)
	}
}

func TestPSNRRefusesUnequalSizes(t *testing.T) {
	if value, err := restore.PSNR(raster.New(5, 2, 1), raster.New(2, 5, 1)); err == nil {
		t.Errorf("got %v dB", value)
	}
}
