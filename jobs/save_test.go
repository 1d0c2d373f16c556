package jobs_test

import (
	"cmp"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/testimage"
	"github.com/patchdict/patchdict/photo"
)

func TestLoadOpensWhatSaveWrote(t *testing.T) {
	measured := raster.Levels{White: 1}.New(40, 40, 1) // No 16 bits hold these values.
	for i, v := range testimage.Photo(40, 40, 1).Pix {
		measured.Pix[i] = v / 70001
	}
	for name, inputs := range map[string][]photo.Source{
		"one":      {smallPhoto()},
		"several":  {smallPhoto(), photo.Image("b", testimage.Photo(40, 50, 1))},
		"measured": {photo.Image("c", measured), smallPhoto()},
	} {
		saved, err := patchdict.Learn(t.Context(), patchdict.Options{Patch: 3, Center: true}, inputs...)
		if err != nil {
			t.Fatal(err)
		}
		dir := filepath.Join(t.TempDir(), "result")
		for range 2 { // The second replaces the first.
			if err := saved.Save(dir); err != nil {
				t.Fatal(err)
			}
		}
		got, err := patchdict.Load(t.Context(), dir)
		if err != nil {
			t.Fatal(err)
		}
		if !reflect.DeepEqual(got.Summary, saved.Summary) || got.Verdict != saved.Verdict {
			t.Errorf("%s: got %+v, want %+v", name, got.Summary, saved.Summary)
		}
		if !mat.Equal(got.Dictionary.Filters, saved.Dictionary.Filters) || !got.Dictionary.Centered ||
			!mat.Equal(got.Blocks, saved.Blocks) || got.Image.Bounds() != saved.Image.Bounds() {
			t.Errorf("%s: the dictionary, the blocks or the image differ", name)
		}
		if saved.Summary.BlocksArray != (name == "measured") {
			t.Errorf("%s: blocks_npy is %v", name, saved.Summary.BlocksArray)
		}
	}
}

func TestSaveOverwritesNoFileOfTheUser(t *testing.T) {
	r, err := patchdict.Learn(t.Context(), patchdict.Options{Patch: 2}, smallPhoto())
	own := filepath.Join(t.TempDir(), "image.png")
	if err := cmp.Or(err, os.WriteFile(own, []byte("mine"), 0o600)); err != nil {
		t.Fatal(err)
	}
	err = r.Save(filepath.Dir(own))
	if text, _ := os.ReadFile(own); err == nil || string(text) != "mine" {
		t.Errorf("the file holds %.10q, and the error is %v", text, err)
	}
	if err := (&patchdict.Result{Dictionary: r.Dictionary}).Save(t.TempDir()); err == nil {
		t.Error("a result without a summary was saved")
	}
}
