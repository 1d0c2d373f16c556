package heatmap_test

import (
	"bytes"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/patchdict/patchdict"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/testimage"
	"github.com/patchdict/patchdict/photo"
)

func TestAContrastUnlikeTheSamplesIsWarnedOfEitherWay(t *testing.T) {
	// Only the noise differs, and not the ground that it lies on.
	noise := func(levels int, seed uint64) *raster.Image {
		img := testimage.Noise(100, 100, 1, levels, seed)
		for i := range img.Pix {
			img.Pix[i] += float32(40000 - levels/2)
		}
		return img
	}
	good := photo.Image("good", noise(8000, 1))
	// Responses grow in step with the range of the noise. The warning has two digits, and the floor under
	// the log of a response may move the second.
	for levels, want := range map[int]string{2000: "has 0.2", 8000: "", 28000: "has 3."} {
		said := ""
		for _, w := range mapOf(t, 0, noise(levels, 2), good).Warnings {
			if strings.Contains(w.Text, "times the contrast") {
				said = w.Text
			}
		}
		if (said == "") != (want == "") || !strings.Contains(said, want) {
			t.Errorf("noise of %d levels against 8000: got %q, want %q", levels, said, want)
		}
	}
}

func TestThePictureIsLeftOutOfItsGoodSamples(t *testing.T) {
	var files []photo.Source
	for seed, name := range []string{"part.png", "good.png"} {
		var file bytes.Buffer
		if err := png.Encode(&file, testimage.Noise(64, 64, 1, 60000, uint64(seed))); err != nil {
			t.Fatal(err)
		}
		path := filepath.Join(t.TempDir(), name)
		if err := os.WriteFile(path, file.Bytes(), 0o666); err != nil {
			t.Fatal(err)
		}
		files = append(files, photo.File(path))
	}
	against := func(good ...photo.Source) []float32 {
		heat, err := patchdict.Map(t.Context(), patchdict.Options{Patch: 4}, files[0], good...)
		if err != nil {
			t.Fatal(err)
		}
		return heat.Values
	}
	if !slices.Equal(against(files...), against(files[1])) {
		t.Error("the picture was learned from as a good sample")
	}
}
