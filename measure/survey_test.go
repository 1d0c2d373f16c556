package measure

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/testimage"
	"github.com/patchdict/patchdict/patches"
	"github.com/patchdict/patchdict/samples"
)

func surveyOf(shape patches.Shape, images ...image.Image) *Survey {
	s := NewSurvey(shape, len(images))
	for _, img := range images {
		s.Add(img)
	}
	return s
}

func robustOf(t *testing.T, shape patches.Shape, images ...image.Image) *Robust {
	t.Helper()
	robust, err := surveyOf(shape, images...).Robust(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return robust
}

func throughJPEG(img image.Image, quality int) image.Image {
	var file bytes.Buffer
	jpeg.Encode(&file, img, &jpeg.Options{Quality: quality})
	decoded, _ := jpeg.Decode(&file)
	return decoded
}

// framed returns img within a white margin of odd widths.
func framed(img image.Image) image.Image {
	canvas := image.NewRGBA64(img.Bounds().Inset(-21))
	draw.Draw(canvas, canvas.Rect, image.NewUniform(color.White), image.Point{}, draw.Src)
	draw.Draw(canvas, img.Bounds(), img, img.Bounds().Min, draw.Src)
	return canvas
}

func gaussianNoise(side, channels int) *raster.Image {
	grey := raster.From(testimage.Draw(side, side, func(int, int) uint16 { return 1 << 15 }), channels)
	return testimage.Noisy(grey, 0.1)
}

// The references come from a NumPy program that takes the block at every pixel.
// The tolerance allows for the sample, and for another local minimum.
func TestRobustScoreOfTheSamples(t *testing.T) {
	references := map[string]float64{"camera": 2.831, "astronaut": 2.773, "brick": 2.539, "grass": 3.107,
		"gravel": 3.040}
	for name, want := range references {
		img, _ := samples.Image(name)
		if got := robustOf(t, patches.Shape{}, img).Sparsity; math.Abs(got-want) > 0.02 {
			t.Errorf("%s: got %.3f, want %.3f", name, got, want)
		}
	}
}

func TestNoiseScoresItsYardstickWhateverIsFlatBesideIt(t *testing.T) {
	halfWhite := gaussianNoise(300, 1)
	draw.Draw(halfWhite, image.Rect(0, 0, 300, 150), image.NewUniform(color.White), image.Point{}, draw.Src)
	for _, c := range []struct {
		shape patches.Shape
		img   image.Image
		want  float64 // This is r·Γ(r/2)/(√π·Γ((r+1)/2)), for r = n/4.
	}{
		{patches.Shape{}, gaussianNoise(300, 1), 3.2418},
		{patches.Shape{}, halfWhite, 3.2418},
		{patches.Shape{Side: 6}, gaussianNoise(300, 1), 2.4609},
		{patches.Shape{Side: 4, Color: true}, gaussianNoise(300, 3), 2.8221},
	} {
		got := robustOf(t, c.shape, c.img)
		if math.Abs(got.Noise-c.want) > 1e-4 || math.Abs(got.Sparsity-c.want) > 0.02 {
			t.Errorf("%+v: got %+v, want %v", c.shape, got, c.want)
		}
	}
}

func TestRobustScoreHoldsStillUnderWhatOnlyChangesTheFile(t *testing.T) {
	photo := testimage.Photo(300, 300, 1)
	want := robustOf(t, patches.Shape{}, photo).Sparsity
	for change, images := range map[string][]image.Image{
		"JPEG":     {throughJPEG(photo, 75)},
		"noise":    {testimage.Noisy(photo, 2.0/255)},
		"negative": {testimage.Draw(300, 300, func(x, y int) uint16 { return ^photo.RGBA64At(x, y).R })},
		"margin":   {framed(photo)},
		"twice":    {photo, photo},
	} {
		// Photos differ from each other by about 0.15.
		if got := robustOf(t, patches.Shape{}, images...).Sparsity; math.Abs(got-want) > 0.03 {
			t.Errorf("%s: from %.3f to %.3f", change, want, got)
		}
	}
}

func TestALargePictureIsScoredFromBandsOfIt(t *testing.T) {
	photo := testimage.Photo(300, 300, 1)
	mirrored := testimage.Draw(2400, 2100, func(x, y int) uint16 {
		return photo.RGBA64At(raster.Mirror(x%600, 300), y%300).R
	})
	// Its first two copies hold all that the rest do, but for the seam between rows of them.
	want := robustOf(t, patches.Shape{}, mirrored.Band(0, 600)).Sparsity
	if got := robustOf(t, patches.Shape{}, mirrored).Sparsity; math.Abs(got-want) > 0.04 {
		t.Errorf("got %.3f, want %.3f", got, want)
	}
}

func TestSeveralPicturesCountByTheirEnergy(t *testing.T) {
	photo, noise := testimage.Photo(300, 300, 1), gaussianNoise(300, 1)
	faint := testimage.Noise(300, 300, 1, 100, 1)
	alone := robustOf(t, patches.Shape{}, photo).Sparsity
	if got := robustOf(t, patches.Shape{}, faint, photo).Sparsity; math.Abs(got-alone) > 0.02 {
		t.Errorf("faint noise moved the score from %.3f to %.3f", alone, got)
	}
	if got := robustOf(t, patches.Shape{}, photo, noise).Sparsity; got < alone+0.1 || got > 3.2 {
		t.Errorf("with strong noise the score is %.3f", got)
	}
}

func TestTooLittleDetailHasNoScore(t *testing.T) {
	stripes := testimage.Noise(200, 1, 1, 1<<16, 1)
	for name, img := range map[string]image.Image{
		"empty":        image.NewGray(image.Rectangle{}),
		"flat":         image.NewGray(image.Rect(0, 0, 200, 200)),
		"black square": framed(image.NewGray(image.Rect(0, 0, 200, 200))),
		"tiny":         testimage.Photo(40, 40, 1),
		"ramp":         testimage.Draw(200, 200, func(x, y int) uint16 { return uint16(100*x + 70*y) }),
		"stripes": testimage.Draw(200, 200,
			func(x, y int) uint16 { return stripes.RGBA64At(x, 0).R/2 + uint16(y) }),
	} {
		if got := robustOf(t, patches.Shape{}, img); got != nil {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestJPEGGridIsFoundInThePixels(t *testing.T) {
	photo := testimage.Photo(200, 200, 3)
	cropped := throughJPEG(photo, 90).(*image.YCbCr).SubImage(image.Rect(3, 5, 190, 190))
	enlarged := func(times int) image.Image {
		return testimage.Draw(200, 200, func(x, y int) uint16 { return photo.RGBA64At(x/times, y/times).G })
	}
	for name, c := range map[string]struct {
		img  image.Image
		want bool
	}{
		"quality 40":         {throughJPEG(photo, 40), true},
		"quality 95":         {throughJPEG(photo, 95), true},
		"cropped and framed": {framed(cropped), true},
		"original":           {photo, false},
		"noise":              {gaussianNoise(200, 1), false},
		"doubled pixels":     {enlarged(2), false},
		"pixel art":          {enlarged(8), false},
	} {
		for _, color := range []bool{false, true} {
			if got := surveyOf(patches.Shape{Color: color}, c.img).JPEGGrid(); got != c.want {
				t.Errorf("%s, colour %t: got %t", name, color, got)
			}
		}
	}
}

func TestFlatShareCountsBlocksOfOneColour(t *testing.T) {
	y := mat.NewDense(12, 4, nil)
	rng := rand.New(rand.NewPCG(1, 1))
	for i := range 12 {
		y.SetRow(i, []float64{0, float64(i % 3), float64(i / 11), rng.Float64()})
	}
	if got := FlatShare(y, patches.Shape{Side: 2, Color: true}); got != 0.5 {
		t.Errorf("got %v", got)
	}
}
