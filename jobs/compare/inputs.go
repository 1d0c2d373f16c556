package compare

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/sys/parallel"
	"github.com/patchdict/patchdict/jobs"
	"github.com/patchdict/patchdict/jobs/fit"
	"github.com/patchdict/patchdict/jobs/stored"
	"github.com/patchdict/patchdict/learn"
	"github.com/patchdict/patchdict/measure"
	"github.com/patchdict/patchdict/patches"
	"github.com/patchdict/patchdict/photo"
)

// attempt is the result of one input of a comparison, or why there is none.
type attempt struct {
	result *jobs.Result
	err    error
}

// gathered is what a comparison keeps of its inputs.
type gathered struct {
	entries  []jobs.Entry
	failures []error
	// tooSmall has an error for each entry whose picture is too small for a robust score.
	tooSmall []error
	// greys counts the entries that have no colour, or whose colour was not used.
	greys int
	// coded holds what the cross tables need, by the index of the input.
	coded map[int]*coded
}

// gather makes an entry of each input, in their order.
// Learning keeps all cores busy with one picture. Scoring does not, so a few pictures are scored at once.
func gather(ctx context.Context, o jobs.Options, inputs []photo.Source) *gathered {
	g := &gathered{coded: map[int]*coded{}}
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
			g.failures = append(g.failures, a.err)
		} else {
			g.add(o, i, a.result)
		}
		running = running[1:]
		progress.Nth(i, len(inputs)).Report(1)
	}
	return g
}

// resultOf loads a result folder, and learns from any other source or only scores it.
func resultOf(ctx context.Context, o jobs.Options, source photo.Source) (*jobs.Result, error) {
	switch {
	case source.IsFolder():
		return loadComparable(ctx, source.Name(), o.ScoresOnly)
	case !o.ScoresOnly:
		return fit.Learn(ctx, o, source)
	}
	o.Progress = nil // It may be told by only one goroutine at a time.
	return fit.Unlearned(ctx, o, source)
}

// loadComparable loads a basis of pictures, or if scoresOnly is set any result that has their scores.
func loadComparable(ctx context.Context, dir string, scoresOnly bool) (r *jobs.Result, err error) {
	r = &jobs.Result{Name: dir}
	switch {
	case !stored.HasSummaryAlone(dir):
		if r.Dictionary, err = stored.OpenDictionary(dir); err == nil {
			err = jobs.LoadFolder(ctx, r, dir)
		}
	case scoresOnly:
		err = jobs.ReadSummary(r, dir)
	default:
		err = fmt.Errorf("%s: it has a summary and no dictionary, which only --scores-only ranks", dir)
	}
	if err != nil {
		return nil, err
	}
	s := &r.Summary
	if s.Method == learn.Convolutional.String() {
		return nil, fmt.Errorf("%s: it holds convolutional atoms, which give no scores; compare the images themselves",
			dir)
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
func (g *gathered) add(o jobs.Options, i int, r *jobs.Result) {
	if o.Visit != nil {
		o.Visit(r)
	}
	entry := jobs.Entry{Summary: r.Summary, Source: r.Name, Input: i}
	entry.Scale = scaleOf(r)
	if err := fit.CheckSize(r); err != nil {
		g.tooSmall = append(g.tooSmall, err)
	}
	if shape, _ := patches.ShapeOf(entry.Dimension); !shape.Color || r.Image != nil && raster.Of(r.Image).Grey() {
		g.greys++
	}
	if o.Groups != nil {
		entry.Group = new(o.Groups[i])
	}
	if !o.ScoresOnly {
		entry.NotComparable = whyNotComparable(r)
		if len(g.entries) < maxCross && r.Blocks != nil {
			g.coded[i] = newCoded(r)
		}
	}
	g.entries = append(g.entries, entry)
}

// whyNotComparable says why the ℓ1/ℓ2 of a result cannot be held against that of
// others. It returns "" if it can.
func whyNotComparable(r *jobs.Result) string {
	s := &r.Summary
	switch {
	case s.Rank < cmp.Or(r.Dictionary.Settings.Atoms, s.Dimension):
		return "low rank"
	case *s.Condition > measure.NearlySingular:
		return "nearly singular"
	}
	return ""
}
