package patchdict

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/num/random"
	"github.com/patchdict/patchdict/internal/warning"
	"github.com/patchdict/patchdict/learn"
	"github.com/patchdict/patchdict/measure"
)

// measure fills in the figures and the verdict that suit the dictionary and its signals.
func (r *Result) measure(s signals) error {
	d := r.Dictionary
	figures, err := measure.Basis(d, s.y, s.heldOut)
	if err != nil {
		return err
	}
	r.Verdict = figures.Verdict()
	r.Summary.setMeasured(figures)
	switch {
	case d.Kind() == dict.KindOvercomplete && s.pictures == nil && s.heldOut != nil:
		r.explain(s.heldOut)
	case s.form == dict.SignalForm() && d.Settings.Method == learn.ICA.String():
		r.Verdict = componentsVerdict(r.Coefficients())
	}
	return nil
}

// explain judges an overcomplete dictionary of a data matrix, whose units give a PSNR no peak.
func (r *Result) explain(heldOut *mat.Dense) {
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
		"same covariance %.1f%%.", warning.Count(*s.Keep, "atom"), 100**s.ExplainedHeldOut, 100**s.ExplainedHeldOutNoise)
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

// componentsVerdict sorts independent components by their mean size over their root mean square.
func componentsVerdict(components [][]float64) string {
	const (
		ofNoise = 0.7979 // This is √(2/π).
		scatter = 0.2125 // This is its standard error, times the root of the number of signals.
	)
	var sparser, flatter int
	for _, x := range components {
		root := math.Sqrt(float64(len(x)))
		// The search has had a choice among as many directions as there are components.
		doubt := (3 + math.Sqrt(float64(2*len(components)))) * scatter / root
		switch flatness := floats.Norm(x, 1) / floats.Norm(x, 2) / root; {
		case flatness < ofNoise-doubt:
			sparser++
		case flatness > ofNoise+doubt:
			flatter++
		}
	}
	text := fmt.Sprintf("Of the %s, %d %s sparser than Gaussian noise and %d flatter.",
		warning.Count(len(components), "component"), sparser, warning.Form(sparser, "is", "are"), flatter)
	if like := len(components) - sparser - flatter; like > 1 {
		text += fmt.Sprintf(" The other %d are much like noise, and may be mixed with each other.", like)
	}
	return text
}
