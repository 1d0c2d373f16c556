package patchdict

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/format/imagefile"
	"github.com/patchdict/patchdict/internal/format/matrix"
	"github.com/patchdict/patchdict/internal/input"
	"github.com/patchdict/patchdict/internal/job/stored"
	"github.com/patchdict/patchdict/internal/warning"
	"github.com/patchdict/patchdict/measure"
	"github.com/patchdict/patchdict/patches"
)

// Load opens a result folder of the command, or a dictionary.npz, without learning anything
// again. A dictionary in a result folder brings that with it. What was not stored is left empty:
// a lone dictionary has no Summary, and a folder that was written with --report=false has no
// Image and no Blocks. So is what cannot be read, and then a warning in the Summary says why.
func Load(ctx context.Context, path string) (*Result, error) {
	d, err := stored.OpenDictionary(path)
	if err != nil {
		return nil, err
	}
	r, dir := &Result{Name: path, Dictionary: d}, path
	if !input.IsFolder(path) {
		dir = filepath.Dir(path)
		if filepath.Base(path) != stored.DictionaryFile || !stored.Folder.Sealed(dir) {
			return r, nil
		}
	}
	if err := r.loadFolder(ctx, dir); err != nil {
		r.Summary.Warnings = append(r.Summary.Warnings, warning.New(warning.Unreadable, "%v", err))
	}
	return r, ctx.Err()
}

// loadFolder reads all of a result but its dictionary.
func (r *Result) loadFolder(ctx context.Context, dir string) (err error) {
	r.Summary, err = readSummary(filepath.Join(dir, stored.SummaryFile))
	if err != nil {
		return err
	}
	shape, arePatches := r.Dictionary.Shape()
	if !arePatches || !slices.Contains(stored.Folder.Written(dir), stored.ImageFile) {
		return nil
	}
	picture, err := imagefile.Read(filepath.Join(dir, stored.ImageFile), shape.Channels())
	if err != nil {
		return err
	}
	r.Image = picture.Image
	if r.Dictionary.Kind() == dict.KindConvolutional {
		return nil
	}
	r.Blocks, err = r.loadBlocks(dir, shape)
	switch s := &r.Summary; {
	case err != nil:
		return err
	case s.Pixels == nil && s.Version == stored.BasisVersion:
		return r.surveyAgain(ctx, shape)
	case s.AtomsNeeded == nil && s.SparsityRobustSE == nil && s.Images == 1:
		survey, err := r.surveyImage(ctx, shape)
		s.AtomsNeeded = survey.atomsNeeded
		if survey.robust != nil && s.SparsityRobust != nil {
			s.SparsityRobustSE = &survey.robust.StandardError
		}
		return err
	}
	return nil
}

func readSummary(path string) (Summary, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return Summary{}, err
	}
	var file struct {
		Summary
		warning.List
	}
	err = json.Unmarshal(text, &file)
	switch {
	case file.Version > stored.GeneralVersion:
		err = fmt.Errorf("it has format version %d, newer than the %d that this patchdict reads", file.Version,
			stored.GeneralVersion)
	case err == nil && (file.Version < 1 || file.Patches < 1):
		err = errors.New("it is not a summary of patchdict learn")
	}
	if err != nil {
		return Summary{}, fmt.Errorf("%s: %w", path, err)
	}
	file.Warnings = file.All()
	return file.Summary, nil
}

// loadBlocks returns the blocks again, from whichever file of dir holds them.
func (r *Result) loadBlocks(dir string, shape patches.Shape) (*mat.Dense, error) {
	d := r.Dictionary
	if r.Summary.BlocksArray {
		blocks, err := matrix.Read(input.File(filepath.Join(dir, stored.ArrayFile)), Columns, stored.Expected(d))
		if err != nil {
			return nil, err
		}
		return mat.DenseCopyOf(blocks.Y), nil
	}
	img := r.Image
	grid := patches.Grid{Shape: shape, Stride: d.Settings.Stride, Offset: d.Settings.Offset}
	if r.Summary.Images > 1 {
		sheet, err := imagefile.Read(filepath.Join(dir, stored.BlocksFile), shape.Channels())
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

// surveyAgain completes a summary from before pictures were surveyed.
func (r *Result) surveyAgain(ctx context.Context, shape patches.Shape) error {
	summary, size := &r.Summary, r.Image.Bounds().Size()
	if summary.Images > 1 {
		summary.Warnings = append(summary.Warnings, warning.New(warning.FirstImageOnly,
			"the robust score is of the first image alone, the only one stored"))
	}
	if min(size.X, size.Y) != r.Dictionary.Settings.Size { // Then it cannot have been scaled.
		summary.Pixels = new(size.X * size.Y)
	}
	summary.FlatShare = measure.FlatShare(r.Blocks, shape)
	survey, err := r.surveyImage(ctx, shape)
	summary.setSurveyed(survey)
	return err
}

// surveyImage measures the stored picture.
func (r *Result) surveyImage(ctx context.Context, shape patches.Shape) (surveyor, error) {
	survey := surveyor{shape: shape}
	survey.begin(1).Add(r.Image)
	err := survey.finish(ctx)
	return survey, err
}
