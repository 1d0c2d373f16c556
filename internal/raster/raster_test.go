package raster

import (
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"golang.org/x/image/draw"
)

func noise(width, height, channels int) *Image {
	rng := rand.New(rand.NewPCG(1, 1))
	m := New(width, height, channels)
	for i := range m.Pix {
		m.Pix[i] = float32(rng.IntN(256) * step8)
	}
	return m
}

func TestAPictureIsScaledAsXImageScalesIt(t *testing.T) {
	for _, size := range []image.Point{{120, 90}, {80, 60}, {101, 47}, {1, 1}} {
		for _, channels := range []int{1, 3} {
			m := noise(240, 180, channels)
			narrow, want := New(size.X, m.Height, channels), New(size.X, size.Y, channels)
			draw.CatmullRom.Scale(narrow, narrow.Bounds(), m, m.Bounds(), draw.Src, nil)
			draw.CatmullRom.Scale(want, want.Bounds(), narrow, narrow.Bounds(), draw.Src, nil)
			if !slices.Equal(m.Scale(size).Pix, want.Pix) {
				t.Errorf("%v with %d channels differs", size, channels)
			}
		}
	}
}

func TestMeasuredDataIsNeitherRoundedNorClipped(t *testing.T) {
	m := Levels{White: 1e6}.New(40, 40, 3)
	for i := range m.Pix {
		m.Pix[i] = []float32{-0.25, 0.5, 2e6}[i%3]
	}
	small := m.Scale(image.Pt(13, 13))
	if !slices.Equal(small.Pix[:3], m.Pix[:3]) || !small.Overshoots() {
		t.Errorf("scaling gave %v", small.Pix[:3])
	}
	if got := float64(From(m, 1).Pix[0]); math.Abs(got-(-0.25*0.299+0.5*0.587+2e6*0.114)) > 0.02 { // a float32's step
		t.Errorf("the luma is %v", got)
	}
	if c := m.RGBA64At(0, 0); c.R != 0 || c.B != White {
		t.Errorf("it is drawn as %v", c)
	}
}

func TestEverySampleIsRoundedToItsNearest8BitLevel(t *testing.T) {
	m := New(256, 256, 1)
	for i := range m.Pix {
		m.Pix[i] = float32(i)
	}
	m.RoundTo8()
	for i, got := range m.Pix {
		if want := math.Round(float64(i)/step8) * step8; float64(got) != want {
			t.Fatalf("%d became %v, want %v", i, got, want)
		}
	}
}

func TestMeanSquareErrorIsThatOfTheShares(t *testing.T) {
	m := noise(7, 5, 3).WithLevels(Levels{Black: 700, White: 9000})
	reversed := m.New(7, 5, 3)
	copy(reversed.Pix, m.Pix)
	slices.Reverse(reversed.Pix)
	for _, reference := range []*Image{reversed, reversed.WithLevels(Levels{Black: -9, White: 500})} {
		want := 0.0
		for i, v := range m.Pix {
			want += math.Pow(m.Share(v)-reference.Share(reference.Pix[i]), 2) / float64(len(m.Pix))
		}
		if got := m.MeanSquareError(reference); math.Abs(got/want-1) > 1e-12 {
			t.Errorf("%+v: got %v, want %v", reference.Levels, got, want)
		}
	}
}

func TestPartOfAJPEGKeepsItsColours(t *testing.T) {
	whole := image.NewYCbCr(image.Rect(0, 0, 10, 8), image.YCbCrSubsampleRatio420)
	for _, plane := range [][]byte{whole.Y, whole.Cb, whole.Cr} {
		rand.NewChaCha8([32]byte{}).Read(plane)
	}
	area := image.Rect(3, 1, 9, 6)
	m := From(whole.SubImage(area), 3)
	for y := range m.Height {
		for x := range m.Width {
			c := whole.YCbCrAt(area.Min.X+x, area.Min.Y+y)
			r, g, b := color.YCbCrToRGB(c.Y, c.Cb, c.Cr)
			if got := color.RGBAModel.Convert(m.At(x, y)); got != (color.RGBA{r, g, b, 255}) {
				t.Fatalf("(%d, %d) is %v, want %v", x, y, got, []uint8{r, g, b})
			}
		}
	}
}

func TestMeasuredDataIsPackedFromBlackToWhite(t *testing.T) {
	m := Levels{Black: -1, White: 4}.New(3, 1, 1)
	copy(m.Pix, []float32{-2, 0, 9})
	for deep, want := range map[bool][]byte{false: {0, 51, 255}, true: {0, 0, 51, 51, 255, 255}} {
		got := make([]byte, len(want))
		m.PackRow(got, 0, deep)
		if !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

func TestRGBAIsConvertedAsAnyOtherImage(t *testing.T) {
	src := image.NewRGBA(image.Rect(-1, 2, 6, 7))
	for i := range src.Pix {
		src.Pix[i] = uint8(37 * i)
	}
	for _, channels := range []int{1, 3} {
		if got, want := From(src, channels), From(struct{ image.Image }{src}, channels); !slices.Equal(got.Pix, want.Pix) {
			t.Errorf("got %v, want %v", got.Pix, want.Pix)
		}
	}
}
