// Package fit learns a dictionary from the blocks of pictures or the signals of data matrices, and judges it.
package fit

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"time"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/sys/parallel"
	"github.com/patchdict/patchdict/internal/warning"
	"github.com/patchdict/patchdict/jobs"
	"github.com/patchdict/patchdict/jobs/recording"
	"github.com/patchdict/patchdict/learn"
	"github.com/patchdict/patchdict/measure"
	"github.com/patchdict/patchdict/patches"
	"github.com/patchdict/patchdict/photo"
)

// signals holds what a dictionary is learned and tested with, beside the result's Blocks.
type signals struct {
	// heldOut holds other signals to test on, one a column, and may be nil.
	heldOut *mat.Dense
	// pool holds many more for the refinement, and may be nil.
	pool mat.Matrix
	// timeline is nil for patches.
	timeline *recording.Timeline
	form     dict.Form
	// channels holds the names that a table gives the samples, or is nil.
	channels []string
	// grid has the stride that was used. It is zero for data matrices.
	grid patches.Grid
}

// Learn learns one dictionary from the blocks of all the inputs, and measures it on blocks that it held out.
func Learn(ctx context.Context, options jobs.Options, inputs ...photo.Source) (*jobs.Result, error) {
	o, err := jobs.Settle(options)
	if err != nil {
		return nil, err
	}
	if len(inputs) == 0 {
		return nil, jobs.ErrNoInput
	}
	reading, learning := o.ProgressParts(len(inputs))
	r := jobs.NewResult(o, inputs)
	if o.Stream {
		return stream(ctx, r, o, inputs)
	}
	var s *signals
	if o.Matrix != "" {
		s, err = readMatrices(ctx, r, o, inputs, reading)
	} else {
		s, err = cutPictures(ctx, r, o, inputs, reading)
	}
	if err != nil {
		return nil, err
	}
	if err := s.fit(ctx, r, o, learning); err != nil {
		return nil, fmt.Errorf("%s: %w", r.Summary.Image, err)
	}
	if o.AtomsOnly {
		r.Verdict, r.Finding = untested, "They are untested."
		return r, nil
	}
	if r.Excerpts != nil {
		r.Excerpts() // This lets go of the recording.
	}
	if r.Summary.Patches > r.Blocks.RawMatrix().Cols {
		runtime.GC() // Otherwise the whole recording is still there, twice, beside what measuring needs.
	}
	if err := s.judge(r); err != nil {
		return nil, fmt.Errorf("%s: %w", r.Summary.Image, err)
	}
	return r, nil
}

// readMatrices takes the signals from data matrices, and notes them in r.
func readMatrices(ctx context.Context, r *jobs.Result, o jobs.Plan, sources []photo.Source,
	progress parallel.Progress) (*signals, error) {
	read, err := recording.Read(ctx, o, sources, progress)
	if err != nil {
		return nil, err
	}
	r.Blocks, r.Uncopied, r.Stretch = read.Y, read.Uncopied, read.Stretch
	r.Summary.Warnings, r.Summary.Patches = read.Warnings, read.Count
	r.Summary.FlatShare = measure.FlatShare(jobs.LearnedFrom(r), o.Shape())
	return &signals{heldOut: read.HeldOut, pool: read.Pool, timeline: read.Timeline, form: read.Form,
		channels: read.Channels}, nil
}

// fit learns the dictionary, and then lets go of the pool and the timeline, which are large.
func (s *signals) fit(ctx context.Context, r *jobs.Result, o jobs.Plan, progress parallel.Progress) error {
	if !o.OnPatches() { // Only now is the length of the signals known.
		samples, _ := jobs.LearnedFrom(r).Dims()
		var err error
		if o, err = o.SettledFor(samples); err != nil {
			return err
		}
	}
	settings := o.Fitting()
	settings.Form = s.form
	settings.Pool, s.pool = s.pool, nil
	settings.Progress = progress
	if o.Observe != nil {
		settings.Observe = func(step learn.Step) { o.Observe(r.Name, step) }
	}
	start := time.Now()
	fit, err := learn.Fit(ctx, jobs.LearnedFrom(r), settings)
	if err != nil {
		return err
	}
	if i := slices.IndexFunc(fit.Warnings, isNoCode); i >= 0 && !o.AtomsOnly && !o.Stream {
		return errors.New(fit.Warnings[i].Text) // The atoms would mean nothing.
	}
	r.Summary.Seconds += time.Since(start).Seconds()
	if fit.Shrunk != nil { // The figures are those of the blocks that were learned from, which no picture holds.
		r.Blocks, r.Uncopied, r.Summary.BlocksArray = fit.Shrunk, nil, o.Matrix == ""
	}
	s.heldOut = fit.Shrink(s.heldOut)
	noteSolves(&r.Summary, fit)
	r.Dictionary, r.Solved = fit.Dictionary, fit.Solved
	r.Dictionary.Channels = s.channels
	if s.timeline != nil {
		if d, y := r.Dictionary, jobs.LearnedFrom(r); d.Kind() == dict.KindOvercomplete && fit.Shrunk == nil {
			// The excerpts and the histograms need the same codes, which take a tenth of the job's time.
			precision := s.timeline.Precision()
			r.Codes = sync.OnceValue(func() []dict.Codes { return d.Coder(dict.Coding{}).Sparse(y, precision) })
		}
		r.Excerpts, s.timeline = excerptsOf(s.timeline, r.Dictionary, r.Codes), nil
	}
	if fit.FirstRound != nil {
		r.Minima = fit.FirstRound.Minima
	}

	record := &r.Dictionary.Settings
	record.MaxPatches = o.MostPatches()
	if o.Matrix == "" {
		record.Size, record.Stride, record.Offset = o.SizeLimit(), s.grid.Stride, s.grid.Offset
	}
	return nil
}

// excerptsOf chooses them when they are first asked for, and holds the timeline until then. codes may be nil.
func excerptsOf(timeline *recording.Timeline, d *dict.Dictionary, codes func() []dict.Codes) func() []jobs.Excerpt {
	return sync.OnceValue(func() []jobs.Excerpt {
		if codes == nil {
			return timeline.Excerpts(d, nil)
		}
		return timeline.Excerpts(d, codes())
	})
}

func isNoCode(w jobs.Warning) bool { return w.Code == warning.NoCode }
