// Package result is the result folder: what it holds of a job's outcome, how it
// is written, and how it is read again.
package result

import (
	"cmp"
	"context"
	"fmt"
	"image"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/cmd/patchdict/internal/job"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/wording"
	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/parallel"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/warning"
	"github.com/patchdict/patchdict/learn"
	"github.com/patchdict/patchdict/measure"
	"github.com/patchdict/patchdict/patches"
)

// Result is a dictionary with what it was learned from.
type Result struct {
	Summary    Summary
	Dictionary *dict.Dictionary
	// Image is the first picture, as it was cut up.
	Image *raster.Image
	// Y holds the blocks, with their means.
	Y *mat.Dense
	// X holds the coefficients of the blocks, centred first if the dictionary is.
	X *mat.Dense
	// Verdict is the sentence that sums the figures up. A stored result has none.
	Verdict string
	// Minima are those of the first round. A stored result has none.
	Minima []learn.Minimum
	// Solved is the basis before refinement. A stored result has none.
	Solved *mat.Dense
}

// Learn runs a job on the named pictures, and measures what it learned. command is
// the one that gives the result again.
func Learn(ctx context.Context, j job.Job, names []string, command string, progress parallel.Progress) (*Result,
	error) {
	survey := measure.NewSurvey(j.Grid.Shape, len(names))
	o, err := j.Run(ctx, names, survey.Add, progress)
	if err != nil {
		return nil, err
	}
	d, blocks := o.Fit.Dictionary, o.Blocks
	figures, err := measure.Basis(d, blocks.Y, blocks.HeldOut)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", o.Name, err)
	}
	r := &Result{
		Summary: Summary{
			Version:  formatVersion,
			Image:    o.Name,
			Images:   o.Images,
			Method:   d.Settings.Method,
			Figures:  Figures{Patches: blocks.Y.RawMatrix().Cols, Seconds: o.Seconds, Refined: d.Settings.Refined},
			Warnings: wording.WithRemedies(o.Warnings()),
			Command:  command,
		},
		Dictionary: d,
		Image:      raster.From(blocks.First, blocks.Grid.Channels()),
		Y:          blocks.Y,
		X:          d.Encode(AsLearned(d, blocks.Y)),
		Verdict:    figures.Verdict(),
		Solved:     o.Fit.Solved,
	}
	r.Summary.setMeasured(figures)
	r.Summary.setSolves(o.Fit)
	if o.Fit.FirstRound != nil {
		r.Minima = o.Fit.FirstRound.Minima
	}
	for _, w := range o.Warnings() {
		if scaled, ok := w.(warning.Scaled); ok {
			r.Summary.Pixels = scaled.From.X * scaled.From.Y
		}
	}
	return r, r.setSurveyed(ctx, survey)
}

// setSurveyed fills in the figures of the pictures themselves.
func (r *Result) setSurveyed(ctx context.Context, survey *measure.Survey) error {
	s := &r.Summary
	s.FlatShare = measure.FlatShare(r.Y, r.Shape())
	s.JPEGGrid = survey.JPEGGrid()
	s.Pixels = cmp.Or(s.Pixels, r.Image.Width*r.Image.Height)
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

// Shape returns the shape of the blocks.
func (r *Result) Shape() patches.Shape {
	shape, _ := r.Dictionary.Shape()
	return shape
}

// Coefficients returns X without the flat atom's row where centring made that zero.
func (r *Result) Coefficients() *mat.Dense {
	rows, cols := r.X.Dims()
	if r.Dictionary.Settings.Center {
		rows = max(rows-1, 1)
	}
	return r.X.Slice(0, rows, 0, cols).(*mat.Dense)
}

// Sheet returns the blocks side by side: an image from which patches.Cut gives
// exactly Y, in a quarter of the memory.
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
