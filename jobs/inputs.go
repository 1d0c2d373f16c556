package jobs

import (
	"context"
	"errors"
	"fmt"
	"image"
	"sync"

	"github.com/patchdict/patchdict/internal/format/imagefile"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/jobs/stored"
	"github.com/patchdict/patchdict/measure"
	"github.com/patchdict/patchdict/photo"
)

// ErrNoInput is the error of a job that was given nothing to read.
var ErrNoInput = errors.New("patchdict: there is no input")

// NewResult returns a result that knows only its inputs.
func NewResult(o Plan, inputs []photo.Source) *Result {
	r := &Result{Name: inputs[0].Name()}
	if len(inputs) > 1 {
		r.Name += fmt.Sprintf(" and %d more", len(inputs)-1)
	}
	r.Summary = Summary{Version: stored.GeneralVersion, Image: r.Name, Images: len(inputs)}
	if o.AtomsOnly { // A fingerprint would take a fifth of the time of a few atoms.
		inputs, r.Summary.Fingerprints = nil, []string{}
	}
	for _, source := range inputs {
		r.Summary.Fingerprints = append(r.Summary.Fingerprints, source.Fingerprint())
	}
	if o.Init != nil {
		r.Summary.Fingerprints = append(r.Summary.Fingerprints, o.Init.Summary.Fingerprints...)
	}
	return r
}

// NotePictures tells r how many pictures its inputs hold, and the header of the first.
func NotePictures(r *Result, count int, first *imagefile.Header) {
	s := &r.Summary
	if count > s.Images {
		s.Image += fmt.Sprintf(" (%d frames)", count)
		s.Images = count
	}
	s.Pixels, s.JPEGFile = new(first.Size.X*first.Size.Y), first.IsJPEG()
	if r.Image != nil {
		scaled := r.Image.Bounds().Size()
		s.Scale = new(float64(min(scaled.X, scaled.Y)) / float64(min(first.Size.X, first.Size.Y)))
	}
}

// ShowPicture keeps in r what a report shows of its next picture. counted is nil if all of that was.
func ShowPicture(r *Result, img image.Image, counted *image.Gray) {
	const mostOthers, otherSide = 24, 256 // These bound the size of a report.
	shown := Result{Image: raster.Of(img).Within(nil), Region: counted}
	if r.Image == nil {
		r.Image, r.Region = shown.Image, counted
	} else if len(r.Others) < mostOthers {
		r.Others = append(r.Others, Counted(&shown).Thumbnail(otherSide).Veiled().Standard())
	}
}

// NoteSurvey fills in the scores of the pictures, and ends the survey.
func NoteSurvey(ctx context.Context, s *Summary, survey *measure.Survey) error {
	defer survey.End()
	var counting sync.WaitGroup // Counting the atoms uses only one core.
	counting.Go(func() { s.AtomsNeeded, s.AtomsNeededSE = survey.AtomsNeeded() })
	robust, err := survey.Robust(ctx)
	counting.Wait()
	s.JPEGGrid, s.RegionShare = survey.JPEGGrid(), new(survey.RegionShare())
	if robust != nil {
		s.SparsityRobust, s.SparsityRobustSE = &robust.Sparsity, &robust.StandardError
		s.SparsityRobustNoise = &robust.Noise
	}
	return err
}
