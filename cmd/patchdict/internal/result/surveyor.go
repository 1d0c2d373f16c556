package result

import (
	"context"
	"image"

	"github.com/patchdict/patchdict/measure"
	"github.com/patchdict/patchdict/patches"
)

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
func (r *Result) setSurveyed(s *surveyor) {
	r.Summary.FlatShare = measure.FlatShare(r.Y, s.shape)
	r.Summary.JPEGGrid = s.jpegGrid
	if s.robust != nil {
		r.Summary.SparsityRobust = &s.robust.Sparsity
		r.Summary.SparsityRobustNoise = &s.robust.Noise
	}
}
