package jobs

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
	"github.com/patchdict/patchdict/internal/warning"
	"github.com/patchdict/patchdict/jobs/stored"
	"github.com/patchdict/patchdict/measure"
	"github.com/patchdict/patchdict/patches"
)

// Load is the job that patchdict.Load describes.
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
	if err := LoadFolder(ctx, r, dir); err != nil {
		r.Summary.Warnings = append(r.Summary.Warnings, warning.New(warning.Unreadable, "%v", err))
	}
	return r, ctx.Err()
}

// LoadFolder reads all of a result but its dictionary.
func LoadFolder(ctx context.Context, r *Result, dir string) (err error) {
	if err := ReadSummary(r, dir); err != nil {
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
	if slices.Contains(stored.Folder.Written(dir), stored.RegionFile) {
		header := imagefile.OfImage(dir, r.Image)
		file := input.File(filepath.Join(dir, stored.RegionFile))
		if r.Region, _, err = input.Marks(file, "region", header); err != nil {
			return err
		}
	}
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
		var again Summary
		err := r.surveyImage(ctx, &again, shape)
		s.AtomsNeeded, s.AtomsNeededSE = again.AtomsNeeded, again.AtomsNeededSE
		if s.SparsityRobust != nil {
			s.SparsityRobustSE = again.SparsityRobustSE
		}
		return err
	}
	return nil
}

// ReadSummary gives r the summary and the verdict of the result folder dir.
func ReadSummary(r *Result, dir string) error {
	path := filepath.Join(dir, stored.SummaryFile)
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	var file SummaryDocument
	err = json.Unmarshal(text, &file)
	switch {
	case file.Version > stored.GeneralVersion:
		err = fmt.Errorf("it has format version %d, newer than the %d that this patchdict reads", file.Version,
			stored.GeneralVersion)
	case err == nil && (file.Version < 1 || file.Patches < 1):
		err = errors.New("it is not a summary of patchdict learn")
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	file.Warnings = file.All()
	r.Summary, r.Verdict = file.Summary, file.Verdict
	return nil
}

// loadBlocks returns the blocks again, from whichever file of dir holds them.
func (r *Result) loadBlocks(dir string, shape patches.Shape) (*mat.Dense, error) {
	d := r.Dictionary
	if r.Summary.BlocksArray {
		expect := stored.Expected(d, matrix.Table{})
		blocks, err := matrix.Read(input.File(filepath.Join(dir, stored.ArrayFile)), Columns, expect)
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
	return r.surveyImage(ctx, summary, shape)
}

// surveyImage notes the scores of the stored picture in s.
func (r *Result) surveyImage(ctx context.Context, s *Summary, shape patches.Shape) error {
	survey := measure.NewSurvey(shape, 1)
	counted := Counted(r)
	if counted.Region != nil {
		counted.Region.Drawn = true // The surround is out of it already.
	}
	survey.Add(counted)
	return NoteSurvey(ctx, s, survey)
}
