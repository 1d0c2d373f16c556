package patchdict

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"time"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/job/motif"
	"github.com/patchdict/patchdict/internal/num/conv"
	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/num/random"
	"github.com/patchdict/patchdict/internal/sys/parallel"
	"github.com/patchdict/patchdict/internal/warning"
	"github.com/patchdict/patchdict/learn"
	"github.com/patchdict/patchdict/photo"
)

// Motif says how one convolutional atom is used: in the first picture, and in up to a megapixel of the others.
type Motif struct {
	// Share is its part of the sum of all squared weights.
	Share float64
	// Weights has one for each use. The first are those of Places.
	Weights []float64
	// Places holds its uses in the first picture.
	Places []Place
}

// Place is the centre of an atom, in pixels right of and below the picture's first.
type Place struct{ X, Y float32 }

// learnMotifs is [Learn] for the method Convolutional.
func learnMotifs(ctx context.Context, o Options, inputs []photo.Source, reading, rest parallel.Progress) (*Result, error) {
	const learningShare = 0.7 // This is roughly its share of the time after reading.
	s, err := readScenes(ctx, o, inputs, reading)
	if err != nil {
		return nil, err
	}
	area := 0
	for _, scene := range s.all {
		area += scene.Width * scene.Height / (o.shape().Side * o.shape().Side)
	}
	r := newResult(o, inputs, signals{count: area, pictures: &s.pictures})
	err = r.fitMotifs(ctx, o, s, rest.Part(0, learningShare))
	if err == nil {
		err = r.rankMotifs(ctx, s)
	}
	if err == nil {
		err = r.judgeMotifs(ctx, s)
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

// fitMotifs learns the dictionary, with its atoms in any order.
func (r *Result) fitMotifs(ctx context.Context, o Options, s *scenes, progress parallel.Progress) error {
	const glimpses, sampledPixels = 20, 1 << 19
	shape, start := o.shape(), time.Now()
	record := dict.Settings{Method: o.Method.String(), Iterations: o.Iterations, Seed: o.seed(), Size: o.limit(),
		Atoms: cmp.Or(o.Atoms, motif.DefaultAtoms)}
	if o.Lambda == 0 {
		record.Keep = cmp.Or(o.Keep, motif.DefaultKeep)
		r.Summary.Keep = new(record.Keep)
	}
	steps := cmp.Or(o.Iterations, conv.DefaultSteps)
	learning := conv.Learning{Count: record.Atoms, Side: shape.Side, Lambda: o.Lambda, Keep: float64(record.Keep),
		Steps: steps, Rand: random.New(o.seed(), random.Starts)}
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
		Convolution: &dict.Convolution{Lambda: lambda, Highpass: !o.SkipHighpass}}
	return err
}

// rankMotifs finds how the atoms are used, and puts the strongest first.
func (r *Result) rankMotifs(ctx context.Context, s *scenes) error {
	motifs, err := usesOf(ctx, r.Dictionary, s)
	if err != nil {
		return err
	}
	d, energy := r.Dictionary, make([]float64, len(motifs))
	for k, m := range motifs {
		energy[k] = floats.Dot(m.Weights, m.Weights)
	}
	total := floats.Sum(energy)
	if total == 0 {
		return fmt.Errorf("λ = %.3g leaves no code, since no atom matches the image that strongly; "+
			"give a smaller --lambda, or none", d.Convolution.Lambda)
	}
	unranked := mat.DenseCopyOf(d.Atoms.T())
	for place, k := range motif.StrongestFirst(energy) {
		m, atom := motifs[k], unranked.RawRowView(k)
		if leansNegative(m.Weights) { // The atom is to look like the picture, and not like its negative.
			floats.Scale(-1, m.Weights)
			floats.Scale(-1, atom)
		}
		m.Share = energy[k] / total
		d.Atoms.SetCol(place, atom)
		r.Motifs = append(r.Motifs, m)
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

// usesOf codes the first picture precisely, and a sample of the others roughly. It leaves the shares 0.
func usesOf(ctx context.Context, d *dict.Dictionary, s *scenes) ([]Motif, error) {
	const sampledPixels = 1 << 20
	shape, _ := d.Shape()
	atoms, lambda, motifs := motif.Atoms(d.Atoms, shape), d.Convolution.Lambda, make([]Motif, d.Len())
	first, _, err := motif.Code(ctx, atoms, s.whole, dict.Coding{Lambda: lambda}, &s.warnings)
	if err != nil {
		return nil, err
	}
	for t := range first.Terms() {
		m := &motifs[t.Atom]
		x, y := t.Centre(shape.Side)
		m.Weights, m.Places = append(m.Weights, float64(t.Weight)), append(m.Places, Place{x, y})
	}
	for _, other := range conv.Sample(s.all[1:], shape.Side, sampledPixels) {
		code := conv.NewCode(atoms, other)
		if _, err := code.Solve(ctx, lambda, conv.Rough); err != nil {
			return nil, err
		}
		for t := range code.Terms() {
			motifs[t.Atom].Weights = append(motifs[t.Atom].Weights, float64(t.Weight))
		}
	}
	return motifs, nil
}
