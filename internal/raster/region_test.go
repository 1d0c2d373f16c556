package raster

import (
	"image"
	"math/rand/v2"
	"slices"
	"testing"
)

func holed(size image.Point, holes float64) *Region {
	rng := rand.New(rand.NewPCG(1, 1))
	return NewRegion(size, func(int, int) bool { return rng.Float64() > holes })
}

func TestCornersAreThoseOfTheSquaresInside(t *testing.T) {
	const side, offset, stride = 3, 1, 2
	r := holed(image.Pt(20, 15), 0.05)
	corners, onGrid := r.Corners(side), 0
	var want []image.Point
	for i := range 20 * 15 {
		x, y, whole := i%20, i/20, true
		for k := range side * side {
			whole = whole && x+side <= 20 && y+side <= 15 && r.Has(x+k%side, y+k/side)
		}
		if corners.Has(x, y) != whole {
			t.Errorf("the square at %d, %d is inside: %v", x, y, whole)
		}
		if whole {
			want = append(want, image.Pt(x, y))
			onGrid += x % stride * (y % stride)
		}
	}
	if corners.Count() != len(want) || corners.CountOn(offset, stride) != onGrid {
		t.Errorf("counted %d and %d, want %d and %d", corners.Count(), corners.CountOn(offset, stride), len(want), onGrid)
	}
	pixel := corners.Cursor()
	for i := 0; i < len(want); i += 1 + i%3 {
		if got := image.Pt(pixel(i)); got != want[i] {
			t.Errorf("pixel %d is %v, want %v", i, got, want[i])
		}
	}
}

func TestNothingOutsideTheRegionReachesAScaledOrExtendedPicture(t *testing.T) {
	const within, without = 1000, 60000
	size := image.Pt(80, 60)
	m := New(size.X, size.Y, 3).Within(holed(size, 0.02).And(NewRegion(size, func(x, _ int) bool { return x < 40 })))
	for i := range m.Pix {
		m.Pix[i] = without
		if m.Region.Pix[i/3] != 0 {
			m.Pix[i] = within
		}
	}
	small := m.Scale(image.Pt(20, 15))
	if small.Area() != 10*15 || small.Box() != image.Rect(0, 0, 10, 15) {
		t.Errorf("%d pixels count, within %v", small.Area(), small.Box())
	}
	for _, got := range []*Image{m.Extended(), small.Extended()} {
		if slices.Max(got.Pix) != within || slices.Min(got.Pix) != within {
			t.Errorf("the samples run from %v to %v", slices.Min(got.Pix), slices.Max(got.Pix))
		}
	}
}

func TestARegionTurnsWithItsPicture(t *testing.T) {
	m := New(5, 4, 1).Within(holed(image.Pt(5, 4), 0.5))
	for i, v := range m.Region.Pix {
		m.Pix[i] = float32(v)
	}
	for o := range Orientation(9) {
		upright := m.Upright(o)
		if !slices.EqualFunc(upright.Pix, upright.Region.Pix, func(a float32, b uint8) bool { return a == float32(b) }) {
			t.Errorf("orientation %d parts them", o)
		}
	}
}
