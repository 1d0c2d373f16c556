// Package result runs the main job, from image files to a dictionary and its
// figures, and knows the folder in which they are stored.
package result

import (
	"context"
	"fmt"
	"time"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/gather"
	"github.com/patchdict/patchdict/internal/parallel"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/learn"
	"github.com/patchdict/patchdict/patches"
)

// Result is a dictionary with what it was learned from.
type Result struct {
	Summary    Summary
	Dictionary *dict.Dictionary
	Image      *raster.Image   // the first that was cut up
	Y          *mat.Dense      // the blocks, with their means
	X          *mat.Dense      // their coefficients, after Prepare
	Minima     []learn.Minimum // of the first round; a stored result has none
}

// Job is everything about a run but its inputs.
type Job struct {
	Cut    gather.Settings
	Fit    learn.Settings
	Record dict.Settings // the two above, as the dictionary stores them
}

// Learn runs the job on the named images.
func (job Job) Learn(ctx context.Context, names []string, progress parallel.Progress) (*Result, error) {
	const fitInImages = 5 // roughly what learning costs, in images read
	reading := float64(len(names)-1) / float64(len(names)-1+fitInImages)
	blocks, err := gather.Read(ctx, names, job.Cut, progress.Part(0, reading))
	if err != nil {
		return nil, err
	}
	name := names[0]
	if len(names) > 1 {
		name = fmt.Sprintf("%s and %d more", name, len(names)-1)
	}

	job.Fit.Progress = progress.Part(reading, 1)
	start := time.Now()
	fit, err := learn.Fit(ctx, blocks.Y, job.Fit)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	seconds := time.Since(start).Seconds()

	d := fit.Dictionary
	d.Settings = job.Record
	d.Settings.Stride = blocks.Grid.Stride
	y := Prepare(d, blocks.Y)
	r := &Result{Dictionary: d, Image: blocks.First, Y: blocks.Y, X: d.Encode(y)}
	r.Summary = Summary{Version: formatVersion, Image: name, Images: len(names), Method: d.Settings.Method}
	r.Summary.Warnings = append(append([]string{}, blocks.Notices...), fit.Warnings...)
	r.Summary.Seconds = seconds
	r.Summary.describeSolves(fit)
	r.Summary.measure(d, y, r.X, Prepare(d, blocks.HeldOut))
	if fit.FirstRound != nil {
		r.Minima = fit.FirstRound.Minima
	}
	return r, nil
}

// Prepare returns blocks as d's figures see them: centred if d is.
func Prepare(d *dict.Dictionary, y *mat.Dense) *mat.Dense {
	if y != nil && d.Settings.Center {
		return patches.Center(y)
	}
	return y
}

// Shape returns the shape of the blocks.
func (r *Result) Shape() patches.Shape {
	shape, _ := r.Dictionary.Shape()
	return shape
}

// Coefficients returns X without a row that is zero by construction.
func (r *Result) Coefficients() *mat.Dense {
	return r.X.Slice(0, codingAtoms(r.Dictionary), 0, r.X.RawMatrix().Cols).(*mat.Dense)
}
