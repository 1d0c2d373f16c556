package local

import (
	"math"
	"slices"
	"testing"

	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/testimage"
)

// inUnits returns an image of 256 whole levels with its samples raised by ground, under the given black and white.
func inUnits(ground float32, black, white float64) *raster.Image {
	img := testimage.Noise(38, 30, 1, 256, 1).WithLevels(raster.Levels{Black: black, White: white})
	for i := range img.Pix {
		img.Pix[i] += ground
	}
	return img
}

// departureFrom returns how img departs from one good sample.
func departureFrom(t *testing.T, good, img *raster.Image) (field *Field, contrast float64) {
	t.Helper()
	texture := NewTexture(randomBank(1), 1)
	if err := texture.Add(t.Context(), 0, good, nil); err != nil {
		t.Fatal(err)
	}
	field, contrast, err := texture.Departure(t.Context(), img, nil)
	if err != nil {
		t.Fatal(err)
	}
	return field, contrast
}

func TestABrightGroundChangesNoDeparture(t *testing.T) {
	const ground = 16e6 // A float32 still holds each whole number here, and no fraction.
	plain := inUnits(0, 0, 255)
	want, _ := departureFrom(t, plain, plain)
	got, _ := departureFrom(t, plain, inUnits(ground, ground, ground+255))
	expect(t, got, 18, 14, func(column, row int) float64 { return float64(want.Cells.Row(row)[column]) })
}

func TestTheContrastIsTheRatioOfTheResponses(t *testing.T) {
	// With white at a third of its place, every response is three times as strong. The responses are
	// about 6, so the floor of 0.01 under their log takes 0.1% off that.
	if _, got := departureFrom(t, inUnits(0, 0, 255), inUnits(0, 0, 85)); math.Abs(got/3-1) > 0.005 {
		t.Errorf("the contrast is %v for 3", got)
	}
}

func TestTheContrastWeighsEachCellByItsShareOfAWindow(t *testing.T) {
	level := func(img *raster.Image) float64 {
		var sum, shares float64
		for i := range 18 * 14 {
			means, share := around(randomBank(1), img, 2, i%18, i/18, magnitudes)
			for _, mean := range means {
				sum += share * math.Log(mean+0.01) / 5
			}
			shares += share
		}
		return sum / shares
	}
	// Only the left edge has detail, and the windows there are cut off.
	good, edged := inUnits(0, 0, 255), inUnits(0, 0, 255)
	for y := range edged.Height {
		clear(edged.Row(y)[6:])
	}
	_, got := departureFrom(t, good, edged)
	// The tolerance allows for the float32 of the responses.
	if want := math.Exp(level(edged) - level(good)); math.Abs(got/want-1) > 1e-4 {
		t.Errorf("the contrast is %v for %v", got, want)
	}
}

func TestFaintDetailIsAsSparseAsStrongDetail(t *testing.T) {
	b := randomBank(1)
	want, err := b.Sparsity(t.Context(), inUnits(0, 0, 255), 1, nil)
	if err != nil {
		t.Fatal(err)
	}
	// The same samples are now the lowest 8 bits of 20.
	got, err := b.Sparsity(t.Context(), inUnits(0, 0, 1<<20), 1, nil)
	if err != nil {
		t.Fatal(err)
	}
	expect(t, got, 9, 7, func(column, row int) float64 { return float64(want.Cells.Row(row)[column]) })
}

func TestProgressRisesToOne(t *testing.T) {
	var reports []float64
	_, err := randomBank(1).Sparsity(t.Context(), inUnits(0, 0, 255), 1, func(done float64) {
		reports = append(reports, done)
	})
	if err != nil || len(reports) < 2 || !slices.IsSorted(reports) || reports[len(reports)-1] != 1 {
		t.Errorf("got %v, %v", reports, err)
	}
}
