// Package recording reads the signals of data matrices, and chooses those to learn from and those to test on.
package recording

import (
	"cmp"
	"context"
	"fmt"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/format/matrix"
	"github.com/patchdict/patchdict/internal/input"
	"github.com/patchdict/patchdict/internal/num/random"
	"github.com/patchdict/patchdict/internal/sys/parallel"
	"github.com/patchdict/patchdict/internal/warning"
	"github.com/patchdict/patchdict/jobs"
	"github.com/patchdict/patchdict/learn"
	"github.com/patchdict/patchdict/photo"
)

// Signals are those of data matrices. Each matrix here has one signal a column.
type Signals struct {
	// Y holds those to learn from. HeldOut holds others to test on, and may be nil.
	Y, HeldOut *mat.Dense
	// Uncopied stands for Y under AtomsOnly, and is a view of the matrices.
	Uncopied mat.Matrix
	// Pool holds all signals where ICA has more than Y may hold, and is otherwise nil.
	Pool mat.Matrix
	// Count is the number of signals that are learned from.
	Count int
	// Stretch holds the first signals, in their order. It is nil under AtomsOnly.
	Stretch *mat.Dense
	// Timeline holds all signals, and is nil if they are patches.
	Timeline *Timeline
	Form     dict.Form
	// Channels holds the names that a table gives the samples, or is nil.
	Channels []string
	Warnings []jobs.Warning
}

// Read takes the signals from data matrices.
func Read(ctx context.Context, o jobs.Plan, sources []photo.Source, progress parallel.Progress) (s Signals, err error) {
	var expect matrix.Expect
	s.Form, expect = expected(o)
	var all selection
	for i, source := range sources {
		part, err := matrix.Read(input.Watched(ctx, source, progress.Nth(i, len(sources)).Report), o.Matrix, expect)
		if err != nil {
			return s, cmp.Or(ctx.Err(), err)
		}
		expect.Samples, _ = part.Y.Dims()
		if expect.Channels == nil {
			expect.Channels = part.Channels
		}
		s.Warnings = append(s.Warnings, part.Warnings...)
		all.add(part.Y)
	}
	s.Channels = expect.Channels

	n, total := expect.Samples, len(all.chosen)
	if err := checkSize(o, n, total); err != nil {
		return s, fmt.Errorf("%s: --matrix %s makes it %s of %d samples, %w", sources[0].Name(), o.Matrix,
			warning.Count(total, "signal"), n, err)
	}
	if total < n {
		s.Warnings = append(s.Warnings, warning.New(warning.FewSignals,
			"there %s only %s of %s, so the matrix may be the wrong way round",
			warning.Form(total, "is", "are"), warning.Count(total, "signal"), warning.Count(n, "sample")))
	}

	if !o.OnPatches() && !o.AtomsOnly {
		var silence []jobs.Warning
		all, silence = all.withoutSilence()
		s.Warnings = append(s.Warnings, silence...)
	}
	s.divide(o, all)
	return s, nil
}

// divide holds a seeded tenth of the signals out, and of the rest keeps at most MaxPatches.
// ICA holds none out, and has all as its pool. AtomsOnly holds none out either, and keeps all.
func (s *Signals) divide(o jobs.Plan, all selection) {
	const stretch = 500
	total, most := len(all.chosen), o.MostPatches()
	order := random.New(o.RandomSeed(), random.Signals).Perm(total)
	heldOut, learned := order[:total/10], order[total/10:]
	if o.Method == learn.ICA && !o.OnPatches() || o.AtomsOnly {
		heldOut, learned = nil, order
	}
	if o.AtomsOnly && o.Method != learn.ICA {
		most = total
	}
	s.Count = min(len(learned), most)
	switch {
	case len(learned) <= most:
	case o.Method == learn.ICA && !o.SkipRefinement:
		s.Pool, s.Count = all.at(learned).view(), len(learned)
	default:
		s.Warnings = append(s.Warnings,
			warning.New(warning.Sampled, "a sample of %d of the %d signals was drawn", most, len(learned)))
	}
	if !o.OnPatches() {
		s.Timeline = &Timeline{heard: all, learned: all.at(learned[:s.Count])}
	}
	sample := all.at(learned[:min(len(learned), most)])
	if o.AtomsOnly {
		s.Uncopied = sample.view()
		return
	}
	s.Y = sample.dense()
	s.Stretch = all.without(func(row int) bool { return row >= stretch }).dense()
	s.HeldOut = all.at(heldOut[:min(len(heldOut), most)]).dense()
}

// expected returns the form of the signals, and what the options say of their files.
func expected(o jobs.Plan) (form dict.Form, expect matrix.Expect) {
	form = dict.SignalForm()
	if o.OnPatches() {
		form = dict.PatchForm(o.Shape())
		expect = matrix.Expect{Samples: o.Shape().Len(), Side: o.Shape().Side}
	} else if o.Init != nil {
		expect.Samples = o.Init.Dictionary.Samples()
	}
	if o.Init != nil {
		expect.Channels = o.Init.Dictionary.Channels
	}
	expect.Table = o.Table()
	return form, expect
}
