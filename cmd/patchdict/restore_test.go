package main

import (
	"bytes"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"codeberg.org/sbinet/npyio/npy"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/testimage"
	"github.com/patchdict/patchdict/jobs/restoring"
	"github.com/patchdict/patchdict/patches"
	"github.com/patchdict/patchdict/restore"
)

func TestApproxWithAllAtomsIsExact(t *testing.T) {
	d := newDesk(t)
	d.save("grey.png", testimage.Photo(37, 9, 1))
	d.save("colour.bmp", testimage.Photo(19, 30, 3))
	d.save("deep.tif", testimage.Noise(21, 17, 1, 1<<16, 1))
	for _, name := range []string{"grey.png", "colour.bmp", "deep.tif"} {
		stdout, _ := d.run(exitDone, "approx", name, "--keep", "64", "-o", "out.png")
		d.mentions(stdout, "exact")
		if got, want := d.picture("out.png"), d.picture(name); !slices.Equal(got.Pix, want.Pix) ||
			got.Size() != want.Size() || got.Deep != want.Deep {
			t.Errorf("%s changed", name)
		}
	}
}

func TestDenoiseKeepsSizeColourAndDepth(t *testing.T) {
	d := newDesk(t)
	for _, channels := range []int{1, 3} {
		for _, deep := range []bool{false, true} {
			clean := testimage.Photo(43, 37, channels)
			noisy := testimage.Noisy(clean, 20.0/255)
			if !deep {
				noisy.RoundTo8()
			}
			d.save("clean.png", clean)
			d.save("noisy.png", noisy)
			const args = "denoise noisy.png --sigma 20 --reference clean.png --json -o out.png"
			stdout, _ := d.run(exitDone, strings.Fields(args)...)
			got, figures := d.picture("out.png"), decode[restoring.Denoised](d, stdout)
			if got.Size() != clean.Size() || got.Channels != channels || got.Deep != deep ||
				*figures.PSNR < *figures.NoisyPSNR+6 {
				t.Errorf("%d channels, deep %t: %v, %s", channels, deep, got.Size(), stdout)
			}
		}
	}
}

func TestDenoiseMeasuresAnArrayInItsOwnUnits(t *testing.T) {
	d := newDesk(t)
	photo, rng := testimage.Photo(64, 64, 1), rand.New(rand.NewPCG(1, 1))
	var clean, noisy, got mat.Dense
	clean.Apply(func(y, x int, _ float64) float64 { return float64(photo.Row(y)[x]) / 257 }, mat.NewDense(64, 64, nil))
	noisy.Apply(func(_, _ int, v float64) float64 { return v + 25*rng.NormFloat64() }, &clean) // unclipped
	for name, array := range map[string]*mat.Dense{"clean.npy": &clean, "noisy.npy": &noisy} {
		var file bytes.Buffer
		npy.Write(&file, array)
		d.write(name, file.Bytes())
	}
	stdout, _ := d.run(exitDone, strings.Fields("denoise noisy.npy --reference clean.npy --json -o out.npy")...)
	if err := npy.Read(bytes.NewReader(d.read("out.npy")), &got); err != nil {
		t.Fatal(err)
	}
	got.Sub(&got, &clean)
	want, figures := 20*math.Log10(255*64/got.Norm(2)), decode[restoring.Denoised](d, stdout)
	if math.Abs(float64(*figures.PSNR)-want) > 0.01 || math.Abs(figures.Sigma-25) > 2 {
		t.Errorf("the arrays give %.2f dB at σ = 25, and it prints %s", want, stdout)
	}
}

func TestEncodeGivesTheCoefficientsOfLearn(t *testing.T) {
	d := newDesk(t)
	d.save("a.png", testimage.Photo(83, 62, 3))
	d.learn("a.png --patch 4")
	d.run(exitDone, "encode", "a.png", "--dict", "result/dictionary.npz", "-o", "x.npy")
	var x mat.Dense
	if err := npy.Read(bytes.NewReader(d.read("x.npy")), &x); err != nil ||
		!mat.Equal(&x, coefficientsOf(d.load("result"))) {
		t.Errorf("they differ: %v", err)
	}
}

// The picture is cut after 960 rows, and its last blocks are mirrored.
func TestApproxInBandsGivesWhatTheLibraryGivesAtOnce(t *testing.T) {
	if testing.Short() {
		t.Skip("a picture of a megapixel")
	}
	d := newDesk(t)
	for _, height := range []int{963, 971} {
		img := testimage.Noise(1100, height, 1, 1<<16, 1)
		d.save("large.png", img)
		stdout, _ := d.run(exitDone, "approx", "large.png", "--keep", "8", "--dict", "dct", "--json", "-o", "out.png")
		want, err := restore.Approximate(t.Context(), img, dict.DCT(patches.Shape{}), restore.ApproximateSettings{})
		if err != nil || !slices.Equal(d.picture("out.png").Pix, raster.From(want, 1).Pix) {
			t.Fatalf("%d rows: the pixels differ, or %v", height, err)
		}
		psnr, _ := restore.PSNR(want, img)
		got := decode[restoring.Approximated](d, stdout)
		if math.Abs(float64(got.PSNR)-psnr) > 1e-9 || got.DCT != got.PSNR {
			t.Errorf("%d rows: got %+v, want %v", height, got, psnr)
		}
	}
}

func TestADictionaryRemovesTheSigmaThatIsPrinted(t *testing.T) {
	d := newDesk(t)
	noisy := testimage.Noisy(testimage.Photo(48, 48, 1), 20.0/255)
	d.save("noisy.png", noisy)
	for _, flags := range []string{"", "--sigma 5"} {
		stdout, _ := d.run(exitDone, strings.Fields("denoise noisy.png --dict dct --json -o out.png "+flags)...)
		sigma := decode[restoring.Denoised](d, stdout).Sigma / 255
		want, err := restore.DenoiseWith(t.Context(), noisy, dict.DCT(patches.Shape{}), sigma, nil)
		if err != nil || !slices.Equal(d.picture("out.png").Pix, raster.From(want, 1).Pix) {
			t.Errorf("%q: the pixels differ from the library's, or %v", flags, err)
		}
	}
}
