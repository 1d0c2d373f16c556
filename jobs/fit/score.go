package fit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/patchdict/patchdict/internal/warning"
	"github.com/patchdict/patchdict/jobs"
	"github.com/patchdict/patchdict/measure"
	"github.com/patchdict/patchdict/patches"
	"github.com/patchdict/patchdict/photo"
)

// Scores say how sparse pictures are, whatever basis is learned from them.
type Scores struct {
	// Robust is the score by which images are compared: see [measure.Robust]. Lower is sparser.
	Robust float64
	// RobustSE is its standard error.
	RobustSE float64
	// RobustNoise is the score of Gaussian noise.
	RobustNoise float64
	// AtomsNeeded is the number of atoms a block that hold 95% of the energy: see
	// [measure.Survey.AtomsNeeded]. It is 0 for blocks of more than 256 samples.
	AtomsNeeded float64
	// JPEGGrid says that the pixels show the grid of a JPEG, whatever file they came in.
	JPEGGrid bool
	Warnings []jobs.Warning
}

// Score is the job that patchdict.Score describes.
func Score(ctx context.Context, options jobs.Options, inputs ...photo.Source) (*Scores, error) {
	switch {
	case options.Matrix != "":
		return nil, errors.New("patchdict: only pictures have a score, and data matrices do not")
	case len(inputs) == 0:
		return nil, jobs.ErrNoInput
	}
	r, err := Unlearned(ctx, options, inputs...)
	if err != nil {
		return nil, err
	}
	s := r.Summary
	if err := CheckSize(r); err != nil {
		return nil, err
	}
	if s.SparsityRobust == nil {
		return nil, fmt.Errorf("%s: there is too little detail for a robust score in what counts of it; "+
			"a smaller --patch needs less", r.Name)
	}
	return &Scores{
		Robust:      *s.SparsityRobust,
		RobustSE:    *s.SparsityRobustSE,
		RobustNoise: *s.SparsityRobustNoise,
		AtomsNeeded: *cmp.Or(s.AtomsNeeded, new(0.0)),
		JPEGGrid:    s.JPEGGrid,
		Warnings:    s.Warnings,
	}, nil
}

// CheckSize reports a result that has no robust score because its one picture is too small, with what would do.
func CheckSize(r *jobs.Result) error {
	s := &r.Summary
	if s.SparsityRobust != nil || r.Image == nil || s.Images > 1 {
		return nil
	}
	shape, _ := patches.ShapeOf(s.Dimension)
	size := r.Image.Bounds().Size()
	fits := func(shape patches.Shape) bool {
		return (size.X-shape.Side+1)*(size.Y-shape.Side+1) >= measure.BlocksForRobust(shape)
	}
	if fits(shape) {
		return nil
	}
	needed := int(math.Ceil(math.Sqrt(float64(measure.BlocksForRobust(shape))))) + shape.Side - 1
	smaller := shape
	for !fits(smaller) {
		smaller.Side--
	}
	remedy := fmt.Sprintf("--patch %d fits", smaller.Side)
	if measure.BlocksForRobust(smaller) == 0 {
		remedy = "no --patch fits"
	}
	return fmt.Errorf("%s: %d×%d pixels are too few for a robust score, which needs %d×%[4]d at --patch %d; %s",
		r.Name, size.X, size.Y, needed, shape.Side, remedy)
}

// Unlearned returns a result without a dictionary, whose summary has the figures of the pictures themselves.
func Unlearned(ctx context.Context, options jobs.Options, inputs ...photo.Source) (*jobs.Result, error) {
	o, err := jobs.SettleReading(options)
	if err != nil {
		return nil, err
	}
	r := jobs.NewResult(o, inputs)
	if _, err := cutPictures(ctx, r, o, inputs, options.Progress); err != nil {
		return nil, err
	}
	s := &r.Summary
	ofBlocks := []warning.Code{warning.Sampled, warning.StrideLowered, warning.FewBlocks, warning.OnJPEGGrid}
	s.Warnings = slices.DeleteFunc(s.Warnings, func(w jobs.Warning) bool { return slices.Contains(ofBlocks, w.Code) })
	s.Dimension = o.Shape().Len()
	return r, nil
}
