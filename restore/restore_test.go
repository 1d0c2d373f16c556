package restore

import (
	"context"
	"errors"
	"image"
	"math"
	"runtime"
	"slices"
	"testing"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/testimage"
	"github.com/patchdict/patchdict/patches"
)

func psnr(t *testing.T, img, reference image.Image) float64 {
	t.Helper()
	value, err := PSNR(img, reference)
	if err != nil {
		t.Fatal(err)
	}
	return value
}

func denoise(t *testing.T, img image.Image, sigma float64) (*raster.Image, float64) {
	t.Helper()
	clean, used, err := Denoise(t.Context(), img, DenoiseSettings{Sigma: sigma})
	if err != nil {
		t.Fatal(err)
	}
	return clean.(*raster.Image), used
}

func TestAllAtomsGiveEveryPixelBack(t *testing.T) {
	for _, c := range []struct {
		width, height, channels int
		color                   bool
	}{{8, 8, 1, false}, {9, 23, 1, false}, {21, 10, 3, false}, {17, 15, 3, true}} {
		img, d := testimage.Noise(c.width, c.height, c.channels, 1<<16, 1), dict.DCT(patches.Shape{Color: c.color})
		got, err := Approximate(t.Context(), img, d, ApproximateSettings{Keep: d.Len()})
		if err != nil || !math.IsInf(psnr(t, got, img), 1) {
			t.Errorf("%+v: not exact: %v", c, err)
		}
	}
}

func TestCurveForetellsApproximate(t *testing.T) {
	img, d := testimage.Photo(64, 48, 3), dict.DCT(patches.Shape{})
	curve, err := Curve(t.Context(), img, d)
	if err != nil || !slices.IsSorted(curve) || !math.IsInf(curve[64], 1) {
		t.Fatalf("got %v, %v", curve, err)
	}
	for _, keep := range []int{1, 8, 30} {
		rebuilt, _ := Approximate(t.Context(), img, d, ApproximateSettings{Keep: keep})
		if got := psnr(t, rebuilt, img); math.Abs(got-curve[keep]) > 0.1 { // clipping helps a little
			t.Errorf("%d atoms give %.2f dB, and the curve says %.2f", keep, got, curve[keep])
		}
	}
}

func TestApproximateRefusesWhatDoesNotFit(t *testing.T) {
	for _, c := range []struct {
		shape patches.Shape
		keep  int
	}{{patches.Shape{}, 0}, {patches.Shape{}, 65}, {patches.Shape{Color: true}, 1}, {patches.Shape{Side: 17}, 1}} {
		if _, err := Approximate(t.Context(), testimage.Photo(16, 16, 1), dict.DCT(c.shape), ApproximateSettings{Keep: c.keep}); err == nil {
			t.Errorf("accepted %+v", c)
		}
	}
}

func TestDenoiseGainsAndFindsSigma(t *testing.T) {
	for _, c := range []struct {
		channels    int
		sigma, gain float64
	}{{1, 25, 8}, {3, 25, 9.5}, {1, 8, 4.5}} {
		clean := testimage.Photo(131, 117, c.channels)
		noisy := testimage.Noisy(clean, c.sigma/255)
		got, used := denoise(t, noisy, 0)
		_, grain := denoise(t, clean, 0) // the film's own, which adds to the noise
		if gain := psnr(t, got, clean) - psnr(t, noisy, clean); gain < c.gain || math.Abs(used/math.Hypot(c.sigma/255, grain)-1) > 0.1 {
			t.Errorf("%+v: gained %.2f dB with σ = %.2f", c, gain, 255*used)
		}
		if rim := psnr(t, got.Band(0, 2), clean.Band(0, 2)) - psnr(t, noisy.Band(0, 2), clean.Band(0, 2)); rim < c.gain/2 {
			t.Errorf("%+v: gained only %.2f dB at the border", c, rim)
		}
	}
}

// A dim 16-bit frame must be treated as its bright copy is.
func TestDenoiseDoesNotDependOnTheGain(t *testing.T) {
	photo := testimage.Photo(64, 64, 1)
	gains := map[uint16]float64{}
	for _, divisor := range []uint16{2, 100} {
		clean := testimage.Draw(64, 64, func(x, y int) uint16 { return 16000 + photo.Row(y)[x]/divisor })
		noisy := testimage.Noisy(clean, 0.1/float64(divisor))
		got, _ := denoise(t, noisy, 0)
		gains[divisor] = psnr(t, got, clean) - psnr(t, noisy, clean)
	}
	if math.Abs(gains[2]-gains[100]) > 0.1 {
		t.Errorf("got %v dB", gains)
	}
}

func TestDenoiseUndoesClipping(t *testing.T) {
	got, _ := denoise(t, testimage.Noisy(raster.New(64, 64, 1), 0.1), 0.1)
	// Left clipped, black would be 0.04 on average: 28 dB.
	if value := psnr(t, got, raster.New(64, 64, 1)); value < 38 {
		t.Errorf("black comes back at %.1f dB", value)
	}
}

func TestDenoiseLeavesACleanDrawingAlone(t *testing.T) {
	chess := testimage.Draw(64, 64, func(x, y int) uint16 { return uint16((x/5+y/5)%2) * raster.White })
	if got, sigma := denoise(t, chess, 0); sigma != 0 || psnr(t, got, chess) < 80 {
		t.Errorf("σ = %v, and %.1f dB", sigma, psnr(t, got, chess))
	}
}

func TestDenoiseAtAwkwardSizes(t *testing.T) {
	for _, size := range []image.Point{{8, 8}, {9, 70}, {40, 8}, {41, 56}} {
		clean := testimage.Photo(size.X, size.Y, 1)
		if got, _ := denoise(t, clean, 1e-6); psnr(t, got, clean) < 80 {
			t.Errorf("%v: without noise the image changed: %.1f dB", size, psnr(t, got, clean))
		}
	}
}

func TestDenoiseIsTheSameOnAnyCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	noisy := testimage.Noisy(testimage.Photo(140, 100, 1), 0.1)
	want, _ := denoise(t, noisy, 0)
	runtime.GOMAXPROCS(5)
	if got, _ := denoise(t, noisy, 0); !slices.Equal(got.Pix, want.Pix) {
		t.Error("1 and 5 cores differ")
	}
	ctx, cancel := context.WithCancel(t.Context())
	if _, _, err := Denoise(ctx, noisy, DenoiseSettings{Progress: func(float64) { cancel() }}); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: got %v", err)
	}
}
