package restore_test

import (
	"context"
	"errors"
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/testimage"
	"github.com/patchdict/patchdict/patches"
	"github.com/patchdict/patchdict/restore"
	"github.com/patchdict/patchdict/restore/internal/inpaint"
)

// inpaintMethods are the settings that suit both grey and colour images.
var inpaintMethods = map[string]restore.InpaintSettings{
	"learned":    {},
	"dictionary": {Dictionary: dict.DCT(patches.Shape{})},
}

// holeMask returns a mask for img that is white wherever missing says so.
func holeMask(img image.Image, missing func(x, y int) bool) *image.Gray {
	mask := image.NewGray(img.Bounds())
	for i := range mask.Pix {
		if missing(i%mask.Stride, i/mask.Stride) {
			mask.Pix[i] = math.MaxUint8
		}
	}
	return mask
}

// scatteredHoles returns a mask for img that hides about half of its pixels.
func scatteredHoles(img image.Image) *image.Gray {
	rng := rand.New(rand.NewPCG(1, 2))
	return holeMask(img, func(int, int) bool { return rng.IntN(2) == 0 })
}

// inpainted fills a copy of img that has NaN in its holes, and checks that nothing else changes.
func inpainted(t *testing.T, img *raster.Image, mask *image.Gray, settings restore.InpaintSettings) *raster.Image {
	t.Helper()
	holed := img.Levels.New(img.Width, img.Height, img.Channels)
	for i, sample := range img.Pix {
		holed.Pix[i] = sample
		if mask.Pix[i/img.Channels] != 0 {
			holed.Pix[i] = float32(math.NaN())
		}
	}
	result, err := restore.Inpaint(t.Context(), holed, mask, settings)
	if err != nil {
		t.Fatal(err)
	}
	filled := result.(*raster.Image)
	if filled.Levels != img.Levels || filled.Channels != img.Channels {
		t.Fatalf("got %+v and %d channels", filled.Levels, filled.Channels)
	}
	for i, sample := range filled.Pix {
		changed := mask.Pix[i/img.Channels] == 0 && math.Float32bits(sample) != math.Float32bits(img.Pix[i])
		if changed || math.IsNaN(float64(sample)) || img.Whole && sample != float32(uint16(sample)) {
			t.Fatalf("sample %d went from %v to %v", i, img.Pix[i], sample)
		}
	}
	return filled
}

// diffused fills the holes of img with the mean of their four neighbours, until that settles.
func diffused(img *raster.Image, mask *image.Gray) *raster.Image {
	out := img.Levels.New(img.Width, img.Height, img.Channels)
	for range 100 {
		for i := range out.Pix {
			pixel, c := i/img.Channels, i%img.Channels
			at := func(dx, dy int) float32 {
				x, y := raster.Mirror(pixel%img.Width+dx, img.Width), raster.Mirror(pixel/img.Width+dy, img.Height)
				return out.Row(y)[x*img.Channels+c]
			}
			if mask.Pix[pixel] == 0 {
				out.Pix[i] = img.Pix[i]
			} else {
				out.Pix[i] = (at(-1, 0) + at(1, 0) + at(0, -1) + at(0, 1)) / 4
			}
		}
	}
	return out
}

func TestInpaintBeatsDiffusion(t *testing.T) {
	if testing.Short() {
		t.Skip("slow")
	}
	for _, c := range []struct {
		channels   int
		dictionary *dict.Dictionary
		leastGain  float64 // leastGain is in dB. The first guess alone is worse than diffusion.
	}{
		{1, nil, 1.5}, {3, nil, 1.5},
		// The DCT has no slanted edges, so it gains less.
		{1, dict.DCT(patches.Shape{}), 0}, {3, dict.DCT(patches.Shape{}), 0},
		{3, dict.DCT(patches.Shape{Color: true}), 0},
	} {
		img := testimage.Photo(96, 80, c.channels)
		mask := scatteredHoles(img)
		filled := inpainted(t, img, mask, restore.InpaintSettings{Dictionary: c.dictionary})
		gain := psnr(t, filled, img) - psnr(t, diffused(img, mask), img)
		if gain <= c.leastGain {
			t.Errorf("%d channels, dictionary %v: the gain is %.2f dB", c.channels, c.dictionary != nil, gain)
		}
	}
}

func TestInpaintUsesTheAtomsGiven(t *testing.T) {
	// Any block of these stripes is a flat one plus a sine and a cosine.
	angle := func(x, y int) float64 { return 1.9*float64(x) + 0.8*float64(y) }
	img := testimage.Draw(48, 48, func(x, y int) uint16 { return testimage.Shade(0.5 + 0.3*math.Sin(angle(x, y))) })
	atoms := mat.NewDense(64, 4, nil) // The third atom repeats the first, and the fourth is zero.
	for i := range 64 {
		sin, cos := math.Sincos(angle(i%8, i/8))
		atoms.SetRow(i, []float64{sin, 100 * cos, sin, 0})
	}
	mask := holeMask(img, func(x, y int) bool { return x >= 20 && x < 22 && y >= 10 && y < 38 })
	filled := inpainted(t, img, mask, restore.InpaintSettings{Dictionary: &dict.Dictionary{Atoms: atoms}})
	for i, sample := range filled.Pix {
		// The ridge and the first guess pull the stripes in by a few hundredths of their amplitude.
		if math.Abs(float64(sample-img.Pix[i])) > 0.05*0.3*raster.White {
			t.Fatalf("sample %d is %v, want %v", i, sample, img.Pix[i])
		}
	}
}

func TestInpaintCarriesAnEdgeThroughAWideHole(t *testing.T) {
	img := testimage.Draw(128, 128, func(x, _ int) uint16 { return uint16(10000 + 40000*min(x/61, 1)) })
	mask := holeMask(img, func(x, y int) bool { return x >= 44 && x < 84 && y >= 44 && y < 84 })
	middle := inpainted(t, img, mask, restore.InpaintSettings{}).Row(64)
	// A blur leaves little more than half of the step between these two pixels.
	if step := middle[66] - middle[55]; step < 0.75*40000 {
		t.Errorf("the step is %v: %v", step, middle[44:84])
	}
}

func TestInpaintLeavesNoSeamInAWideHole(t *testing.T) {
	// Two tiles meet at x = 150, where the hole must bridge a ramp.
	img := testimage.Draw(300, 16, func(x, _ int) uint16 { return uint16(10000 + 100*x) })
	mask := holeMask(img, func(x, _ int) bool { return x >= 110 && x < 190 })
	row := inpainted(t, img, mask, restore.InpaintSettings{}).Row(8)
	seam, beside := row[150]-row[149], row[149]-row[148]
	if math.Abs(float64(seam-beside)) > 50 { // That is half the ramp's own step.
		t.Errorf("the step is %v at the seam and %v beside it", seam, beside)
	}
}

func TestInpaintDoesNotDependOnTheUnits(t *testing.T) {
	img := testimage.Photo(64, 64, 1)
	dim := raster.Levels{White: raster.White}.New(64, 64, 1)
	for i, sample := range img.Pix {
		dim.Pix[i] = sample/16 + 1000
	}
	mask := scatteredHoles(img)
	for name, settings := range inpaintMethods {
		got := psnr(t, inpainted(t, dim, mask, settings), dim) - 20*math.Log10(16)
		want := psnr(t, inpainted(t, img, mask, settings), img)
		if math.Abs(got-want) > 0.1 { // Only the ordinary picture is rounded and clipped.
			t.Errorf("%s: got %.2f dB, want %.2f", name, got, want)
		}
	}
}

func TestInpaintSpreadsASinglePixel(t *testing.T) {
	sizes := []image.Point{{1, 1}, {2, 1}, {1, 19}, {37, 21}}
	if testing.Short() {
		sizes = sizes[:3]
	}
	for name, settings := range inpaintMethods {
		for _, size := range sizes {
			img := testimage.Draw(size.X, size.Y, func(int, int) uint16 { return 12345 })
			mask := holeMask(img, func(x, y int) bool { return x+y > 0 })
			if !slices.Equal(inpainted(t, img, mask, settings).Pix, img.Pix) {
				t.Errorf("%s, %v: the image is not flat", name, size)
			}
		}
	}
}

func TestInpaintIsTheSameOnAnyNumberOfCores(t *testing.T) {
	img := testimage.Photo(300, unlessShort(24, 4), 1) // It has two tiles.
	mask := scatteredHoles(img)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for name, settings := range inpaintMethods {
		runtime.GOMAXPROCS(1)
		want := inpainted(t, img, mask, settings)
		runtime.GOMAXPROCS(4)
		if !slices.Equal(inpainted(t, img, mask, settings).Pix, want.Pix) {
			t.Errorf("%s: the results differ", name)
		}
	}
}

func TestInpaintTakesBrighterThanHalfAsMissing(t *testing.T) {
	img := testimage.Draw(3, 1, func(x, _ int) uint16 { return uint16(1000 + 5000*(x/2)) })
	bounds := image.Rect(5, 7, 8, 8)
	grey, rgba := image.NewGray(bounds), image.NewRGBA(bounds)
	for _, shade := range []uint8{127, 128} {
		grey.Set(7, 7, color.Gray{Y: shade})
		rgba.Set(7, 7, color.Gray{Y: shade})
		for _, mask := range []image.Image{grey, rgba} {
			filled, err := restore.Inpaint(t.Context(), img, mask, restore.InpaintSettings{})
			if err != nil {
				t.Fatal(err)
			}
			if got := filled.(*raster.Image).Pix; slices.Equal(got, img.Pix) != (shade == 127) {
				t.Errorf("%d in an %T gives %v", shade, mask, got)
			}
		}
	}
}

func TestInpaintNamesWhatItRefuses(t *testing.T) {
	img, infinite := testimage.Photo(16, 16, 1), testimage.Noise(16, 16, 1, 256, 1)
	infinite.Row(3)[2] = float32(math.Inf(1))
	empty := image.NewGray(img.Bounds())
	broken := dict.DCT(patches.Shape{})
	broken.Atoms.Set(1, 1, math.NaN())
	for _, c := range []struct {
		want       string
		img, mask  image.Image
		dictionary *dict.Dictionary
	}{
		{"no mask", img, nil, nil},
		{"another size", img, image.NewGray(image.Rect(0, 0, 16, 15)), nil},
		{"covers everything", img, holeMask(img, func(int, int) bool { return true }), nil},
		{"(2, 3) is +Inf", infinite, empty, nil},
		{"in colour", img, empty, dict.DCT(patches.Shape{Color: true})},
		{"not square", img, empty, &dict.Dictionary{Atoms: mat.NewDense(7, 2, nil)}},
		{"not finite", img, empty, broken},
	} {
		_, err := restore.Inpaint(t.Context(), c.img, c.mask, restore.InpaintSettings{Dictionary: c.dictionary})
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func TestInpaintReportsProgressAndStops(t *testing.T) {
	img := testimage.Photo(32, 32, 1)
	for name, settings := range inpaintMethods {
		var reports []float64
		settings.Progress = func(done float64) { reports = append(reports, done) }
		inpainted(t, img, scatteredHoles(img), settings)
		if !risesToOne(reports) {
			t.Errorf("%s: the progress was %v", name, reports)
		}
		ctx, cancel := context.WithCancel(t.Context())
		settings.Progress = func(float64) { cancel() }
		_, err := restore.Inpaint(ctx, img, scatteredHoles(img), settings)
		cancel()
		if !errors.Is(err, context.Canceled) {
			t.Errorf("%s, cancelled: got %v", name, err)
		}
	}
}

// The Laplacian of a cubic's Laplacian is 0, so the fill that bends least gives it back.
func TestHolesInASmoothSurfaceFollowIt(t *testing.T) {
	for step, levels := range map[float64]raster.Levels{0: {White: 65535}, 1: raster.Ordinary, 257: raster.Ordinary} {
		img := levels.New(96, 80, 1)
		for i := range img.Pix {
			x, y := float64(i%96-45), float64(i/96-40)
			height := 9000 + 8*x*x + 11*y*y + 0.05*x*x*y
			if step > 0 {
				height = step * math.Round(height/step)
			}
			img.Pix[i] = float32(height)
		}
		mask := holeMask(img, func(x, y int) bool {
			return math.Hypot(float64(x-50), float64(y-40)) < 20 || x/4 == 2 && y/4 == 3
		})
		worst := 0.0
		for i, sample := range inpainted(t, img, mask, restore.InpaintSettings{}).Pix {
			worst = max(worst, math.Abs(float64(sample-img.Pix[i])))
		}
		if worst > max(3*step, 1) {
			t.Errorf("in steps of %v: a pixel is off by %v", step, worst)
		}
	}
}

// Soft spots are as smooth as a height map, but bending carries the slope of one far into a hole.
func TestSoftSpotsAreFilledNoWorseThanByTheLearnedBases(t *testing.T) {
	for _, seed := range []uint64{3, 4, 12} {
		rng := rand.New(rand.NewPCG(seed, 0))
		img := raster.Levels{White: 255}.New(64, 64, 1)
		for range 12 {
			x, y := 64*rng.Float64(), 64*rng.Float64()
			for i := range img.Pix {
				distance := math.Hypot(float64(i%64)-x, float64(i/64)-y)
				img.Pix[i] += float32(100 * math.Exp(-distance*distance/32))
			}
		}
		mask := holeMask(img, func(x, y int) bool { return math.Hypot(float64(x-30), float64(y-32)) < 12 })
		holed := inpaint.Holed{Image: img}
		for _, level := range mask.Pix {
			holed.Missing = append(holed.Missing, level > 0)
		}
		learned, err := inpaint.Fill(context.Background(), holed, inpaint.Learned(0), nil)
		if err != nil {
			t.Fatal(err)
		}
		miss := func(filled *raster.Image) (length float64) {
			for i, sample := range filled.Pix {
				length = math.Hypot(length, float64(sample-img.Pix[i]))
			}
			return length
		}
		if got, most := miss(inpainted(t, img, mask, restore.InpaintSettings{})), miss(learned); got > most {
			t.Errorf("seed %d: the fill is off by %.0f, and that of the learned bases by %.0f", seed, got, most)
		}
	}
}
