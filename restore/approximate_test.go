package restore_test

import (
	"context"
	"errors"
	"image"
	"math"
	"slices"
	"testing"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/testimage"
	"github.com/patchdict/patchdict/patches"
	"github.com/patchdict/patchdict/restore"
)

func approximate(t *testing.T, img image.Image, d *dict.Dictionary, keep int) *raster.Image {
	t.Helper()
	rebuilt, err := restore.Approximate(t.Context(), img, d, restore.ApproximateSettings{Keep: keep})
	if err != nil {
		t.Fatal(err)
	}
	return rebuilt.(*raster.Image)
}

func TestAllAtomsGiveEveryPixelBack(t *testing.T) {
	for _, c := range []struct {
		width, height, channels int
		color                   bool
	}{{8, 8, 1, false}, {9, 23, 1, false}, {21, 10, 3, false}, {17, 15, 3, true}} {
		img := testimage.Noise(c.width, c.height, c.channels, 1<<16, 1)
		d := dict.DCT(patches.Shape{Color: c.color})
		if !slices.Equal(approximate(t, img, d, d.Len()).Pix, img.Pix) {
			t.Errorf("%+v: not exact", c)
		}
	}
}

// Near mid-grey the flat atom is by far the largest, so one atom gives each
// block's mean. In a block that passes the border, that shows what filled it.
func TestOneAtomGivesTheMeanOfTheMirroredBlock(t *testing.T) {
	shade := func(x, y int) uint16 { return uint16(30000 + 100*x + 300*y) }
	got := approximate(t, testimage.Draw(11, 11, shade), dict.DCT(patches.Shape{}), 1)
	mirrored := []int{8, 9, 10, 10, 9, 8, 7, 6}
	mean := 0.0
	for _, y := range mirrored {
		for _, x := range mirrored {
			mean += float64(shade(x, y)) / 64
		}
	}
	if corner := got.Row(10)[10]; math.Abs(float64(corner)-mean) > 0.5 { // it is rounded to a whole sample
		t.Errorf("the corner is %v, want %v", corner, mean)
	}
}

func TestCurveForetellsApproximate(t *testing.T) {
	img := testimage.Photo(64, 48, 3)
	d := dict.DCT(patches.Shape{})
	curve, err := restore.Curve(t.Context(), img, d)
	if err != nil || !slices.IsSorted(curve) || !math.IsInf(curve[64], 1) {
		t.Fatalf("got %v, %v", curve, err)
	}
	for _, keep := range []int{1, 8, 30} {
		got := psnr(t, approximate(t, img, d, keep), img)
		if math.Abs(got-curve[keep]) > 0.1 { // clipping helps a little
			t.Errorf("%d atoms give %.2f dB, and the curve says %.2f", keep, got, curve[keep])
		}
	}
}

func TestApproximateRefusesWhatDoesNotFit(t *testing.T) {
	img := testimage.Photo(16, 16, 1)
	for _, c := range []struct {
		shape patches.Shape
		keep  int
	}{{patches.Shape{}, -1}, {patches.Shape{}, 65}, {patches.Shape{Color: true}, 1}, {patches.Shape{Side: 17}, 1}} {
		settings := restore.ApproximateSettings{Keep: c.keep}
		if _, err := restore.Approximate(t.Context(), img, dict.DCT(c.shape), settings); err == nil {
			t.Errorf("accepted %+v", c)
		}
	}
}

func TestApproximateReportsProgressAndStops(t *testing.T) {
	img := testimage.Photo(16, 40, 1)
	d := dict.DCT(patches.Shape{})
	var reports []float64
	settings := restore.ApproximateSettings{Keep: 1, Progress: func(done float64) { reports = append(reports, done) }}
	if _, err := restore.Approximate(t.Context(), img, d, settings); err != nil {
		t.Fatal(err)
	}
	if !risesToOne(reports) {
		t.Errorf("the progress was %v", reports)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := restore.Approximate(ctx, img, d, settings); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: got %v", err)
	}
}

func risesToOne(reports []float64) bool {
	return len(reports) > 1 && slices.IsSorted(reports) && reports[len(reports)-1] == 1
}

func TestZeroSettingsKeepEightAtoms(t *testing.T) {
	img, d := testimage.Photo(16, 16, 1), dict.DCT(patches.Shape{})
	got, err := restore.Approximate(t.Context(), img, d, restore.ApproximateSettings{})
	if err != nil {
		t.Fatal(err)
	}
	want, _ := restore.Approximate(t.Context(), img, d, restore.ApproximateSettings{Keep: 8})
	if !slices.Equal(raster.From(got, 1).Pix, raster.From(want, 1).Pix) {
		t.Error("they differ from Keep: 8")
	}
}

// Whole samples take a path of their own in float32. The same samples as measured data
// go through the pursuit, and come back unrounded.
func TestWholeSamplesGetWhatThePursuitGives(t *testing.T) {
	for _, c := range []struct {
		shape    patches.Shape
		channels int
		black    float64
	}{
		{patches.Shape{}, 1, 0},
		{patches.Shape{}, 3, 0},
		{patches.Shape{}, 1, 9000},
		{patches.Shape{Side: 5, Color: true}, 3, 0},
		{patches.Shape{Side: 16}, 1, 0},
	} {
		d := dict.DCT(c.shape)
		levels := raster.Levels{Black: c.black, White: raster.White}
		measured := testimage.Noise(211, 19, c.channels, 1<<16, 1).WithLevels(levels)
		levels.Whole = true
		got := approximate(t, measured.WithLevels(levels), d, d.Len()/3)
		for i, v := range approximate(t, measured, d, d.Len()/3).Pix {
			const slack = 0.6 // Half a step is rounding, and the rest allows for float32.
			if want := min(max(v, 0), raster.White); math.Abs(float64(got.Pix[i]-want)) > slack {
				t.Fatalf("%+v: sample %d is %v, want %v", c, i, got.Pix[i], want)
			}
		}
	}
}

func TestAtomsThatAreNotOrthonormalAreStillExact(t *testing.T) {
	img := testimage.Noise(16, 8, 1, 1<<16, 1)
	longer, slanted := dict.DCT(patches.Shape{}).Atoms, dict.DCT(patches.Shape{}).Atoms
	longer.Scale(2, longer)
	for i := range 64 {
		slanted.Set(i, 1, 0.6*slanted.At(i, 0)+0.8*slanted.At(i, 1))
	}
	for _, d := range []*dict.Dictionary{{Atoms: longer}, {Atoms: slanted}} {
		if !slices.Equal(approximate(t, img, d, 64).Pix, img.Pix) {
			t.Error("all atoms do not give the picture back")
		}
	}
}
