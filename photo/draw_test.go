package photo

import (
	"bytes"
	"errors"
	"image"
	"image/jpeg"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/testimage"
	"github.com/patchdict/patchdict/patches"
)

func mustDraw(t *testing.T, settings Settings, sources ...Source) *Blocks {
	t.Helper()
	blocks, err := Draw(t.Context(), settings, sources...)
	if err != nil {
		t.Fatal(err)
	}
	return blocks
}

var smallGrid = patches.Grid{Shape: patches.Shape{Side: 4}}

func TestFilesReadersAndImagesGiveTheSameBlocks(t *testing.T) {
	img := testimage.Photo(150, 120, 3).Standard()
	var file bytes.Buffer
	path := filepath.Join(t.TempDir(), "a.png")
	if err := errors.Join(png.Encode(&file, img), os.WriteFile(path, file.Bytes(), 0o666)); err != nil {
		t.Fatal(err)
	}
	settings := Settings{Grid: smallGrid, Size: 100}
	want := mustDraw(t, settings, File(path))
	for _, source := range []Source{Reader("a", &file), Image("a", img)} {
		got := mustDraw(t, settings, source)
		if !mat.Equal(got.Y, want.Y) || !slices.Equal(got.Warnings, want.Warnings) || len(got.Warnings) != 1 {
			t.Errorf("the blocks differ, or the warnings %v and %v", got.Warnings, want.Warnings)
		}
	}
}

// jpegOf returns img as a JPEG with the given EXIF orientation.
func jpegOf(img image.Image, orientation byte) Source {
	var file bytes.Buffer
	jpeg.Encode(&file, img, &jpeg.Options{Quality: 100})
	exif := []byte("\xff\xe1\x00\x22Exif\x00\x00II*\x00\x08\x00\x00\x00\x01\x00\x12\x01\x03\x00\x01\x00\x00\x00")
	exif = append(exif, orientation, 0, 0, 0, 0, 0, 0, 0)
	return Reader("a.jpg", bytes.NewReader(slices.Concat(file.Bytes()[:2], exif, file.Bytes()[2:])))
}

func TestARotatedJPEGComesBackUpright(t *testing.T) {
	darkLeft := testimage.Draw(32, 16, func(x, _ int) uint16 { return uint16(2000 * x) })
	img, err := jpegOf(darkLeft, 6).Decode() // Orientation 6 puts the left side at the top.
	if err != nil {
		t.Fatal(err)
	}
	top, _, _, _ := img.At(8, 0).RGBA()
	bottom, _, _, _ := img.At(8, 31).RGBA()
	if img.Bounds().Size() != image.Pt(16, 32) || top > 1000 || bottom < 60000 {
		t.Errorf("got %v, from %d at the top to %d", img.Bounds(), top, bottom)
	}
}

func TestHeldOutBlocksLieBetweenTheLearnedOnes(t *testing.T) {
	img := testimage.Photo(240, 240, 1)
	for _, c := range []struct {
		source Source
		grid   patches.Grid
		want   int
	}{
		{Image("a", img), patches.Grid{}, 4},
		{Image("a", img), patches.Grid{Offset: 4}, 8},
		{Image("a", img), patches.Grid{Stride: 5}, 2},
		{jpegOf(img, 1), patches.Grid{Offset: 4}, 6}, // At 8 they would lie on the JPEG's grid.
	} {
		blocks := mustDraw(t, Settings{Grid: c.grid}, c.source)
		want, _ := patches.Cut(blocks.First, patches.Grid{Stride: c.grid.Stride, Offset: c.want})
		if !mat.Equal(blocks.HeldOut, want) {
			t.Errorf("%+v: the held-out blocks are not those at offset %d", c.grid, c.want)
		}
	}
}

func TestANegativeSizeKeepsEveryPixel(t *testing.T) {
	large := Image("a", testimage.Noise(600, 600, 1, 1<<16, 1))
	for size, want := range map[int]int{0: 512, -1: 600, 300: 300} {
		if got := mustDraw(t, Settings{Size: size}, large).First.Bounds().Dx(); got != want {
			t.Errorf("size %d gives a side of %d", size, got)
		}
	}
}

func TestDrawNamesWhatItCannotUse(t *testing.T) {
	for want, sources := range map[string][]Source{
		"no picture":       nil,
		"has no picture":   {Image("nothing", nil)},
		"pipe: unplugged":  {Reader("pipe", iotest.ErrReader(errors.New("unplugged")))},
		"text: not an":     {Reader("text", strings.NewReader("hello"))},
		"missing.png: ":    {File("missing.png")},
		"empty: patches: ": {Image("empty", image.NewGray(image.Rectangle{}))},
		"black: the image": {Image("black", image.NewGray(image.Rect(0, 0, 50, 50)))},
	} {
		if _, err := Draw(t.Context(), Settings{}, sources...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}
