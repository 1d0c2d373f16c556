// Package motif learns atoms that may stand at any pixel, and so finds what repeats in pictures. It also
// codes pictures with such atoms.
package motif

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/num/conv"
	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/num/random"
	"github.com/patchdict/patchdict/internal/num/shapes"
	"github.com/patchdict/patchdict/internal/sys/parallel"
	"github.com/patchdict/patchdict/internal/usage"
	"github.com/patchdict/patchdict/internal/warning"
	"github.com/patchdict/patchdict/jobs"
	"github.com/patchdict/patchdict/learn"
	"github.com/patchdict/patchdict/photo"
)

// Learn learns convolutional atoms from all the inputs, and tests them on parts that it held out.
func Learn(ctx context.Context, options jobs.Options, inputs ...photo.Source) (*jobs.Result, error) {
	const learningShare = 0.7 // This is roughly its share of the time after reading.
	o := jobs.Plan{Options: options}
	if err := cmp.Or(o.CheckInputs(), check(o)); err != nil {
		return nil, usage.Error{Cause: err}
	}
	if len(inputs) == 0 {
		return nil, jobs.ErrNoInput
	}
	reading, rest := o.ProgressParts(len(inputs))
	r := jobs.NewResult(o, inputs)
	s, err := readPictures(ctx, r, o, inputs, reading)
	if err != nil {
		return nil, err
	}
	for _, picture := range s.all {
		r.Summary.Patches += picture.Area() / (o.Shape().Side * o.Shape().Side)
	}
	var coded []shapes.Coded
	err = fit(ctx, r, o, s, rest.Part(0, learningShare))
	if err == nil {
		coded, err = codeSome(ctx, r.Dictionary, s)
	}
	if err == nil {
		err = rank(r, s, coded)
	}
	if err == nil {
		err = count(ctx, r, s, coded)
	}
	if err == nil {
		err = judge(ctx, r, s)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", r.Summary.Image, err)
	}
	d, summary := r.Dictionary, &r.Summary
	summary.Method, summary.Warnings = d.Settings.Method, s.warnings.All()
	summary.Dimension, summary.Rank, summary.Coherence = d.Samples(), d.Len(), d.Coherence()
	summary.Lambda = new(d.Convolution.Lambda)
	if o.Observe != nil {
		o.Observe(r.Name, learn.Step{Stage: learn.Finished, Atoms: mat.DenseCopyOf(d.Atoms)})
	}
	rest.Report(1)
	return r, nil
}

// fit learns the dictionary, with its atoms in any order.
func fit(ctx context.Context, r *jobs.Result, o jobs.Plan, s *pictures, progress parallel.Progress) error {
	const glimpses, sampledPixels = 20, 1 << 19
	shape, start := o.Shape(), time.Now()
	record := dict.Settings{Method: learn.Convolutional.String(), Iterations: o.Iterations,
		Seed: o.RandomSeed(), Size: o.SizeLimit(), Atoms: cmp.Or(o.Atoms, DefaultAtoms)}
	if o.Lambda == 0 {
		record.Keep = cmp.Or(o.Keep, DefaultKeep)
		r.Summary.Keep = new(record.Keep)
	}
	steps := cmp.Or(o.Iterations, conv.DefaultSteps)
	learning := conv.Learning{Count: record.Atoms, Side: shape.Side, Lambda: o.Lambda, Keep: float64(record.Keep),
		Steps: steps, Rand: random.New(o.RandomSeed(), random.Starts)}
	learning.Watch = func(step int, atoms kernel.Matrix[float32]) {
		progress.Report(float64(step) / float64(steps))
		if o.Observe != nil && step%((steps+glimpses-1)/glimpses) == 0 {
			o.Observe(r.Name, learn.Step{Stage: learn.Solving, Atoms: atoms.Transposed().Dense()})
		}
	}
	rows, lambda, err := learning.Run(ctx, s.all)
	if err == nil && o.Lambda == 0 { // The rough codes that steered λ have too few terms.
		var found float64
		_, found, err = conv.LambdaFor(ctx, conv.NewAtoms(rows, shape.Side, shape.Channels()),
			conv.Sample(s.all, shape.Side, sampledPixels), learning.Keep, lambda)
		lambda = cmp.Or(found, lambda)
	}
	r.Summary.Seconds = time.Since(start).Seconds()
	r.Dictionary = &dict.Dictionary{Atoms: rows.Transposed().Dense(), Settings: record, Form: dict.PatchForm(shape),
		Coding:      dict.Coding{Keep: record.Keep},
		Convolution: &dict.Convolution{Lambda: lambda, Highpass: !o.SkipHighpass, Scale: s.scale}}
	if s.scale == 0 {
		r.Dictionary.Convolution.Size = o.SizeLimit()
	}
	return err
}

// rank finds how the atoms are used, and puts the strongest first. It gives the terms the atoms' new numbers.
func rank(r *jobs.Result, s *pictures, coded []shapes.Coded) error {
	motifs := usesOf(r.Dictionary, coded)
	d, energy := r.Dictionary, make([]float64, len(motifs))
	for k, m := range motifs {
		energy[k] = floats.Dot(m.Weights, m.Weights)
	}
	total := floats.Sum(energy)
	if total == 0 {
		return fmt.Errorf("λ = %.3g leaves no code, since no atom matches the image that strongly; "+
			"give a smaller --lambda, or none", d.Convolution.Lambda)
	}
	unranked, numbers := mat.DenseCopyOf(d.Atoms.T()), make([]int32, len(motifs))
	for place, k := range StrongestFirst(energy) {
		m, atom := motifs[k], unranked.RawRowView(k)
		if leansNegative(m.Weights) { // The atom is to look like the picture, and not like its negative.
			floats.Scale(-1, m.Weights)
			floats.Scale(-1, atom)
		}
		m.Share = energy[k] / total
		d.Atoms.SetCol(place, atom)
		r.Motifs, numbers[k] = append(r.Motifs, m), int32(place)
	}
	for _, c := range coded {
		for i, t := range c.Terms {
			c.Terms[i].Atom = numbers[t.Atom]
		}
	}
	if idle := floats.Count(func(e float64) bool { return e == 0 }, energy); idle > 0 {
		s.warnings.Add(warning.New(warning.IdleAtoms, "%d of the %d atoms %s used nowhere, and %s nothing",
			idle, len(energy), warning.Form(idle, "is", "are"), warning.Form(idle, "means", "mean")))
	}
	return nil
}

func leansNegative(weights []float64) bool {
	sum := 0.0
	for _, w := range weights {
		sum += w * math.Abs(w)
	}
	return sum < 0
}

// codeSome codes the first picture precisely, and a sample of the others roughly.
func codeSome(ctx context.Context, d *dict.Dictionary, s *pictures) ([]shapes.Coded, error) {
	const sampledPixels = 1 << 20
	shape, _ := d.Shape()
	atoms, lambda := Atoms(d.Atoms, shape), d.Convolution.Lambda
	first, _, err := Code(ctx, atoms, s.whole, dict.Coding{Lambda: lambda}, &s.warnings)
	if err != nil {
		return nil, err
	}
	coded := []shapes.Coded{{Picture: s.wholePixels, Terms: slices.Collect(first.Terms())}}
	pixels := conv.Sample(s.allPixels[1:], shape.Side, sampledPixels)
	for i, other := range conv.Sample(s.all[1:], shape.Side, sampledPixels) {
		code := conv.NewCode(atoms, other)
		if _, err := code.Solve(ctx, lambda, conv.Rough); err != nil {
			return nil, err
		}
		coded = append(coded, shapes.Coded{Picture: pixels[i], Terms: slices.Collect(code.Terms())})
	}
	return coded, nil
}

// usesOf sorts the terms by their atoms. It leaves the shares 0.
func usesOf(d *dict.Dictionary, coded []shapes.Coded) []jobs.Motif {
	shape, _ := d.Shape()
	uses := make([]jobs.Motif, d.Len())
	for i, c := range coded {
		for _, t := range c.Terms {
			m := &uses[t.Atom]
			m.Weights = append(m.Weights, float64(t.Weight))
			if x, y := t.Centre(shape.Side); i == 0 {
				m.Places = append(m.Places, jobs.Place{X: x, Y: y})
			}
		}
	}
	return uses
}

// count forms the motifs of the ranked atoms, and counts them in the first picture.
func count(ctx context.Context, r *jobs.Result, s *pictures, coded []shapes.Coded) (err error) {
	d := r.Dictionary
	d.Motifs, r.Occurrences, err = Form(ctx, d, d.Convolution.Lambda, coded...)
	for i, o := range r.Occurrences {
		r.Occurrences[i].Place = InFile(o.Place, s.whole.Size(), s.fileSize)
	}
	r.Summary.Motifs = Counts(d.Motifs, r.Occurrences)
	return err
}
