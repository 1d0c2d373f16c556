package gifframes

import (
	"bytes"
	"errors"
	"image"
	"image/color"
	"image/gif"
	"io"
	"math/rand/v2"
	"slices"
	"testing"
)

// randomAnimation has frames anywhere on the canvas, with every disposal, and
// with the global palette or one of their own that may have a transparent colour.
func randomAnimation(rng *rand.Rand) *gif.GIF {
	palette := func() (colours color.Palette) {
		for range 2 + rng.IntN(255) {
			colours = append(colours, color.RGBA{uint8(rng.Uint32()), uint8(rng.Uint32()), uint8(rng.Uint32()), 255})
		}
		return colours
	}
	global := palette()
	g := &gif.GIF{Config: image.Config{ColorModel: global, Width: 1 + rng.IntN(30), Height: 1 + rng.IntN(30)}}
	for range 1 + rng.IntN(6) {
		x, y := rng.IntN(g.Config.Width), rng.IntN(g.Config.Height)
		area := image.Rect(x, y, x+1+rng.IntN(g.Config.Width-x), y+1+rng.IntN(g.Config.Height-y))
		frame := image.NewPaletted(area, global)
		if rng.IntN(2) == 0 {
			frame.Palette = palette()
			frame.Palette[0] = color.RGBA{}
		}
		for i := range frame.Pix {
			frame.Pix[i] = uint8(rng.IntN(2) * rng.IntN(len(frame.Palette)))
		}
		g.Image = append(g.Image, frame)
		g.Delay = append(g.Delay, 0)
		g.Disposal = append(g.Disposal, byte(rng.IntN(4)))
	}
	return g
}

func encoded(t testing.TB, g *gif.GIF) []byte {
	var file bytes.Buffer
	if err := gif.EncodeAll(&file, g); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

// shown finds a pixel without a canvas, by looking back for the frame that left it.
func shown(g *gif.GIF, last int, at image.Point) color.Color {
	for k := last; k >= 0; k-- {
		if !at.In(g.Image[k].Rect) || k < last && g.Disposal[k] == gif.DisposalPrevious {
			continue
		}
		if k < last && g.Disposal[k] == gif.DisposalBackground {
			break
		}
		if c := g.Image[k].At(at.X, at.Y); c != (color.RGBA{}) {
			return c
		}
	}
	return color.RGBA{}
}

// decodable returns the number of frames that Each yields, and its error.
func decodable(file []byte) (count int, err error) {
	for _, err := range Each(bytes.NewReader(file)) {
		if err != nil {
			return count, err
		}
		count++
	}
	return count, nil
}

func TestRandomAnimationsAreShownRightly(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for trial := range 200 {
		g := randomAnimation(rng)
		file := encoded(t, g)
		k := 0
		for frame, err := range Each(bytes.NewReader(file)) {
			if err != nil || frame.Bounds() != image.Rect(0, 0, g.Config.Width, g.Config.Height) {
				t.Fatalf("trial %d: frame %d is not the canvas: %v", trial, k, err)
			}
			for i := range g.Config.Width * g.Config.Height {
				at := image.Pt(i%g.Config.Width, i/g.Config.Width)
				if got, want := frame.At(at.X, at.Y), shown(g, k, at); got != want {
					t.Fatalf("trial %d: frame %d has %v at %v, not %v", trial, k, got, at, want)
				}
			}
			k++
		}
		if count, err := Count(bytes.NewReader(file)); err != nil || count != len(g.Image) || k != count {
			t.Fatalf("trial %d: of %d frames, %d are counted and %d shown: %v", trial, len(g.Image), count, k, err)
		}
	}
}

func TestACutFileKeepsItsWholeFrames(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for range 50 {
		g := randomAnimation(rng)
		file := encoded(t, g)
		frames := len(g.Image)
		if count, err := decodable(file[:len(file)-1]); count != frames || err != nil {
			t.Fatalf("without the trailer, %d of %d frames are shown: %v", count, frames, err)
		}
		cut := file[:len(file)-2-rng.IntN(10)] // A frame has more than ten bytes.
		count, err := Count(bytes.NewReader(cut))
		if count != frames-1 || (err != nil) != (count == 0) {
			t.Fatalf("%d frames are counted of %d whole ones: %v", count, frames-1, err)
		}
		count, err = decodable(cut)
		if count != frames-1 || !errors.Is(err, io.ErrUnexpectedEOF) {
			t.Fatalf("%d frames are shown of %d whole ones: %v", count, frames-1, err)
		}
	}
}

func TestEachMayBeLeftEarly(t *testing.T) {
	file := encoded(t, randomAnimation(rand.New(rand.NewPCG(1, 1))))
	calls := 0
	Each(bytes.NewReader(slices.Concat(file[:len(file)-1], []byte("junk"))))(func(image.Image, error) bool {
		calls++
		return false
	})
	if calls != 1 {
		t.Errorf("%d frames were yielded to a loop that wanted one", calls)
	}
}

func FuzzEach(f *testing.F) {
	rng := rand.New(rand.NewPCG(5, 6))
	for range 4 {
		f.Add(encoded(f, randomAnimation(rng)))
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		count, err := Count(bytes.NewReader(file))
		if (count == 0) != (err != nil) {
			t.Fatalf("%d frames: %v", count, err)
		}
		if screen, _ := gif.DecodeConfig(bytes.NewReader(file)); int64(screen.Width)*int64(screen.Height) > 1<<16 {
			return // Callers check the size first.
		}
		if got, err := decodable(file); got > count || err == nil && got != count {
			t.Fatalf("%d frames are counted and %d shown: %v", count, got, err)
		}
	})
}
