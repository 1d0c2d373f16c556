package photo

import (
	"image"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/patches"
)

// ground is the level of darkFrame, whose noise stays within 20 of it.
const ground = 20000

func darkFrame(side, channels int) *raster.Image {
	frame, rng := raster.New(side, side, channels), rand.New(rand.NewPCG(1, 2))
	for i := range frame.Pix {
		frame.Pix[i] = float32(ground - 20 + rng.IntN(41))
	}
	return frame
}

// paint sets the last channel of the areas to value.
func paint(frame *raster.Image, value float32, areas ...image.Rectangle) *raster.Image {
	for _, area := range areas {
		for i := range area.Dx() * area.Dy() {
			samplesAt(frame, area.Min.Add(image.Pt(i%area.Dx(), i/area.Dx())))[frame.Channels-1] = value
		}
	}
	return frame
}

func addBead(frame *raster.Image, x, y, sigma, peak float64) *raster.Image {
	for i, v := range frame.Pix {
		pixel := i / frame.Channels
		distance := math.Hypot(float64(pixel%frame.Width)-x, float64(pixel/frame.Width)-y) / sigma
		frame.Pix[i] = min(v+float32(math.Round(peak*math.Exp(-distance*distance/2))), raster.White)
	}
	return frame
}

func TestFaultsOfTheSensorAreMended(t *testing.T) {
	var ray []image.Rectangle
	for i := range 20 {
		ray = append(ray, square(image.Pt(30+i, 40+i/2), 1))
	}
	for name, c := range map[string]struct {
		areas []image.Rectangle
		count int
	}{
		"a pixel in the corner": {[]image.Rectangle{square(image.Pt(319, 319), 1)}, 1},
		"a cluster":             {[]image.Rectangle{square(image.Pt(9, 9), 3)}, 9},
		"a cosmic ray":          {ray, 20},
		"a row and a column":    {[]image.Rectangle{image.Rect(7, 0, 8, 320), image.Rect(0, 90, 100, 91)}, 419},
		"two columns":           {[]image.Rectangle{image.Rect(101, 0, 103, 320)}, 640},
	} {
		for _, channels := range []int{1, 3} {
			for _, value := range []float32{0, raster.White} {
				got, count := withoutHotPixels(paint(darkFrame(320, channels), value, c.areas...))
				if low, high := got.Extremes(); count != c.count || low < ground-20 || high > ground+20 {
					t.Errorf("%s of %v in %d channels: %d pixels are mended, to %v..%v", name, value, channels, count, low, high)
				}
			}
		}
	}
}

func TestWhatOpticsCanDrawStays(t *testing.T) {
	for _, sigma := range []float64{0.72, 1, 1.2, 2, 3} {
		for _, peak := range []float64{500, 3e4, 1e6, 1e7} { // The last two saturate.
			for _, shift := range []float64{0, 0.17, 0.33, 0.5} {
				if _, count := withoutHotPixels(addBead(darkFrame(128, 1), 50+shift, 61+shift, sigma, peak)); count > 0 {
					t.Errorf("a bead of σ %v and peak %v, shifted by %v, loses %d pixels", sigma, peak, shift, count)
				}
			}
		}
	}
	if _, count := withoutHotPixels(paint(darkFrame(128, 1), raster.White, square(image.Pt(9, 9), 6))); count > 0 {
		t.Errorf("a square loses %d pixels", count)
	}
}

func TestScalingDownHidesNoFaultAndSharpensNoBead(t *testing.T) {
	first := func(frame *raster.Image, keep bool) *raster.Image {
		settings := Settings{Grid: patches.Grid{Shape: patches.Shape{Side: 4}}, Size: 80, KeepOutliers: keep}
		blocks, err := Draw(t.Context(), settings, Image("a", frame))
		if err != nil {
			t.Fatal(err)
		}
		return raster.Of(blocks.First)
	}
	beads := addBead(darkFrame(320, 1), 101.5, 61.5, 1.2, 3e4)
	if !slices.Equal(first(beads, false).Pix, first(beads, true).Pix) {
		t.Error("the bead was changed")
	}
	faulty := paint(darkFrame(320, 1), raster.White, square(image.Pt(40, 40), 1), image.Rect(200, 0, 201, 320))
	if low, high := first(faulty, false).Extremes(); low < ground-20 || high > ground+20 {
		t.Errorf("the scaled frame spans %v..%v", low, high)
	}
}

func TestMendingSeesNothingOutsideTheRegion(t *testing.T) {
	region := raster.NewRegion(image.Pt(128, 128), func(x, _ int) bool { return x > 41 })
	for _, outside := range []float32{0, ground, raster.White} {
		frame := paint(darkFrame(128, 1), outside, image.Rect(0, 0, 42, 128))
		got, count := withoutHotPixels(paint(frame, raster.White, square(image.Pt(42, 9), 1)).Within(region))
		if mended := got.Row(9)[42]; count != 1 || math.Abs(float64(mended-ground)) > 20 {
			t.Errorf("beside %v, %d pixels are mended, and the hot one to %v", outside, count, mended)
		}
	}
}
