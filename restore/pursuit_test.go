package restore_test

import (
	"context"
	"errors"
	"math"
	"runtime"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/testimage"
	"github.com/patchdict/patchdict/patches"
	"github.com/patchdict/patchdict/restore"
)

func TestDenoiseWithUsesTheGivenAtoms(t *testing.T) {
	// Stripes that no few DCT atoms hold. One sine and one cosine hold every shift of them.
	wave := func(x, y int) float64 { return 1.9*float64(x) + 0.7*float64(y) }
	clean := testimage.Draw(70, 210, func(x, y int) uint16 { return testimage.Shade(0.5 + 0.2*math.Sin(wave(x, y))) })
	noisy := testimage.Noisy(clean, 0.05)
	atoms := mat.NewDense(64, 2, nil)
	atoms.Apply(func(i, k int, _ float64) float64 { return 9 * math.Sin(wave(i%8, i/8)+float64(k)) }, atoms)
	gain := func(d *dict.Dictionary) float64 {
		got, err := restore.DenoiseWith(t.Context(), noisy, d, 0.05, nil)
		if err != nil {
			t.Fatal(err)
		}
		after, _ := restore.PSNR(got, clean)
		before, _ := restore.PSNR(noisy, clean)
		return after - before
	}
	// A block keeps 3 of its 64 dimensions of noise, which alone gains 13 dB.
	if own, dct := gain(&dict.Dictionary{Atoms: atoms}), gain(dict.DCT(patches.Shape{})); own < 13 || dct > own-3 ||
		dct < 2 {
		t.Errorf("the stripes' own atoms gain %.1f dB, and the DCT %.1f", own, dct)
	}
}

func TestDenoiseWithTreatsColourByEitherKindOfAtoms(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	clean := testimage.Photo(50, 120, 3)
	noisy := testimage.Noisy(clean, 0.08)
	for _, shape := range []patches.Shape{{}, {Side: 5, Color: true}} {
		var results [2][]float32
		for i, cores := range []int{1, 5} {
			runtime.GOMAXPROCS(cores)
			got, err := restore.DenoiseWith(t.Context(), noisy, dict.DCT(shape), 0.08, nil)
			if err != nil {
				t.Fatal(err)
			}
			results[i] = raster.From(got, 3).Pix
			if psnr, _ := restore.PSNR(got, clean); psnr < 28 { // The noise leaves 22 dB.
				t.Errorf("%+v: %.1f dB", shape, psnr)
			}
		}
		if !slices.Equal(results[0], results[1]) {
			t.Errorf("%+v: 1 and 5 cores differ", shape)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	_, err := restore.DenoiseWith(ctx, noisy, dict.DCT(patches.Shape{}), 0.08, func(float64) { cancel() })
	if !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: got %v", err)
	}
}

func TestDenoiseWithKeepsWhatItsAtomsCannotCode(t *testing.T) {
	dct := dict.DCT(patches.Shape{})
	tenAtoms := &dict.Dictionary{Atoms: mat.DenseCopyOf(dct.Atoms.Slice(0, 64, 0, 10))}
	photo, hot := testimage.Photo(64, 64, 1), testimage.Draw(64, 64, func(x, y int) uint16 { return uint16(2000 + x) })
	hot.Row(30)[30] = 60000
	rough := testimage.Draw(64, 64, func(x, y int) uint16 { return uint16(2000 + 200*(x*x*y%97)) })
	for _, c := range []struct {
		name  string
		clean *raster.Image
		atoms *dict.Dictionary
		sigma float64
	}{
		{"faint noise on a rough texture", rough, dct, 1.0 / 255},
		{"ten atoms", photo, tenAtoms, 3.0 / 255},
		{"a hot pixel", hot, dct, 10.0 / raster.White},
	} {
		noisy := testimage.Noisy(c.clean, c.sigma)
		if gain := improvement(t, noisy, pursue(t, noisy, c.atoms, c.sigma), c.clean); gain <= 0 {
			t.Errorf("%s: gained %.2f dB", c.name, gain)
		}
	}
}
