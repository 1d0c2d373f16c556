package patchdict

import (
	"context"
	"errors"
	"fmt"
	"image"
	"slices"

	"github.com/patchdict/patchdict/internal/warning"
	"github.com/patchdict/patchdict/measure"
	"github.com/patchdict/patchdict/patches"
	"github.com/patchdict/patchdict/photo"
)

// Scores say how sparse pictures are, whatever basis is learned from them.
type Scores struct {
	// Robust is the score by which images are compared: see [measure.Robust]. Lower is sparser.
	Robust float64
	// RobustNoise is the score of Gaussian noise.
	RobustNoise float64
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
	o := Options{Patch: options.Patch, Color: options.Color, Size: options.Size, Frames: options.Frames,
		Channels: options.Channels, Black: options.Black, White: options.White, KeepOutliers: options.KeepOutliers,
		SkipRefinement: true}
	if _, err := o.settled(); err != nil {
		return nil, err
	}
	s, err := cutPictures(ctx, o, inputs, options.Progress)
	if err != nil {
		return nil, err
	}
	survey := s.pictures.survey
	if survey.robust == nil {
		return nil, fmt.Errorf("%s: there is too little detail for a robust score", s.pictures.file.Name)
	}
	ofBlocks := []warning.Code{warning.Sampled, warning.StrideLowered, warning.FewBlocks, warning.OnJPEGGrid}
	return &Scores{
		Robust:      survey.robust.Sparsity,
		RobustNoise: survey.robust.Noise,
		JPEGGrid:    survey.jpegGrid,
		Warnings:    slices.DeleteFunc(s.warnings, func(w Warning) bool { return slices.Contains(ofBlocks, w.Code) }),
	}, nil
}

// surveyor gathers the figures of the pictures themselves.
type surveyor struct {
	shape patches.Shape
	// survey is nil before the first picture, and again once it is finished.
	survey   *measure.Survey
	robust   *measure.Robust
	jpegGrid bool
}

// add is shown each picture in turn, and told how many there are.
func (s *surveyor) add(img image.Image, pictures int) {
	if s.survey == nil {
		s.survey = measure.NewSurvey(s.shape, pictures)
	}
	s.survey.Add(img)
}

// finish works out the figures. It lets go of the sample, whose memory can then serve the learning.
func (s *surveyor) finish(ctx context.Context) (err error) {
	if s.survey == nil {
		return nil
	}
	s.jpegGrid = s.survey.JPEGGrid()
	s.robust, err = s.survey.Robust(ctx)
	s.survey = nil
	return err
}

// setSurveyed fills in the figures of a finished survey.
func (f *Figures) setSurveyed(s surveyor) {
	f.JPEGGrid = s.jpegGrid
	if s.robust != nil {
		f.SparsityRobust = &s.robust.Sparsity
		f.SparsityRobustNoise = &s.robust.Noise
	}
}
