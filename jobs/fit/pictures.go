package fit

import (
	"context"
	"image"
	"slices"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/input"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/sys/parallel"
	"github.com/patchdict/patchdict/jobs"
	"github.com/patchdict/patchdict/jobs/stored"
	"github.com/patchdict/patchdict/learn"
	"github.com/patchdict/patchdict/measure"
	"github.com/patchdict/patchdict/photo"
)

// cutPictures draws blocks from pictures, and notes in r what it learns of these on the way.
func cutPictures(ctx context.Context, r *jobs.Result, o jobs.Plan, sources []photo.Source,
	progress parallel.Progress) (*signals, error) {
	var survey *measure.Survey
	begin := func(pictures int) *measure.Survey {
		if survey == nil {
			survey = measure.NewSurvey(o.Shape(), pictures)
		}
		return survey
	}
	settings, hasRegion := o.Drawing(), false
	settings.Progress = progress
	settings.VisitUnscaled = func(img image.Image, count int) { begin(count).AddUnscaled(img) }
	settings.Visit = func(img image.Image, count int) {
		hasRegion = hasRegion || raster.Of(img).Region != nil
		jobs.ShowPicture(r, img, begin(count).Add(img))
	}
	blocks, err := photo.Draw(ctx, settings, input.Within(o.Region, sources...)...)
	if err != nil {
		return nil, err
	}
	first, err := sources[0].Stat()
	if err != nil {
		return nil, err
	}
	jobs.NotePictures(r, blocks.Pictures, first)
	r.Blocks = blocks.Y
	summary := &r.Summary
	summary.Warnings = blocks.Warnings
	summary.Patches, summary.FlatShare = blocks.Y.RawMatrix().Cols, measure.FlatShare(blocks.Y, o.Shape())
	summary.BlocksArray = hasRegion && summary.Images == 1 || !picturesHoldBlocks(r)
	if o.Method != learn.Overcomplete {
		summary.Version = stored.BasisVersion
	}
	s := &signals{heldOut: blocks.HeldOut, pool: blocks.Pool, form: dict.PatchForm(o.Shape()), grid: blocks.Grid}
	return s, jobs.NoteSurvey(ctx, summary, survey)
}

// picturesHoldBlocks reports whether a picture of 16 bits holds the blocks exactly.
func picturesHoldBlocks(r *jobs.Result) bool {
	if r.Summary.Images == 1 && raster.Of(r.Image).Levels == raster.Ordinary {
		return true
	}
	return !slices.ContainsFunc(r.Blocks.RawMatrix().Data, func(v float64) bool {
		return raster.Ordinary.Share(raster.Ordinary.Sample(v)) != v
	})
}
