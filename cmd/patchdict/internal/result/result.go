// Package result is the result folder: what it holds of a job's outcome, how it
// is written, and how it is read again.
package result

import (
	"context"
	"fmt"
	"image"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/cmd/patchdict/internal/job"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/wording"
	"github.com/patchdict/patchdict/dict"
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
}

// Learn runs a job on the named inputs, and measures what it learned. command is
// the one that gives the result again.
func Learn(ctx context.Context, j job.Job, names []string, command string, progress parallel.Progress) (*Result,
	error) {
	var survey *measure.Survey
	var others thumbnails
	visit := func(img image.Image, pictures int) {
		if survey == nil {
			survey = measure.NewSurvey(j.Grid.Shape, pictures)
		}
		survey.Add(img)
		others.add(img)
	}
	o, err := j.Run(ctx, names, visit, progress)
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
	return r, r.setSurveyed(ctx, survey)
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

// setSurveyed fills in the figures of the pictures themselves.
func (r *Result) setSurveyed(ctx context.Context, survey *measure.Survey) error {
	s := &r.Summary
	s.FlatShare = measure.FlatShare(r.Y, r.Shape())
	s.JPEGGrid = survey.JPEGGrid()
	robust, err := survey.Robust(ctx)
	if robust != nil {
		s.SparsityRobust = &robust.Sparsity
		s.SparsityRobustNoise = &robust.Noise
	}
	return err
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

// Pooled returns the coefficients of all atoms in one row, for their histogram. It
// leaves out a flat atom whose coefficients are zero by centring, or are just the
// blocks' means beside a pursuit.
func (r *Result) Pooled() *mat.Dense {
	d, rows := r.Dictionary, r.Coefficients
	last := mat.Col(nil, d.Len()-1, d.Atoms)
	if d.Settings.Center || d.Basis == nil && slices.Min(last) == slices.Max(last) {
		rows = rows[:len(rows)-1]
	}
	all := slices.Concat(rows...)
	if len(all) == 0 {
		all = slices.Concat(r.Coefficients...)
	}
	return mat.NewDense(1, len(all), all)
}

// areSteps reports whether a 16-bit picture holds the blocks exactly.
func (r *Result) areSteps() bool {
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
