package restore_test

import (
	"context"
	"errors"
	"image"
	"math"
	"runtime"
	"slices"
	"testing"

	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/testimage"
	"github.com/patchdict/patchdict/restore"
)

// denoise returns the result of Denoise and the σ that it used.
func denoise(t *testing.T, img image.Image, settings restore.DenoiseSettings) (*raster.Image, float64) {
	t.Helper()
	clean, used, err := restore.Denoise(t.Context(), img, settings)
	if err != nil {
		t.Fatal(err)
	}
	return clean.(*raster.Image), used
}

// unlessShort returns the full size of a picture, or the small one under -short, which
// serves the slow builds: those with the race detector or without assembly.
func unlessShort(full, small int) int {
	if testing.Short() {
		return small
	}
	return full
}

// improvement returns by how many decibels denoised is nearer to clean than noisy is.
func improvement(t *testing.T, noisy, denoised, clean image.Image) float64 {
	t.Helper()
	return psnr(t, denoised, clean) - psnr(t, noisy, clean)
}

// waves returns a grey square that holds a faint sine of the given phase.
func waves(side int, phase func(x, y float64) float64) *raster.Image {
	return testimage.Draw(side, side, func(x, y int) uint16 {
		return testimage.Shade(0.5 + 0.15*math.Sin(phase(float64(x), float64(y))))
	})
}

// Each picture needs one part of the method. Its floor lies about halfway between
// the improvement with that part and without it, which the comments give in dB.
func TestEachPartOfTheDenoiserPays(t *testing.T) {
	const sigma = 0.1
	for _, c := range []struct {
		part  string
		clean *raster.Image
		floor float64
	}{
		// Oblique stripes take two learned atoms, and many of the DCT's: 16.9 and 14.9.
		{"learned bases", waves(96, func(x, y float64) float64 { return 0.9*x + 0.6*y }), 16},
		// Rings have every orientation, so that no one basis suits them: 15.5 and 15.0.
		{"a basis for each class", waves(192, func(x, y float64) float64 { return math.Hypot(x-96, y-96) }), 15.25},
		// A photo has weak coefficients, which a threshold drops whole: 10.0 and 9.6.
		{"the Wiener filter", testimage.Photo(131, 117, 1), 9.8},
		// Red, green and blue share most of their detail: 11.2 and 9.7.
		{"the colour transform", testimage.Photo(131, 117, 3), 10.4},
	} {
		t.Run(c.part, func(t *testing.T) {
			noisy := testimage.Noisy(c.clean, sigma)
			got, _ := denoise(t, noisy, restore.DenoiseSettings{Sigma: sigma})
			if gain := improvement(t, noisy, got, c.clean); gain < c.floor {
				t.Errorf("gained %.2f dB, want at least %v", gain, c.floor)
			}
		})
	}
}

// A random tile is sparse in no fixed basis, so only its repeats can help. The
// mean of a family of 16 equal blocks has a quarter of the noise, which is 12 dB.
func TestDenoiseFindsRepeatedBlocks(t *testing.T) {
	const sigma = 0.05
	tile := testimage.Noise(7, 7, 1, 1<<15, 1)
	clean := testimage.Draw(64, 64, func(x, y int) uint16 { return 1<<14 + uint16(tile.Row(y % 7)[x%7]) })
	noisy := testimage.Noisy(clean, sigma)
	got, _ := denoise(t, noisy, restore.DenoiseSettings{Sigma: sigma})
	if gain := improvement(t, noisy, got, clean); gain < 10 { // blocks at the border have fewer repeats
		t.Errorf("gained %.2f dB", gain)
	}
}

func TestDenoiseGainsAndFindsSigma(t *testing.T) {
	if testing.Short() {
		t.Skip("slow")
	}
	for _, c := range []struct {
		channels    int
		sigma, gain float64
	}{{1, 25, 8}, {3, 25, 9.5}, {1, 8, 4.5}} {
		clean := testimage.Photo(131, 117, c.channels)
		noisy := testimage.Noisy(clean, c.sigma/255)
		got, used := denoise(t, noisy, restore.DenoiseSettings{})
		const grain = 0.01 // the film's own σ, which adds to the noise
		gain := improvement(t, noisy, got, clean)
		if gain < c.gain || math.Abs(used/math.Hypot(c.sigma/255, grain)-1) > 0.1 {
			t.Errorf("%+v: gained %.2f dB with σ = %.2f", c, gain, 255*used)
		}
		if rim := improvement(t, noisy.Band(0, 2), got.Band(0, 2), clean.Band(0, 2)); rim < c.gain/2 {
			t.Errorf("%+v: gained only %.2f dB at the border", c, rim)
		}
	}
}

func TestDenoiseUsesTheGivenSigmaAndSeed(t *testing.T) {
	noisy := testimage.Noisy(testimage.Photo(96, 96, 3), 0.1)
	first, used := denoise(t, noisy, restore.DenoiseSettings{Sigma: 0.07, Seed: 1})
	if math.Abs(used-0.07) > 1e-15 { // rounding in float64
		t.Errorf("σ = 0.07 was given, and %v used", used)
	}
	second, _ := denoise(t, noisy, restore.DenoiseSettings{Sigma: 0.07, Seed: 2})
	if slices.Equal(first.Pix, second.Pix) {
		t.Error("two seeds give the same image")
	}
}

func TestGreyStoredAsColourIsDenoisedAsGrey(t *testing.T) {
	grey := testimage.Noisy(testimage.Photo(32, 32, 1), 0.1)
	want, wantSigma := denoise(t, grey, restore.DenoiseSettings{})
	got, gotSigma := denoise(t, raster.From(grey, 3), restore.DenoiseSettings{})
	if gotSigma != wantSigma || !slices.Equal(got.Pix, raster.From(want, 3).Pix) {
		t.Errorf("the results differ, with σ = %v and %v", gotSigma, wantSigma)
	}
}

// A dim 16-bit frame must be treated as its bright copy is.
func TestDenoiseDoesNotDependOnTheContrast(t *testing.T) {
	photo := testimage.Photo(64, 64, 1)
	gains := map[uint16]float64{}
	for _, divisor := range []uint16{2, 100} {
		clean := testimage.Draw(64, 64, func(x, y int) uint16 { return 16000 + uint16(photo.Row(y)[x])/divisor })
		noisy := testimage.Noisy(clean, 0.1/float64(divisor))
		got, _ := denoise(t, noisy, restore.DenoiseSettings{})
		gains[divisor] = improvement(t, noisy, got, clean)
	}
	if math.Abs(gains[2]-gains[100]) > 0.1 { // the dim frame is rounded more coarsely
		t.Errorf("got %v dB", gains)
	}
}

func TestDenoiseUndoesClipping(t *testing.T) {
	for _, level := range []uint16{0, raster.White} {
		flat := testimage.Draw(64, 64, func(x, y int) uint16 { return level })
		got, _ := denoise(t, testimage.Noisy(flat, 0.1), restore.DenoiseSettings{Sigma: 0.1})
		// Left clipped, it would be off by 0.04 on average: 28 dB.
		if value := psnr(t, got, flat); value < 38 {
			t.Errorf("level %d comes back at %.1f dB", level, value)
		}
	}
}

func TestDenoiseLeavesACleanDrawingAlone(t *testing.T) {
	chess := testimage.Draw(64, 64, func(x, y int) uint16 { return uint16((x/5+y/5)%2) * raster.White })
	if got, sigma := denoise(t, chess, restore.DenoiseSettings{}); sigma != 0 || psnr(t, got, chess) < 80 {
		t.Errorf("σ = %v, and %.1f dB", sigma, psnr(t, got, chess))
	}
}

func TestDenoiseAtAwkwardSizes(t *testing.T) {
	for _, size := range []image.Point{{8, 8}, {9, 70}, {40, 8}, {41, 56}} {
		clean := testimage.Photo(size.X, size.Y, 1)
		if got, _ := denoise(t, clean, restore.DenoiseSettings{Sigma: 1e-6}); psnr(t, got, clean) < 80 {
			t.Errorf("%v: without noise the image changed: %.1f dB", size, psnr(t, got, clean))
		}
	}
}

func TestDenoiseRefusesWhatDoesNotFit(t *testing.T) {
	for _, c := range []struct {
		side  int
		sigma float64
	}{{7, 0.1}, {8, -0.1}, {8, 25}, {8, math.NaN()}} {
		settings := restore.DenoiseSettings{Sigma: c.sigma}
		if _, _, err := restore.Denoise(t.Context(), raster.New(c.side, c.side, 1), settings); err == nil {
			t.Errorf("accepted %+v", c)
		}
	}
}

func TestDenoiseIsTheSameOnAnyCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	noisy := testimage.Noisy(testimage.Photo(140, unlessShort(100, 24), 1), 0.1)
	want, _ := denoise(t, noisy, restore.DenoiseSettings{})
	runtime.GOMAXPROCS(5)
	if got, _ := denoise(t, noisy, restore.DenoiseSettings{}); !slices.Equal(got.Pix, want.Pix) {
		t.Error("1 and 5 cores differ")
	}
}

func TestDenoiseReportsProgressAndStops(t *testing.T) {
	noisy := testimage.Noisy(testimage.Photo(48, 48, 3), 0.1)
	var reports []float64
	denoise(t, noisy, restore.DenoiseSettings{Progress: func(done float64) { reports = append(reports, done) }})
	if !risesToOne(reports) {
		t.Errorf("the progress was %v", reports)
	}
	ctx, cancel := context.WithCancel(t.Context())
	settings := restore.DenoiseSettings{Progress: func(float64) { cancel() }}
	if _, _, err := restore.Denoise(ctx, noisy, settings); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: got %v", err)
	}
}
