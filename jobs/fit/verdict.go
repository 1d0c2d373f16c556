package fit

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/num/random"
	"github.com/patchdict/patchdict/internal/warning"
	"github.com/patchdict/patchdict/jobs"
	"github.com/patchdict/patchdict/jobs/recording"
	"github.com/patchdict/patchdict/learn"
	"github.com/patchdict/patchdict/measure"
)

// judge fills in the figures and the verdict that suit the dictionary and its signals.
func (s *signals) judge(r *jobs.Result) error {
	d := r.Dictionary
	figures, err := measure.Basis(d, r.Blocks, s.heldOut)
	if err != nil {
		return err
	}
	r.Verdict, r.Finding = figures.Verdict(), figures.Finding()
	noteFigures(&r.Summary, figures)
	switch {
	case d.Kind() == dict.KindOvercomplete && r.Image == nil && s.heldOut != nil:
		explain(r, s.heldOut)
	case s.form == dict.SignalForm() && d.Settings.Method == learn.ICA.String():
		r.Verdict = recording.Verdict(recording.Characters(r))
		r.Finding = r.Verdict
	}
	return nil
}

// explain judges an overcomplete dictionary of a data matrix, whose units give a PSNR no peak.
func explain(r *jobs.Result, heldOut *mat.Dense) {
	d, s := r.Dictionary, &r.Summary
	share := func(d *dict.Dictionary, y mat.Matrix) float64 {
		errors := dict.NewPursuit(d).ErrorsUpTo(y, *s.Keep)
		return 1 - errors[*s.Keep]/max(errors[0], math.SmallestNonzeroFloat64)
	}
	var signals mat.Matrix = heldOut
	if d.Means != nil {
		signals = kernel.Shift(heldOut, d.Means.RawVector().Data, nil)
	}
	atoms := &dict.Dictionary{Atoms: d.Atoms}
	s.ExplainedHeldOut = new(share(atoms, signals))
	s.ExplainedHeldOutNoise = new(share(atoms, noiseLike(kernel.View(signals), d.Settings.Seed)))
	r.Verdict = fmt.Sprintf("With %s each, held-out signals keep %.1f%% of their energy, and Gaussian noise of the "+
		"same covariance %.1f%%.", warning.Count(*s.Keep, "atom"), 100**s.ExplainedHeldOut,
		100**s.ExplainedHeldOutNoise)
	r.Finding = "They miss at least half as much of the signals as of noise, " +
		"so the signals are not very sparse in them."
	if 1-*s.ExplainedHeldOut < (1-*s.ExplainedHeldOutNoise)/2 {
		r.Finding = "They fit the signals much better than they fit noise, so the signals are sparse in them."
	}
	if shape, ok := d.Shape(); ok {
		r.Verdict += fmt.Sprintf(" With the DCT the signals keep %.1f%%.", 100*share(dict.DCT(shape), signals))
	}
}

// noiseLike returns Gaussian signals whose covariance is in proportion to YYᵀ. Each is a random sum of columns of y.
func noiseLike(y kernel.Matrix[float64], seed uint64) *mat.Dense {
	const count, mostTerms = 1024, 2048
	step := (y.Cols + mostTerms - 1) / mostTerms
	y.Cols, y.ColStep = (y.Cols+step-1)/step, y.ColStep*step
	weights, rng := kernel.New[float64](y.Cols, count), random.New(seed, random.Noise)
	for i := range weights.Data {
		weights.Data[i] = rng.NormFloat64()
	}
	return kernel.Product(y, weights)
}
