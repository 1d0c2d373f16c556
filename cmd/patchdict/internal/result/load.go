package result

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/cmd/patchdict/internal/input"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/job"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/matrix"
	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/imagefile"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/learn"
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

// OpenDictionary reads a dictionary: a file, or that of a result folder.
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
	limit := job.MaxSignalLen
	if _, arePatches := d.Shape(); arePatches {
		limit = dict.MaxLen
	}
	n, atoms := d.Atoms.Dims()
	if n > limit || atoms > learn.MaxAtoms {
		return nil, fmt.Errorf("%s: it has %d atoms of %d samples, and the limit is %d of %d", path, atoms, n,
			learn.MaxAtoms, limit)
	}
	return d, nil
}

// NoPatches returns the error for a dictionary of signals that is used on an image.
func NoPatches(path string) error {
	return fmt.Errorf("%s: its atoms are no patches of an image, and serve only data with --matrix; "+
		"learn --patch makes patches", path)
}

// Expected returns what d needs of a data matrix.
func Expected(d *dict.Dictionary) matrix.Expect {
	expect := matrix.Expect{Samples: d.Atoms.RawMatrix().Rows}
	if shape, arePatches := d.Shape(); arePatches {
		expect.Patch = &shape
	}
	return expect
}

// Origin is what is known of the inputs that a dictionary was learned from.
type Origin struct {
	Fingerprints []string
	// First is the first picture, as it was cut up. It may be nil.
	First *raster.Image
}

// OriginOf looks in the result folder that path is, or that holds it as its dictionary.
func OriginOf(path string) (origin Origin) {
	if filepath.Base(path) == DictionaryFile {
		path = filepath.Dir(path)
	}
	summary, err := readSummary(filepath.Join(path, summaryFile))
	if err != nil {
		return origin
	}
	origin.Fingerprints = summary.Fingerprints
	if picture, err := imagefile.Read(filepath.Join(path, imageFile), imagefile.StoredChannels); err == nil {
		origin.First = picture.Image
	}
	return origin
}

// Load reads the result folder of a basis of pictures, without learning anything again.
func Load(ctx context.Context, dir string) (*Result, error) {
	d, err := OpenDictionary(dir)
	if err != nil {
		return nil, err
	}
	summary, err := readSummary(filepath.Join(dir, summaryFile))
	if err != nil {
		return nil, err
	}
	_, arePatches := d.Shape()
	figures := []*float64{summary.Sparsity, summary.SparsitySE, summary.SparsityNoise, summary.Condition}
	isBasis := d.Basis != nil && d.Filters != nil
	if summary.Version != basisVersion || !isBasis || !arePatches || slices.Contains(figures, nil) {
		return nil, fmt.Errorf("%s: it holds no basis of images; patchdict evaluate tests any dictionary", dir)
	}
	r := &Result{Summary: summary, Dictionary: d}
	shape := r.Shape()
	picture, err := imagefile.Read(filepath.Join(dir, imageFile), shape.Channels())
	if err != nil {
		return nil, err
	}
	r.Image = picture.Image

	r.Y, err = r.loadBlocks(dir)
	if err != nil {
		return nil, err
	}
	r.encodeBasis()
	if summary.Pixels != nil {
		return r, nil
	}
	// The summary is from before pictures were surveyed.
	if summary.Images > 1 {
		r.Summary.Warnings = append(r.Summary.Warnings,
			"the robust score is of the first image alone, the only one stored")
	}
	if min(r.Image.Width, r.Image.Height) != d.Settings.Size { // Then it cannot have been scaled.
		r.Summary.Pixels = new(r.Image.Width * r.Image.Height)
	}
	survey := &surveyor{shape: shape}
	survey.add(r.Image, 1)
	err = survey.finish(ctx)
	r.setSurveyed(survey)
	return r, err
}

// loadBlocks returns Y again, from whichever file of dir holds it.
func (r *Result) loadBlocks(dir string) (*mat.Dense, error) {
	d, shape := r.Dictionary, r.Shape()
	if r.Summary.BlocksArray {
		y, err := matrix.Read(filepath.Join(dir, arrayFile), matrix.Columns, Expected(d))
		if err != nil {
			return nil, err
		}
		return mat.DenseCopyOf(y), nil
	}
	img := r.Image
	grid := patches.Grid{Shape: shape, Stride: d.Settings.Stride, Offset: d.Settings.Offset}
	if r.Summary.Images > 1 {
		sheet, err := imagefile.Read(filepath.Join(dir, blocksFile), shape.Channels())
		if err != nil {
			return nil, err
		}
		img, grid = sheet.Image, patches.Grid{Shape: shape}
	}
	y, err := patches.Sample(img, grid, r.Summary.Patches, d.Settings.Seed)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", dir, err)
	}
	return y, nil
}
