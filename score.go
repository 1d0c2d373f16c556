package patchdict

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/patchdict/patchdict/internal/warning"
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
	Warnings []Warning
}

// Score returns the scores that [Learn] would put in its summary, and learns nothing. Several
// inputs count as the one set of all their blocks. It fails if they have too little detail.
// Of the options it takes Patch, Color, Size, KeepOutliers, Frames, Channels, Black, White and Progress.
func Score(ctx context.Context, options Options, inputs ...photo.Source) (*Scores, error) {
	switch {
	case options.Matrix != "":
		return nil, errors.New("patchdict: only pictures have a score, and data matrices do not")
	case len(inputs) == 0:
		return nil, errNoInput
	}
	r, err := unlearned(ctx, options, inputs...)
	if err != nil {
		return nil, err
	}
	s := r.Summary
	if s.SparsityRobust == nil {
		return nil, fmt.Errorf("%s: there is too little detail for a robust score", r.Name)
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

// unlearned returns a result without a dictionary, whose summary has the figures of the pictures themselves.
func unlearned(ctx context.Context, options Options, inputs ...photo.Source) (*Result, error) {
	o := Options{Patch: options.Patch, Color: options.Color, Size: options.Size, Frames: options.Frames,
		Channels: options.Channels, Black: options.Black, White: options.White, KeepOutliers: options.KeepOutliers,
		Seed: options.Seed, SkipRefinement: true}
	if _, err := o.settled(); err != nil {
		return nil, err
	}
	s, err := cutPictures(ctx, o, inputs, options.Progress)
	if err != nil {
		return nil, err
	}
	ofBlocks := []warning.Code{warning.Sampled, warning.StrideLowered, warning.FewBlocks, warning.OnJPEGGrid}
	s.warnings = slices.DeleteFunc(s.warnings, func(w Warning) bool { return slices.Contains(ofBlocks, w.Code) })
	r := newResult(o, inputs, s)
	r.Summary.Dimension = o.shape().Len()
	return r, nil
}

// surveyor gathers the figures of the pictures themselves.
type surveyor struct {
	shape patches.Shape
	// survey is nil before the first picture, and again once it is finished.
	survey      *measure.Survey
	robust      *measure.Robust
	atomsNeeded *float64
	jpegGrid    bool
}

// begin returns the survey of that many pictures, which it makes on the first call.
func (s *surveyor) begin(pictures int) *measure.Survey {
	if s.survey == nil {
		s.survey = measure.NewSurvey(s.shape, pictures)
	}
	return s.survey
}

// finish works out the figures. It lets go of the sample, whose memory can then serve the learning.
func (s *surveyor) finish(ctx context.Context) (err error) {
	if s.survey == nil {
		return nil
	}
	var counting sync.WaitGroup // Counting the atoms uses only one core.
	counting.Go(func() { s.atomsNeeded = s.survey.AtomsNeeded() })
	s.robust, err = s.survey.Robust(ctx)
	counting.Wait()
	s.jpegGrid, s.survey = s.survey.JPEGGrid(), nil
	return err
}

// setSurveyed fills in the figures of a finished survey.
func (s *Summary) setSurveyed(survey surveyor) {
	s.JPEGGrid, s.AtomsNeeded = survey.jpegGrid, survey.atomsNeeded
	if robust := survey.robust; robust != nil {
		s.SparsityRobust, s.SparsityRobustSE = &robust.Sparsity, &robust.StandardError
		s.SparsityRobustNoise = &robust.Noise
	}
}
