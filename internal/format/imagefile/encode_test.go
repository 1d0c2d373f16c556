package imagefile

import (
	"bytes"
	"image"
	"image/png"
	"io"
	"reflect"
	"runtime"
	"slices"
	"testing"

	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/testimage"
)

// forEveryFilter returns noise in which some rows repeat the one above, and some are of one colour.
func forEveryFilter(width, height, channels int) *raster.Image {
	m := testimage.Noise(width, height, channels, 1<<16, 1)
	for y := 2; y < height; y += 4 {
		copy(m.Row(y-1), m.Row(y-2))
		copy(m.Row(y), slices.Repeat(m.Row(y)[:channels], width))
	}
	return m
}

// The standard decoder checks both kinds of checksum too.
func TestAPNGDecodesToItsPixels(t *testing.T) {
	for _, size := range []image.Point{{1, 1}, {3, 9}, {301, 451}} { // The last has several bands.
		for _, channels := range []int{1, 3} {
			for _, deep := range []bool{false, true} {
				m := forEveryFilter(size.X, size.Y, channels)
				file := encoded(".png", m, deep)
				var want image.Image = m
				if !deep {
					want = m.Standard()
				}
				var standard bytes.Buffer
				png.Encode(&standard, want)
				want, _ = png.Decode(&standard)
				if got, err := png.Decode(bytes.NewReader(file)); err != nil || !reflect.DeepEqual(got, want) {
					t.Errorf("%v, %d channels, deep %t: the pixels differ, or %v", size, channels, deep, err)
				}
			}
		}
	}
}

func TestAPNGOfPartOfAnImage(t *testing.T) {
	area := image.Rect(3, 2, 14, 9)
	for _, part := range []image.Image{
		forEveryFilter(20, 10, 1).Standard().(*image.Gray).SubImage(area),
		forEveryFilter(20, 10, 3).Standard().(*image.RGBA).SubImage(area),
	} {
		if !slices.Equal(load(t, asPNG(part), 3).Pix, raster.From(part, 3).Pix) {
			t.Errorf("the pixels of a %T differ", part)
		}
	}
}

func TestAPNGDoesNotDependOnTheNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	m := testimage.Photo(400, 400, 3)
	runtime.GOMAXPROCS(1)
	want := encoded(".png", m, false)
	runtime.GOMAXPROCS(4)
	if !bytes.Equal(encoded(".png", m, false), want) {
		t.Error("the files differ")
	}
}

func TestASideOf65536FitsAPNGButNoJPEG(t *testing.T) {
	for _, m := range []*raster.Image{raster.New(1, 1<<16, 1), raster.New(1<<16, 33, 1)} {
		if err := Output(".jpg").Encode(io.Discard, &Picture{Image: m}); err == nil {
			t.Errorf("a JPEG of %v was written", m.Size())
		}
	}
	m := testimage.Noise(1<<16, 2, 3, 1<<16, 1) // One row is more than a band's bytes.
	if !slices.Equal(load(t, encoded(".png", m, true), 3).Pix, m.Pix) {
		t.Error("the pixels differ")
	}
}

// faltering is a writer that fails once, after that many writes.
type faltering struct{ writes int }

func (f *faltering) Write(data []byte) (int, error) {
	f.writes--
	if f.writes == -1 {
		return 0, io.ErrShortWrite
	}
	return len(data), nil
}

func TestEveryFailedWriteIsReported(t *testing.T) {
	p := &Picture{Image: raster.New(4, 40, 1)}
	for _, kind := range []Output{".png", ".jpg", ".pgm"} {
		for writes, failed := 0, true; failed; writes++ {
			w := &faltering{writes: writes}
			err := kind.Encode(w, p)
			failed = w.writes < 0
			if failed != (err != nil) {
				t.Errorf("%s, failing after %d writes: got %v", kind, writes, err)
			}
		}
	}
}
