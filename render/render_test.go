package render

import (
	"image"
	"image/color"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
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

func TestWhatIsEmptyOrNotFiniteIsRefused(t *testing.T) {
	for _, m := range []mat.Matrix{
		new(mat.Dense),
		mat.NewDense(4, 1, []float64{1, 2, math.NaN(), 4}),
		mat.NewDense(4, 1, []float64{1, 2, math.Inf(1), 4}),
	} {
		if _, err := Mosaic(m, Layout{}); err == nil {
			t.Errorf("%v is drawn", m)
		}
	}
}

func TestFromBlackDrawsZeroAsBlackAndThePeakAsWhite(t *testing.T) {
	atoms := mat.NewDense(4, 2, []float64{0, 0, 0.1, 0, 0.3, 0, 0.5, 0})
	img, err := Mosaic(atoms, Layout{Scale: 1, Gap: -1, Columns: 1, FromBlack: true})
	if err != nil {
		t.Fatal(err)
	}
	got := slices.Sorted(slices.Values(img.(*image.Gray).Pix))
	if !slices.Equal(got, []byte{0, 0, 0, 0, 0, 51, 153, 255}) {
		t.Errorf("got %v", got)
	}
}
