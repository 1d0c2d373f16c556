package imagefile

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/patchdict/patchdict/internal/format/metadata"
	"github.com/patchdict/patchdict/internal/format/npyfile"
	"github.com/patchdict/patchdict/internal/format/npyfile/entries"
	"github.com/patchdict/patchdict/internal/format/tifffile"
	"github.com/patchdict/patchdict/internal/testimage"
	"github.com/patchdict/patchdict/internal/warning"
)

// counting returns 0, 1, 2 and so on.
func counting[T uint8 | uint16 | float32 | float64](count int) []T {
	values := make([]T, count)
	for i := range values {
		values[i] = T(i)
	}
	return values
}

// tiffOf returns a TIFF of the samples, which lie pixel after pixel.
func tiffOf[T float32 | float64](s tifffile.Stack, samples []T) []byte {
	var file bytes.Buffer
	w := tifffile.NewWriter(&file, s)
	for frame := range slices.Chunk(samples, len(samples)/s.Frames) {
		values := make([]float64, len(frame))
		for i, v := range frame {
			if s.Planar {
				i = i%s.Channels*s.Height*s.Width + i/s.Channels
			}
			values[i] = float64(v)
		}
		w.WriteFrame(slices.Chunk(values, s.Width))
	}
	return file.Bytes()
}

// countingTIFF returns a 16-bit TIFF whose samples count up.
func countingTIFF(frames, height, width, channels int, m metadata.Metadata) []byte {
	s := tifffile.Stack{Frames: frames, Height: height, Width: width, Channels: channels, Type: entries.Uint16}
	s.Metadata = m
	return tiffOf(s, counting[float32](frames*height*width*channels))
}

// carry copies a file to one of the given kind, and returns that with the warnings.
func carry(t *testing.T, options Options, content []byte, kind Output) (file []byte, said string) {
	t.Helper()
	f, err := mustOpen(t, options, content).CarriedTo(kind)
	var out bytes.Buffer
	if err == nil {
		err = kind.EncodeFrames(&out, f.Frames, f.Each(StoredChannels, 0))
	}
	if err != nil {
		t.Fatal(err)
	}
	p, _ := f.Read(StoredChannels, 0)
	return out.Bytes(), fmt.Sprint(p.Warnings(), kind.Warnings(p))
}

// arrayIn returns the shape and the values of a .npy.
func arrayIn(file []byte) (shape []int, values []float64) {
	array, _ := npyfile.Open(bytes.NewReader(file))
	values, _ = array.Read(entries.Count(array.Shape))
	return array.Shape, values
}

func TestSeparateChannelsAreFramesAndComeBackInTheirShape(t *testing.T) {
	const height, width = 10, 9
	for _, n := range []int{2, 4, 5, 8} {
		axes := fmt.Sprintf("(%d, %d, %d)", height, width, n)
		shape := fmt.Sprintf(`{"shape": [%d, %d, %d]}`, height, width, n)
		for kind, content := range map[string][]byte{
			"array":         numpy("<u2", "False", axes, counting[uint16](height*width*n)...),
			"TIFF":          countingTIFF(1, height, width, n, metadata.Metadata{Separate: true}),
			"planar TIFF":   countingTIFF(1, height, width, n, metadata.Metadata{Separate: true, Planar: true}),
			"rows as pages": countingTIFF(height, width, n, 1, metadata.Metadata{Description: shape}),
		} {
			frames, p := valuesOf(t, Options{}, content)
			if len(frames) != n || p.Warnings()[0].Code != warning.SeparateChannels {
				t.Fatalf("%s of %d: %d frames, with %v", kind, n, len(frames), p.Warnings())
			}
			for c, frame := range frames {
				for pixel, v := range frame {
					if v != float64(pixel*n+c) {
						t.Fatalf("%s of %d: channel %d of pixel %d is %v", kind, n, c, pixel, v)
					}
				}
			}
			want := []int{height, width, n}
			if kind == "planar TIFF" {
				want = []int{n, height, width}
			}
			file, _ := carry(t, Options{}, content, ".npy")
			got, values := arrayIn(file)
			if !slices.Equal(got, want) || slices.IsSorted(values) == (kind == "planar TIFF") {
				t.Errorf("%s of %d came back as %v, %v", kind, n, got, values[:4])
			}
			file, _ = carry(t, Options{}, content, ".tif")
			if again, _ := valuesOf(t, Options{}, file); !slices.EqualFunc(again, frames, slices.Equal) {
				t.Errorf("%s of %d changed in a TIFF", kind, n)
			}
			if Output(".png").Holds(p, n) == nil {
				t.Errorf("%s of %d fits a PNG", kind, n)
			}
		}
	}
}

func TestChannelsAreGuessedUnlessTheyAreStated(t *testing.T) {
	const side = 96
	photo, rng := testimage.Photo(side, side, 3), rand.New(rand.NewPCG(1, 2))
	array := func(value func(x, y, c int) float32, sigmas ...float64) []byte {
		var values []float32
		for i := range side * side * 3 {
			values = append(values, value(i/3%side, i/3/side, i%3)+float32(sigmas[i%3]*rng.NormFloat64()))
		}
		return numpy("<f4", "False", fmt.Sprintf("(%d, %d, 3)", side, side), values...)
	}
	colours := func(x, y, c int) float32 { return photo.Row(y)[3*x+c] }
	black := func(int, int, int) float32 { return 0 }
	fourBytes := numpy[uint8]("|u1", "False", "(1, 1, 4)", 1, 2, 3, 255)
	floats := func(pixel ...float32) []byte { return numpy("<f4", "False", "(1, 1, 4)", pixel...) }
	tinted := func(x, y, c int) float32 { return photo.Row(y)[3*x] / float32(1+3*c) }
	stains := func(x, y, c int) float32 { return photo.Luma([]int{x, y, side - 1 - x}[c], []int{y, x, y}[c]) }
	rgba := func(description string, alpha float32) []byte {
		s := tifffile.Stack{Frames: 1, Height: 1, Width: 1, Channels: 4, Type: entries.Uint16}
		s.Description = description
		return tiffOf(s, []float32{100, 200, 300, alpha})
	}
	const byPython = `{"shape": [1, 1, 4]}`
	bands := countingTIFF(1, 2, 2, 3, metadata.Metadata{Separate: true})
	for name, c := range map[string]struct {
		content []byte
		choice  Channels
		frames  int
		code    warning.Code
	}{
		"a photo":              {array(colours, 0, 0, 0), AutoChannels, 1, ""},
		"a noisy photo":        {array(colours, 4000, 5000, 6000), AutoChannels, 1, ""},
		"only noise":           {array(black, 5, 5, 5), AutoChannels, 1, ""},
		"a red photo":          {array(tinted, 0, 0, 0), AutoChannels, 1, ""},
		"unequal noise":        {array(colours, 500, 2000, 10000), AutoChannels, 3, warning.SeparateChannels},
		"three stains":         {array(stains, 2000, 2000, 2000), AutoChannels, 3, warning.SeparateChannels},
		"stains as colours":    {array(stains, 0, 0, 0), ColorChannels, 1, ""},
		"8 bits":               {numpy[uint8]("|u1", "False", "(1, 1, 3)", 1, 2, 3), AutoChannels, 1, ""},
		"8 bits with alpha":    {fourBytes, AutoChannels, 1, warning.AlphaChannel},
		"floats with alpha":    {floats(0, .2, .3, 1), AutoChannels, 1, warning.AlphaChannel},
		"four floats":          {floats(1, 1, 1, .9), AutoChannels, 4, warning.SeparateChannels},
		"8 bits apart":         {fourBytes, SeparateChannels, 4, ""},
		"a PNG apart":          {asPNG(photo), SeparateChannels, 3, ""},
		"a grey PGM apart":     {[]byte("P2 1 1 7 0"), SeparateChannels, 1, ""},
		"bands":                {bands, AutoChannels, 3, warning.SeparateChannels},
		"bands as colours":     {bands, ColorChannels, 1, ""},
		"stated alpha":         {rgba("", 400), AutoChannels, 1, warning.Transparent},
		"stated alpha apart":   {rgba("", 400), SeparateChannels, 4, ""},
		"counts from tifffile": {rgba(byPython, 400), AutoChannels, 4, warning.SeparateChannels},
		"alpha from tifffile":  {rgba(byPython, 50000), AutoChannels, 1, warning.AlphaChannel},
	} {
		frames, p := valuesOf(t, Options{Channels: c.choice}, c.content)
		said := slices.DeleteFunc(p.Warnings(), func(w warning.Warning) bool { return w.Code == warning.GuessedRange })
		if len(frames) != c.frames || append(said, warning.Warning{})[0].Code != c.code {
			t.Errorf("%s: %d frames, with %v", name, len(frames), said)
		}
	}
	two, _ := StatBytes("a", countingTIFF(1, 2, 2, 2, metadata.Metadata{Separate: true}))
	if _, err := two.Alone(Options{Channels: ColorChannels}); !strings.Contains(fmt.Sprint(err), "2 channels") {
		t.Errorf("two channels as colours gave %v", err)
	}
}

func TestAPhotoTakenApartIsPutTogether(t *testing.T) {
	want := asPNG(testimage.Photo(20, 10, 3).Standard())
	if got, _ := carry(t, Options{Channels: SeparateChannels}, want, ".png"); !bytes.Equal(got, want) {
		t.Error("the file differs")
	}
}

func TestAHoleLiesInOneSeparateChannel(t *testing.T) {
	h, _ := StatBytes("a", numpy("<f8", "False", "(1, 2, 4)", 1, 2, math.NaN(), 4, 5, 6, 7, 8))
	if _, err := h.Alone(Options{}); !strings.Contains(fmt.Sprint(err), "channel 3") {
		t.Errorf("got %v", err)
	}
	f, _ := h.Alone(Options{Holes: true})
	var holed []bool
	for p := range f.Each(StoredChannels, 0) {
		holed = append(holed, p.Holes != nil)
	}
	if !slices.Equal(holed, []bool{false, false, true, false}) {
		t.Errorf("got %v", holed)
	}
}
