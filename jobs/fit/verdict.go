package fit

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/warning"
	"github.com/patchdict/patchdict/jobs"
	"github.com/patchdict/patchdict/jobs/recording"
	"github.com/patchdict/patchdict/measure"
)

// judge fills in the figures and the verdict that suit the dictionary and its signals.
func (s *signals) judge(r *jobs.Result) error {
	d := r.Dictionary
	if d.Coding.Lambda > 0 {
		return s.judgeByCost(r)
	}
	figures, err := measure.Basis(d, r.Blocks, s.heldOut)
	if err != nil {
		return err
	}
	r.Verdict, r.Finding = figures.Verdict(), figures.Finding()
	r.Summary.BeatsNoise = new(figures.BeatsNoise())
	noteFigures(&r.Summary, figures)
	switch {
	case d.Kind() == dict.KindOvercomplete && r.Image == nil && s.heldOut != nil:
		explain(r, s.heldOut, figures)
	case d.Kind() == dict.KindBasis && s.form == dict.SignalForm():
		recording.Judge(r)
	}
	return nil
}

// judgeByCost is [signals.judge] for atoms that were learned by the lasso.
func (s *signals) judgeByCost(r *jobs.Result) error {
	d, summary := r.Dictionary, &r.Summary
	summary.Coherence, summary.BeatsNoise = d.Coherence(), new(false)
	if s.heldOut == nil {
		r.Verdict, r.Finding = untested, "They are untested."
		return nil
	}
	cost, err := measure.LassoCost(d, r.Blocks, s.heldOut)
	if err != nil {
		return err
	}
	summary.CostHeldOut, summary.CostHeldOutNoise, summary.BeatsNoise = &cost.Own, &cost.Noise, &cost.BeatsNoise
	unit := "signal"
	if r.Image != nil {
		unit = "block"
	}
	r.Verdict = fmt.Sprintf("At λ = %.3g, a held-out %s takes %.1f atoms and costs %.4g. Gaussian noise of the same "+
		"covariance and strength costs %.4g.", d.Coding.Lambda, unit, cost.Terms, cost.Own, cost.Noise)
	r.Finding = "They have found structure: they code a " + unit + " more cheaply than they code noise."
	if !cost.BeatsNoise {
		r.Verdict += " That is not clearly more."
		r.Finding = "They have found no structure: they code a " + unit + " no more cheaply than they code noise."
	}
	return nil
}

// untested is the verdict on atoms for which nothing was held out.
const untested = "Nothing was held out, so test the dictionary with patchdict evaluate."

// explain words the verdict on an overcomplete dictionary of a data matrix, whose units give a PSNR no peak.
func explain(r *jobs.Result, heldOut *mat.Dense, figures measure.Figures) {
	d, s, missed := r.Dictionary, &r.Summary, figures.HeldOut.AgainstNoise
	var signals mat.Matrix = heldOut
	if d.Means != nil {
		signals = kernel.Shift(heldOut, d.Means.RawVector().Data, nil)
	}
	share := func(d *dict.Dictionary) float64 {
		errors := dict.NewPursuit(d).ErrorsUpTo(signals, *s.Keep)
		return 1 - errors[*s.Keep]/max(errors[0], math.SmallestNonzeroFloat64)
	}
	kept := share(&dict.Dictionary{Atoms: d.Atoms})
	// The trial is of patches without their brightness, so for those only its ratio is carried over.
	keptOfNoise := 1 - missed.Noise
	shape, arePatches := d.Shape()
	if arePatches && missed.Figure > 0 {
		keptOfNoise = max(1-(1-kept)*missed.Noise/missed.Figure, keptOfNoise)
	}
	s.ExplainedHeldOut, s.ExplainedHeldOutNoise = &kept, &keptOfNoise
	r.Verdict = fmt.Sprintf("With %s each, held-out signals keep %.1f%% of their energy, and Gaussian noise of the "+
		"same covariance %.1f%%.", warning.Count(*s.Keep, "atom"), 100*kept, 100*keptOfNoise)
	r.Finding = "They fit the signals better than they would fit noise, so the signals are sparse in them."
	if !figures.BeatsNoise() {
		r.Verdict += " Noise could earn that difference."
		r.Finding = "They have found no structure: they fit the signals no better than they would fit noise."
	}
	if arePatches {
		r.Verdict += fmt.Sprintf(" With the DCT the signals keep %.1f%%.", 100*share(dict.DCT(shape)))
	}
}
