package patchdict

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"time"

	"github.com/patchdict/patchdict/internal/input"
	"github.com/patchdict/patchdict/internal/job/stored"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/sys/parallel"
	"github.com/patchdict/patchdict/learn"
	"github.com/patchdict/patchdict/measure"
	"github.com/patchdict/patchdict/photo"
)

var errNoInput = errors.New("patchdict: there is no input")

// Learn learns one dictionary from all the inputs, and measures it on blocks that it held out.
func Learn(ctx context.Context, options Options, inputs ...photo.Source) (*Result, error) {
	o, err := options.settled()
	if err != nil {
		return nil, err
	}
	if len(inputs) == 0 {
		return nil, errNoInput
	}
	const fitInImages = 5 // Learning takes about as long as reading this many pictures.
	more, progress := len(inputs)-1, parallel.Progress(o.Progress)
	reading := float64(more) / float64(more+fitInImages)
	if o.Method == learn.Convolutional {
		return learnMotifs(ctx, o, inputs, progress.Part(0, reading), progress.Part(reading, 1))
	}
	var s signals
	if o.Matrix != "" {
		s, err = readMatrices(o, inputs)
	} else {
		s, err = cutPictures(ctx, o, inputs, progress.Part(0, reading))
	}
	if err != nil {
		return nil, err
	}

	r := newResult(o, inputs, s)
	err = r.fit(ctx, o, &s, progress.Part(reading, 1))
	if s.count > s.y.RawMatrix().Cols {
		runtime.GC() // Otherwise the whole recording is still there, twice, beside what measuring needs.
	}
	if err == nil {
		err = r.measure(s)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", r.Summary.Image, err)
	}
	return r, nil
}

// newResult returns what is known of a result before anything is learned.
func newResult(o Options, inputs []photo.Source, s signals) *Result {
	r := &Result{Name: input.Source(inputs[0]).Name(), Blocks: s.y, Stretch: s.stretch}
	if len(inputs) > 1 {
		r.Name += fmt.Sprintf(" and %d more", len(inputs)-1)
	}
	summary := &r.Summary
	*summary = Summary{Version: stored.GeneralVersion, Image: r.Name, Images: len(inputs), Warnings: s.warnings}
	summary.Patches = s.count
	if s.y != nil {
		summary.FlatShare = measure.FlatShare(s.y, o.shape())
	}
	for _, source := range inputs {
		summary.Fingerprints = append(summary.Fingerprints, input.Source(source).Fingerprint())
	}
	if o.Init != nil {
		summary.Fingerprints = append(summary.Fingerprints, o.Init.Summary.Fingerprints...)
	}

	p := s.pictures
	if p == nil {
		return r
	}
	if p.count > len(inputs) {
		summary.Image += fmt.Sprintf(" (%d frames)", p.count)
		summary.Images = p.count
	}
	if o.Method != learn.Overcomplete && o.Method != learn.Convolutional {
		summary.Version = stored.BasisVersion
	}
	r.Image, r.Others = p.first, p.others
	summary.Pixels = new(p.file.Size.X * p.file.Size.Y)
	summary.JPEGFile = p.file.IsJPEG()
	summary.BlocksArray = s.y != nil && !r.picturesHoldBlocks()
	summary.setSurveyed(p.survey)
	return r
}

// picturesHoldBlocks reports whether a picture of 16 bits holds the blocks exactly.
func (r *Result) picturesHoldBlocks() bool {
	if r.Summary.Images == 1 && r.picture().Levels == raster.Ordinary {
		return true
	}
	return !slices.ContainsFunc(r.Blocks.RawMatrix().Data, func(v float64) bool {
		return raster.Ordinary.Share(raster.Ordinary.Sample(v)) != v
	})
}

// fit learns the dictionary, and then lets go of the pool, which is large.
func (r *Result) fit(ctx context.Context, o Options, s *signals, progress parallel.Progress) error {
	if !o.onPatches() { // Only now is the length of the signals known.
		var err error
		if o, err = o.settledFor(s.y.RawMatrix().Rows); err != nil {
			return err
		}
	}
	settings := o.fitSettings()
	settings.Form = s.form
	settings.Pool, s.pool = s.pool, nil
	settings.Progress = progress
	if o.Observe != nil {
		settings.Observe = func(step learn.Step) { o.Observe(r.Name, step) }
	}
	start := time.Now()
	fit, err := learn.Fit(ctx, s.y, settings)
	if err != nil {
		return err
	}
	r.Summary.Seconds = time.Since(start).Seconds()
	r.Summary.setSolves(fit)
	r.Dictionary, r.Solved = fit.Dictionary.WithChannels(s.channels), fit.Solved
	if fit.FirstRound != nil {
		r.Minima = fit.FirstRound.Minima
	}

	record := &r.Dictionary.Settings
	record.MaxPatches = o.maxPatches()
	if p := s.pictures; p != nil {
		record.Size, record.Stride, record.Offset = o.limit(), p.grid.Stride, p.grid.Offset
	}
	return nil
}
