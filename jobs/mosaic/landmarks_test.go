package mosaic

import (
	"slices"
	"testing"

	"github.com/patchdict/patchdict/patches"
)

func TestTheQuickOrderIsTheFullOneForFewAtoms(t *testing.T) {
	d, _, numbers := spots(patches.Shape{Side: 9})
	want, _ := Topographic(d, numbers, 9)
	if got, err := QuickTopographic(d); err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestManySpotsComeBackToTheirNeighboursByLandmarks(t *testing.T) {
	const side = 23 // That makes 529 atoms, of which the last rows fill no whole band.
	d, pixels, numbers := spots(patches.Shape{Side: side})
	got, err := QuickTopographic(d)
	again, _ := QuickTopographic(d)
	if err != nil || !slices.Equal(got, again) || !slices.Equal(slices.Sorted(slices.Values(got)), numbers) {
		t.Fatalf("got %v, %v", got, err)
	}
	for _, step := range []int{1, side} {
		var apart []float64 // In the dictionary's order, neighbours are half the side apart.
		for place, number := range got[step:] {
			apart = append(apart, distance(pixels[number-1], pixels[got[place]-1], side))
		}
		if slices.Sort(apart); apart[len(apart)/2] > 1.5 { // At best they touch, by a side or a corner.
			t.Errorf("tiles that are %d places apart have a median distance of %.2f pixels", step, apart[len(apart)/2])
		}
	}
}

func TestLandmarksOrderAnyChoiceOfAtomsInAnyColumns(t *testing.T) {
	d, _, numbers := spots(patches.Shape{Side: 13})
	for _, columns := range []int{1, 100, 1000} {
		got, err := topographic(d, numbers[9:], columns, 150)
		if err != nil || slices.IsSorted(got) || !slices.Equal(slices.Sorted(slices.Values(got)), numbers[9:]) {
			t.Errorf("%d columns: got %v, %v", columns, got, err)
		}
	}
}
