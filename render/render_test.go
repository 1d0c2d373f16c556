package render

import (
	"image"
	"image/color"
	"math"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/samples"
)

func TestTilesAreCrispAndAboutTheirOwnMean(t *testing.T) {
	atoms := mat.NewDense(4, 2, []float64{101, 7, 100, 7, 100, 7, 99, 7 + 1e-15})
	mosaic, err := Mosaic(atoms, Layout{Scale: 2, Gap: 1})
	if err != nil {
		t.Fatal(err)
	}
	const w, g = 255, 128
	gap := slices.Repeat([]uint8{w}, 11)
	top, bottom := []uint8{w, w, w, g, g, w, g, g, g, g, w}, []uint8{w, g, g, 0, 0, w, g, g, g, g, w}
	if got, want := mosaic.(*image.Gray).Pix, slices.Concat(gap, top, top, bottom, bottom, gap); !slices.Equal(got,
		want) {
		t.Errorf("got %v", got)
	}
}

func TestKeepFlatSparesANearlyFlatAtomAlone(t *testing.T) {
	atoms := mat.NewDense(4, 2, []float64{11, 1, 10, 0, 10, 0, 9, -1})
	mosaic, err := Mosaic(atoms, Layout{Scale: 1, Gap: -1, KeepFlat: true})
	if err != nil {
		t.Fatal(err)
	}
	if got := mosaic.(*image.Gray).Pix; !slices.Equal(got, []uint8{131, 128, 255, 128, 128, 124, 128, 0}) {
		t.Errorf("got %v", got)
	}
}

func TestACurveRunsThroughItsSamples(t *testing.T) {
	picture, err := Curves(mat.NewDense(5, 1, []float64{0, 7, 0, -3.5, 0}), Layout{Scale: 25, Gap: -1})
	if err != nil {
		t.Fatal(err)
	}
	// The tile has 200 pixels, and the largest sample lies 88 above the middle.
	for x, want := range map[int]int{25: 56, 50: 12, 100: 100, 150: 144} {
		for y := range 200 {
			dark, distance := picture.(*image.Gray).GrayAt(x, y).Y < 50, max(y-want, want-y)
			if dark && distance > 4 || !dark && distance == 0 {
				t.Errorf("column %d is dark at %d: %t, and should be at %d", x, y, dark, want)
			}
		}
	}
}

func TestColourAtomsAreDrawnInColour(t *testing.T) {
	mosaic, err := Mosaic(mat.NewDense(3, 1, []float64{1, 0, -1}), Layout{Gap: -1})
	if err != nil {
		t.Fatal(err)
	}
	for _, corner := range []image.Point{{}, mosaic.Bounds().Max.Sub(image.Pt(1, 1))} {
		if got := mosaic.At(corner.X, corner.Y); got != (color.NRGBA{255, 128, 0, 255}) {
			t.Errorf("%v is %v", corner, got)
		}
	}
	if _, err := Mosaic(mat.NewDense(5, 1, nil), Layout{}); err == nil {
		t.Error("5 samples made a tile")
	}
}

func TestHistogramHasBarsInBothPanels(t *testing.T) {
	for _, x := range []mat.Matrix{samples.Planted(samples.Orthogonal(4, 1), 500, 0.5, 1),
		mat.NewDense(1, 1, []float64{3})} {
		picture, err := Histogram(x)
		if err != nil {
			t.Fatal(err)
		}
		var bluish [2]int
		size := picture.Bounds().Size()
		for y := size.Y / 2; y < size.Y; y++ { // below the legend
			for x := range size.X {
				if r, _, b, _ := picture.At(x, y).RGBA(); b > r+0x2000 {
					bluish[2*x/size.X]++
				}
			}
		}
		if min(bluish[0], bluish[1]) < 500 {
			t.Errorf("the panels have %v blue pixels", bluish)
		}
	}
	if _, err := Histogram(mat.NewDense(2, 2, nil)); err == nil {
		t.Error("drew a histogram of zeros")
	}
}

func TestAHistogramCountsOnlyTheEntriesOfAView(t *testing.T) {
	whole := mat.NewDense(3, 3, []float64{1, 2, 3, 4, 5, 6, 7, 8, 9})
	want, _ := Histogram(mat.NewDense(2, 2, []float64{4, 5, 7, 8}))
	if got, err := Histogram(whole.Slice(1, 3, 0, 2)); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("the pictures differ, or %v", err)
	}
}

func TestWhatIsEmptyOrNotFiniteIsRefused(t *testing.T) {
	for _, m := range []mat.Matrix{
		new(mat.Dense),
		mat.NewDense(4, 1, []float64{1, 2, math.NaN(), 4}),
		mat.NewDense(4, 1, []float64{1, 2, math.Inf(1), 4}),
	} {
		_, mosaic := Mosaic(m, Layout{})
		_, curves := Curves(m, Layout{})
		_, histogram := Histogram(m)
		if mosaic == nil || curves == nil || histogram == nil {
			t.Errorf("%v gives the errors %v, %v and %v", m, mosaic, curves, histogram)
		}
	}
}
