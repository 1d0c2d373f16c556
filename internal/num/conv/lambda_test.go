package conv

import (
	"math"
	"testing"

	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/testimage"
)

func TestLambdaForCountsTheAreaOfAllPictures(t *testing.T) {
	pictures := []*raster.Image{
		Detail(testimage.Photo(64, 48, 1)), Detail(testimage.Photo(40, 56, 1)), Detail(testimage.Photo(32, 32, 1)),
	}
	codes, _, err := LambdaFor(t.Context(), randomAtoms(8, 4, 1, 1), pictures, 2, 0)
	if err != nil || len(codes) != len(pictures) {
		t.Fatalf("%d codes, %v", len(codes), err)
	}
	terms := 0
	for _, code := range codes {
		for range code.Terms() {
			terms++
		}
	}
	// The search stops within 2% of the count, and the third per cent is for its rounding.
	if want := 2 * (64*48 + 40*56 + 32*32) / 16.0; math.Abs(float64(terms)/want-1) > 0.03 {
		t.Errorf("the codes have %d terms for %v", terms, want)
	}
}

func TestTheTypicalLengthIsTakenOverAllPictures(t *testing.T) {
	// Four pixels of 3 and twelve of 1 have a mean square of 3, so a patch of 5×5 has the energy 75.
	bright := testimage.Draw(2, 2, func(int, int) uint16 { return 3 })
	dim := testimage.Draw(4, 3, func(int, int) uint16 { return 1 })
	// The sums are of small whole numbers, so only the root is rounded.
	if got := typicalLength([]*raster.Image{bright, dim}, 5); math.Abs(got-math.Sqrt(75)) > 1e-12 {
		t.Errorf("the length is %v for √75", got)
	}
}
