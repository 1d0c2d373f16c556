package patchdict

import (
	"context"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/input"
	"github.com/patchdict/patchdict/internal/job/stored"
	"github.com/patchdict/patchdict/internal/sys/parallel"
	"github.com/patchdict/patchdict/patches"
	"github.com/patchdict/patchdict/photo"
)

// attempt is the result of one input of a comparison, or why there is none.
type attempt struct {
	result *Result
	err    error
}

// gather makes an entry of each input, in their order, and returns the errors of those that failed.
// Learning keeps all cores busy with one picture. Scoring does not, so a few pictures are scored at once.
func (c *Comparison) gather(ctx context.Context, o Options, inputs []photo.Source) (failures []error) {
	const mostAtOnce = 8 // Each holds a decoded picture.
	ahead := 0
	if o.ScoresOnly {
		ahead = min(runtime.GOMAXPROCS(0), mostAtOnce) - 1
	}
	progress := parallel.Progress(o.Progress)
	var running []chan attempt
	for i := range inputs {
		for next := i + len(running); next <= i+ahead && next < len(inputs) && ctx.Err() == nil; next++ {
			done, own := make(chan attempt, 1), o
			own.Progress = progress.Nth(next, len(inputs))
			go func() {
				r, err := resultOf(ctx, own, inputs[next])
				done <- attempt{r, err}
			}()
			running = append(running, done)
		}
		if len(running) == 0 {
			break
		}
		if a := <-running[0]; a.err != nil {
			failures = append(failures, a.err)
		} else {
			c.add(o, i, a.result)
		}
		running = running[1:]
		progress.Nth(i, len(inputs)).Report(1)
	}
	return failures
}

// resultOf loads a result folder, and learns from any other source or only scores it.
func resultOf(ctx context.Context, o Options, source photo.Source) (*Result, error) {
	switch {
	case input.Source(source).IsFolder():
		return loadComparable(ctx, input.Source(source).Name(), o.ScoresOnly)
	case !o.ScoresOnly:
		return Learn(ctx, o, source)
	}
	o.Progress = nil // It may be told by only one goroutine at a time.
	return unlearned(ctx, o, source)
}

// loadComparable loads a basis of pictures, or if scoresOnly is set any result that has their scores.
func loadComparable(ctx context.Context, dir string, scoresOnly bool) (r *Result, err error) {
	r = &Result{Name: dir}
	switch {
	case !stored.HasSummaryAlone(dir):
		if r.Dictionary, err = stored.OpenDictionary(dir); err == nil {
			err = r.loadFolder(ctx, dir)
		}
	case scoresOnly:
		r.Summary, err = readSummary(filepath.Join(dir, stored.SummaryFile))
	default:
		err = fmt.Errorf("%s: it has a summary and no dictionary, which only --scores-only ranks", dir)
	}
	if err != nil {
		return nil, err
	}
	s := &r.Summary
	if s.Lambda != nil {
		return nil, fmt.Errorf("%s: it holds convolutional atoms, which give no scores; compare the images themselves", dir)
	}
	_, arePatches := patches.ShapeOf(s.Dimension)
	if scoresOnly {
		if !arePatches || s.Version != stored.BasisVersion && s.Pixels == nil {
			return nil, fmt.Errorf("%s: it was not learned from images, and so has no scores", dir)
		}
		return r, nil
	}
	_, arePatches = r.Dictionary.Shape()
	isBasis := r.Dictionary.Kind() == dict.KindBasis && r.Dictionary.Filters != nil
	figures := []*float64{s.Sparsity, s.SparsitySE, s.SparsityNoise, s.Condition}
	if s.Version != stored.BasisVersion || !isBasis || !arePatches || slices.Contains(figures, nil) {
		return nil, fmt.Errorf("%s: it holds no basis of images; patchdict evaluate tests any dictionary", dir)
	}
	return r, nil
}

// add takes in the result of input number i.
func (c *Comparison) add(o Options, i int, r *Result) {
	if o.Visit != nil {
		o.Visit(r)
	}
	entry := Entry{Summary: r.Summary, Source: r.Name}
	entry.grey = !entry.shape().Color || r.Image != nil && r.picture().Grey()
	if o.Groups != nil {
		entry.Group = new(o.Groups[i])
	}
	if !o.ScoresOnly {
		entry.NotComparable = whyNotComparable(r)
		if len(c.Images) < maxCross && r.Blocks != nil {
			entry.coded = newCoded(r)
		}
	}
	c.Images = append(c.Images, entry)
}
