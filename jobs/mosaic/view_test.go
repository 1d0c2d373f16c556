package mosaic

import (
	"image"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/dict"
)

func TestTheRippleOfAFlatPixelAtomIsNotMagnified(t *testing.T) {
	d := &dict.Dictionary{
		// In each, the first atom has stripes and the second is nearly flat.
		Basis:    mat.NewDense(4, 2, []float64{1, 1, -1, 1.01, 1, 1, -1, 0.99}),
		Atoms:    mat.NewDense(4, 2, []float64{9, 8, 7, 8.01, 9, 8, 7, 7.99}),
		Filters:  mat.NewDense(2, 4, nil),
		Settings: dict.Settings{Refined: true},
	}
	tiles, err := Atoms.Mosaic(d)
	if err != nil {
		t.Fatal(err)
	}
	tiles.Layout.Scale, tiles.Layout.Gap, tiles.Layout.Columns = 1, -1, 1
	img, err := tiles.Only([]int{2, 1}).Image()
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range []int{128, 128, 128, 128, 255, 0, 255, 0} {
		if got := int(img.(*image.Gray).Pix[i]); got < want-1 || got > want+1 {
			t.Errorf("pixel %d is %d, want %d", i, got, want)
		}
	}
}
