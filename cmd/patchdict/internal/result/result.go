// Package result is the result folder: what it holds of a job's outcome, how it
// is written, and how it is read again.
package result

import (
	"context"
	"fmt"
	"image"
	"slices"
	"sync"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/cmd/patchdict/internal/atlas"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/job"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/wording"
	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/histogram"
	"github.com/patchdict/patchdict/internal/kernel"
	"github.com/patchdict/patchdict/internal/parallel"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/learn"
	"github.com/patchdict/patchdict/measure"
	"github.com/patchdict/patchdict/patches"
)

// Result is a dictionary with what it was learned from.
type Result struct {
	Summary    Summary
	Dictionary *dict.Dictionary
	// Image is the first picture, as it was cut up. It is nil for a data matrix.
	Image *raster.Image
	// Others are thumbnails of the next few pictures. A stored result has none.
	Others []image.Image
	// Y holds the blocks, with their means.
	Y *mat.Dense
	// Coefficients holds those of each atom. For a basis they are of all blocks,
	// centred first if it was learned so. Otherwise they are those that a pursuit
	// did not leave zero.
	Coefficients [][]float64
	// Verdict is the sentence that sums the figures up. A stored result has none.
	Verdict string
	// Minima are those of the first round. A stored result has none.
	Minima []learn.Minimum
	// Solved is the basis before refinement. A stored result has none.
	Solved *mat.Dense

	// Several files show the histograms and the atlas, which are worked out for the first that asks.
	counting, describing sync.Once
	histograms           histogram.Views
	atlas                []atlas.Entry
}

// Learn runs a job on the named inputs, and measures what it learned. command is
// the one that gives the result again.
func Learn(ctx context.Context, j job.Job, names []string, command string, progress parallel.Progress) (*Result,
	error) {
	survey := &surveyor{shape: j.Grid.Shape}
	var others thumbnails
	watcher := job.Watcher{
		Visit: func(img image.Image, pictures int) {
			survey.add(img, pictures)
			others.add(img)
		},
		Drawn: func() error { return survey.finish(ctx) },
	}
	o, err := j.Run(ctx, names, watcher, progress)
	if err != nil {
		return nil, err
	}
	d, blocks := o.Fit.Dictionary, o.Blocks
	r := &Result{Dictionary: d, Y: blocks.Y, Solved: o.Fit.Solved, Others: others.kept}
	r.Summary = Summary{
		Version:  basisVersion,
		Image:    o.Name,
		Images:   max(len(names), blocks.Pictures),
		Method:   d.Settings.Method,
		Figures:  Figures{Patches: blocks.Y.RawMatrix().Cols, Seconds: o.Seconds, Refined: d.Settings.Refined},
		Warnings: wording.WithRemedies(o.Warnings()),
		Command:  command,
	}
	for _, name := range names {
		r.Summary.Fingerprints = append(r.Summary.Fingerprints, j.Uploads.Fingerprint(name))
	}
	if j.Init != "" {
		r.Summary.Fingerprints = append(r.Summary.Fingerprints, OriginOf(j.Init).Fingerprints...)
	}
	if d.Basis == nil || blocks.First == nil {
		r.Summary.Version = generalVersion
	}
	r.Summary.setSolves(o.Fit)
	if o.Fit.FirstRound != nil {
		r.Minima = o.Fit.FirstRound.Minima
	}

	measureDictionary := r.measureBasis
	if d.Basis == nil {
		measureDictionary = r.measureOvercomplete
	}
	if err := measureDictionary(blocks.HeldOut); err != nil {
		return nil, fmt.Errorf("%s: %w", o.Name, err)
	}
	if blocks.First == nil {
		r.Summary.FlatShare = measure.FlatShare(r.Y, blocks.Grid.Shape)
		return r, nil
	}
	r.Image = raster.From(blocks.First, blocks.Grid.Channels())
	first, err := j.Uploads.Stat(names[0])
	if err != nil {
		return nil, err
	}
	r.Summary.Pixels = new(first.Size.X * first.Size.Y)
	r.Summary.BlocksArray = !r.areSteps()
	r.Summary.JPEGFile = first.IsJPEG()
	r.setSurveyed(survey)
	return r, nil
}

func (r *Result) measureBasis(heldOut *mat.Dense) error {
	figures, err := measure.Basis(r.Dictionary, r.Y, heldOut)
	if err != nil {
		return err
	}
	r.Summary.setMeasured(figures)
	r.Verdict = figures.Verdict()
	r.encodeBasis()
	return nil
}

// encodeBasis sets the coefficients of a basis.
func (r *Result) encodeBasis() {
	x := r.Dictionary.Encode(AsLearned(r.Dictionary, r.Y))
	r.Coefficients = slices.Collect(slices.Chunk(x.RawMatrix().Data, x.RawMatrix().Cols))
}

// AsLearned returns the blocks y centred if d was learned so.
func AsLearned(d *dict.Dictionary, y *mat.Dense) *mat.Dense {
	if d.Settings.Center {
		return patches.Center(y)
	}
	return y
}

// Shape returns the shape of the blocks, if they are patches.
func (r *Result) Shape() patches.Shape {
	shape, _ := r.Dictionary.Shape()
	return shape
}

// Histograms returns those of the coefficients of all atoms together. They leave out a
// flat atom whose coefficients are zero by centring, or are just the blocks' means
// beside a pursuit.
func (r *Result) Histograms() histogram.Views {
	r.counting.Do(func() { r.histograms = histogram.Of(r.pooled()...) })
	return r.histograms
}

func (r *Result) pooled() [][]float64 {
	d, rows := r.Dictionary, r.Coefficients
	last := mat.Col(nil, d.Len()-1, d.Atoms)
	if d.Settings.Center || d.Basis == nil && slices.Min(last) == slices.Max(last) {
		rows = rows[:len(rows)-1]
	}
	if !slices.ContainsFunc(rows, func(row []float64) bool { return len(row) > 0 }) {
		return r.Coefficients
	}
	return rows
}

// Atlas describes the tiles of the basis's mosaic. It is nil if those are curves.
func (r *Result) Atlas() []atlas.Entry {
	r.describing.Do(func() { r.atlas, _ = BasisView.Atlas(r.Dictionary) })
	return r.atlas
}

// areSteps reports whether a 16-bit picture holds the blocks exactly.
func (r *Result) areSteps() bool {
	if r.Summary.Images == 1 && r.Image.Levels == raster.Ordinary {
		return true
	}
	return !slices.ContainsFunc(r.Y.RawMatrix().Data, func(v float64) bool {
		return raster.Ordinary.Share(raster.Ordinary.Sample(v)) != v
	})
}

// CompactY returns Y in half the memory, and exactly if it is of 16-bit pictures.
func (r *Result) CompactY() kernel.Scaled {
	raw := kernel.New[float32](r.Y.Dims())
	for i, v := range r.Y.RawMatrix().Data {
		raw.Data[i] = float32(v * raster.White)
	}
	return kernel.Scaled{Raw: raw, Unit: raster.White}
}

// Sheet returns the blocks side by side, as a 16-bit picture.
func (r *Result) Sheet() *raster.Image {
	shape, m := r.Shape(), r.Y.RawMatrix().Cols
	down := 1 // This becomes the largest divisor of m that is not above its root.
	for divisor := 1; divisor*divisor <= m; divisor++ {
		if m%divisor == 0 {
			down = divisor
		}
	}
	sheet, err := patches.Assemble(r.Y, patches.Grid{Shape: shape}, image.Pt(m/down, down).Mul(shape.Side))
	if err != nil {
		panic(err) // The size was made to fit.
	}
	return raster.From(sheet, shape.Channels())
}
