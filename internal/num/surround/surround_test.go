package surround

import (
	"bytes"
	"image"
	"image/jpeg"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/testimage"
)

const side = 300

// framed returns a photo where isPicture is true, and the shade of around elsewhere, as a JPEG gives them back.
func framed(t *testing.T, isPicture func(x, y float64) bool, around func(x, y int) float64) *raster.Image {
	photo, rng := testimage.Photo(side, side, 1), rand.New(rand.NewPCG(1, 1))
	img := testimage.Draw(side, side, func(x, y int) uint16 {
		if isPicture(float64(x), float64(y)) {
			return testimage.Shade(0.15 + 0.7*photo.Share(photo.Row(y)[x]))
		}
		return testimage.Shade(around(x, y) + 0.004*rng.NormFloat64())
	})
	var file bytes.Buffer
	if err := jpeg.Encode(&file, img.Standard(), &jpeg.Options{Quality: 85}); err != nil {
		t.Fatal(err)
	}
	decoded, err := jpeg.Decode(&file)
	if err != nil {
		t.Fatal(err)
	}
	return raster.From(decoded, 1)
}

func plain(shade float64) func(x, y int) float64 { return func(int, int) float64 { return shade } }

// lettered returns strokes like those of text, in lines of 10 pixels that repeat every so many rows.
func lettered(paper, ink float64, every int) func(x, y int) float64 {
	return func(x, y int) float64 {
		if y%every >= every-14 && y%every < every-4 && x%60 < 45 && (x+y/3)%6 < 2 {
			return ink
		}
		return paper
	}
}

func turned(degrees, half float64) func(x, y float64) bool {
	sin, cos := math.Sincos(degrees * math.Pi / 180)
	return func(x, y float64) bool {
		x, y = x-side/2, y-side/2
		return max(math.Abs(x*cos+y*sin), math.Abs(y*cos-x*sin)) < half
	}
}

func TestASurroundIsLeftOutAndThePictureKept(t *testing.T) {
	dusty := func(x, y int) float64 {
		if x%37 < 2 && y%41 < 2 && x > 8 && y > 8 {
			return 0.3
		}
		return 0.97
	}
	captionInMargin := func(x, y int) float64 {
		if min(x, y) < 20 || max(x, y) >= 280 {
			return 1
		}
		return lettered(0, 1, 270)(x, y)
	}
	for name, c := range map[string]struct {
		isPicture func(x, y float64) bool
		around    func(x, y int) float64
	}{
		"a margin":              {func(x, _ float64) bool { return x >= 50 }, plain(0.97)},
		"a wide margin":         {func(_, y float64) bool { return y < 130 }, plain(0.97)},
		"a caption":             {func(_, y float64) bool { return y < 250 }, lettered(0, 1, 285)},
		"a caption in a margin": {func(x, y float64) bool { return min(x, y) >= 20 && x < 280 && y < 240 }, captionInMargin},
		"a caption in a rim":    {func(_, y float64) bool { return y < 250 || y >= side-2 }, lettered(0, 1, 285)},
		"a dusty scan, askew":   {turned(1.5, 125), dusty},
		"blank corners":         {turned(25, 150), plain(0)},
		"one blank corner":      {func(x, y float64) bool { return x+y > 100 }, plain(0)},
		"a round field":         {func(x, y float64) bool { return math.Hypot(x-150, y-150) < 140 }, plain(0.02)},
	} {
		img := Without(framed(t, c.isPicture, c.around))
		// The region keeps clear of the edge's blur, and loses no more than a narrow rim.
		const clear, rim = 1, 10
		strays, lost := 0, 0
		for i := range side * side {
			x, y := i%side, i/side
			deep := func(by float64) bool {
				x, y := float64(x), float64(y)
				return c.isPicture(x-by, y) && c.isPicture(x+by, y) && c.isPicture(x, y-by) && c.isPicture(x, y+by)
			}
			if img.Region.Has(x, y) && !deep(clear) {
				strays++
			} else if !img.Region.Has(x, y) && deep(rim) {
				lost++
			}
		}
		if strays > 0 || lost > 0 {
			t.Errorf("%s: %d pixels of the surround count, and %d of the picture do not", name, strays, lost)
		}
	}
}

func TestAMarginIsFoundAtAnyHeight(t *testing.T) {
	for _, height := range []int{1000, 1009} { // Equal steps through the second would all land in its first column.
		photo, rng := testimage.Photo(120, side, 1), rand.New(rand.NewPCG(1, 1))
		img := Without(testimage.Draw(120, height, func(x, y int) uint16 {
			if x < 20 {
				return testimage.Shade(0.97 + 0.004*rng.NormFloat64())
			}
			return testimage.Shade(0.7 * photo.Share(photo.Row(y % side)[x]))
		}))
		if img.Region.Has(10, 500) || !img.Region.Has(30, 500) {
			t.Errorf("at a height of %d, the part that counts is %v", height, img.Box())
		}
	}
}

func TestABackgroundIsNoSurround(t *testing.T) {
	never := func(_, _ float64) bool { return false }
	page := func(x, y int) float64 {
		if min(x, y) < 30 || max(x, y) >= 270 {
			return 0.97
		}
		return lettered(0.97, 0, 15)(x, y)
	}
	ring := func(x, y int) float64 { return min(0.97, math.Abs(math.Hypot(float64(x-150), float64(y-150))-130)/3) }
	objects := func(x, y float64) bool { return math.Hypot(math.Mod(x, 100)-50, math.Mod(y, 100)-50) < 25 }
	for name, img := range map[string]*raster.Image{
		"a photo":       testimage.Photo(side, side, 3),
		"a page":        framed(t, never, page),
		"a drawing":     framed(t, never, ring),
		"a few objects": framed(t, objects, plain(0.02)),
		"a white sky":   framed(t, func(x, y float64) bool { return y > 100+60*math.Sin(x/20) }, plain(0.97)),
	} {
		if got := Without(img); got.Region != nil {
			t.Errorf("%s: only %d pixels count", name, got.Area())
		}
	}
}

func TestOnlyARegionThatWasDrawnIsLeftAsItIs(t *testing.T) {
	img := framed(t, func(x, _ float64) bool { return x >= 50 }, plain(0.97))
	img.Region = raster.NewRegion(img.Size(), func(x, y int) bool { return x != 200 || y != 200 })
	if got := Without(img).Region; got.Has(200, 200) || got.Has(20, 20) || !got.Has(100, 100) {
		t.Error("a hole and a margin are not both left out")
	}
	img.Region.Drawn = true
	if got := Without(img); got.Area() != side*side-1 {
		t.Errorf("%d pixels count", got.Area())
	}
}

func TestAPageOfPureWhiteIsFoundOnBlack(t *testing.T) {
	onPage, text := turned(4, 125), lettered(1, 0.2, 30)
	got := Without(testimage.Draw(side, side, func(x, y int) uint16 {
		if onPage(float64(x), float64(y)) {
			return testimage.Shade(text(x, y))
		}
		return 0
	}))
	if area := got.Area(); area > 250*250 || area < 235*235 {
		t.Errorf("%d pixels count, of a page of 250×250", area)
	}
}

func TestTheGroundOfCrowdedSpotsIsNoSurround(t *testing.T) {
	const side = 128
	for seed := range uint64(40) {
		rng, img := rand.New(rand.NewPCG(seed, 1)), raster.Levels{White: 1}.New(side, side, 1)
		for range side * side / 80 {
			x, y := rng.IntN(side), rng.IntN(side)
			for i := range 169 {
				if p := image.Pt(x+i%13-6, y+i/13-6); p.In(img.Bounds()) {
					img.Row(p.Y)[p.X] += float32(math.Exp(-float64((i%13-6)*(i%13-6)+(i/13-6)*(i/13-6)) / 7))
				}
			}
		}
		for i, v := range img.Pix {
			img.Pix[i] = min(v, 1) + float32(0.005*rng.NormFloat64())
		}
		if got := Without(img); got.Region != nil {
			t.Errorf("seed %d: only %d pixels count", seed, got.Area())
		}
	}
}
