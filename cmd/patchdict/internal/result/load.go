package result

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/patchdict/patchdict/cmd/patchdict/internal/input"
	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/imagefile"
	"github.com/patchdict/patchdict/measure"
	"github.com/patchdict/patchdict/patches"
)

// InFolder reports whether dir holds a result, even one that has lost its
// summary, so that its pictures are not taken for photos.
func InFolder(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, DictionaryFile))
	return Folder.Sealed(dir) || err == nil
}

// ImageOf returns the name of the image whose result dir holds, or "".
func ImageOf(dir string) string {
	summary, _ := readSummary(filepath.Join(dir, summaryFile))
	return summary.Image
}

// OpenDictionary reads a dictionary of image blocks: a file, or that of a result folder.
func OpenDictionary(path string) (*dict.Dictionary, error) {
	if input.IsFolder(path) {
		if !Folder.Sealed(path) {
			return nil, fmt.Errorf("%s: the folder holds no result of patchdict learn", path)
		}
		path = filepath.Join(path, DictionaryFile)
	}
	d, err := dict.Open(path)
	if err != nil {
		return nil, err
	}
	if n, _ := d.Atoms.Dims(); n > dict.MaxLen {
		return nil, fmt.Errorf("%s: its atoms have %d samples, and the limit is %d", path, n, dict.MaxLen)
	}
	if _, ok := d.Shape(); !ok {
		return nil, fmt.Errorf("%s: its atoms of %d samples are no square patches", path, d.Atoms.RawMatrix().Rows)
	}
	return d, nil
}

// Load reads a result folder, without learning anything again.
func Load(ctx context.Context, dir string) (*Result, error) {
	d, err := OpenDictionary(dir)
	if err != nil {
		return nil, err
	}
	if d.Basis == nil {
		return nil, fmt.Errorf("%s: its dictionary is no learned basis", dir)
	}
	summary, err := readSummary(filepath.Join(dir, summaryFile))
	if err != nil {
		return nil, err
	}
	r := &Result{Summary: summary, Dictionary: d}
	shape := r.Shape()
	picture, err := imagefile.Read(filepath.Join(dir, imageFile), shape.Channels())
	if err != nil {
		return nil, err
	}
	r.Image = picture.Image

	grid := patches.Grid{Shape: shape, Stride: d.Settings.Stride, Offset: d.Settings.Offset}
	if summary.Images > 1 {
		grid = patches.Grid{Shape: shape}
		picture, err = imagefile.Read(filepath.Join(dir, blocksFile), shape.Channels())
		if err != nil {
			return nil, err
		}
	}
	r.Y, err = patches.Sample(picture.Image, grid, summary.Patches, d.Settings.Seed)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", dir, err)
	}
	r.X = d.Encode(AsLearned(d, r.Y))
	if summary.Pixels > 0 {
		return r, nil
	}
	// The summary is from before pictures were surveyed.
	if summary.Images > 1 {
		r.Summary.Warnings = append(r.Summary.Warnings,
			"the robust score is of the first image alone, the only one stored")
	}
	survey := measure.NewSurvey(shape, 1)
	survey.Add(r.Image)
	return r, r.setSurveyed(ctx, survey)
}
