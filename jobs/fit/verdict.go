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
