package patchdict

import (
	"fmt"
	"slices"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/format/matrix"
	"github.com/patchdict/patchdict/internal/input"
	"github.com/patchdict/patchdict/internal/job/stored"
	"github.com/patchdict/patchdict/internal/num/random"
	"github.com/patchdict/patchdict/internal/warning"
	"github.com/patchdict/patchdict/learn"
	"github.com/patchdict/patchdict/photo"
)

// readMatrices takes the signals from data matrices.
func readMatrices(o Options, sources []photo.Source) (s signals, err error) {
	s.form = dict.SignalForm()
	var expect matrix.Expect
	if o.onPatches() {
		s.form = dict.PatchForm(o.shape())
		expect = matrix.Expect{Samples: o.shape().Len(), Side: o.shape().Side}
	} else if o.Init != nil {
		expect.Samples = o.Init.Dictionary.Samples()
	}
	if o.Init != nil {
		expect.Channels = o.Init.Dictionary.Channels()
	}
	var all selection
	for _, source := range sources {
		part, err := matrix.Read(input.Source(source), o.Matrix, expect)
		if err != nil {
			return s, err
		}
		expect.Samples, _ = part.Y.Dims()
		if expect.Channels == nil {
			expect.Channels = part.Channels
		}
		s.warnings = append(s.warnings, part.Warnings...)
		all.add(part.Y)
	}
	s.channels = expect.Channels

	name, n, total := input.Source(sources[0]).Name(), expect.Samples, len(all.chosen)
	facts := fmt.Sprintf("--matrix %s makes it %s of %d samples", o.Matrix, warning.Count(total, "signal"), n)
	switch {
	case n > stored.MaxSignalLen:
		return s, fmt.Errorf("%s: %s, and the limit is %d; is it the wrong way round?", name, facts,
			stored.MaxSignalLen)
	case total < n && (o.Atoms == 0 || o.Atoms >= total):
		return s, fmt.Errorf("%s: %s, too few for as many atoms; is it the wrong way round?", name, facts)
	case total < n:
		s.warnings = append(s.warnings, warning.New(warning.FewSignals,
			"there %s only %s of %s, so the matrix may be the wrong way round",
			warning.Form(total, "is", "are"), warning.Count(total, "signal"), warning.Count(n, "sample")))
	}

	if !o.onPatches() {
		var silence, glitches []Warning
		all, silence = all.withoutSilence()
		if !o.KeepOutliers {
			all, glitches = all.withoutGlitches(o.Method != learn.Overcomplete && o.Atoms <= n)
		}
		s.warnings = slices.Concat(s.warnings, silence, glitches)
	}
	s.divide(o, all)
	return s, nil
}

// divide holds a seeded tenth of the signals out, and of the rest keeps at most MaxPatches.
// ICA holds none out, and has all as its pool.
func (s *signals) divide(o Options, all selection) {
	const stretch = 500
	total, most := len(all.chosen), o.maxPatches()
	s.stretch = all.without(func(row int) bool { return row >= stretch }).dense()
	order := random.New(o.seed(), random.Signals).Perm(total)
	heldOut, learned := order[:total/10], order[total/10:]
	if o.Method == learn.ICA && !o.onPatches() {
		heldOut, learned = nil, order
	}
	s.count = min(len(learned), most)
	switch {
	case len(learned) <= most:
	case o.Method == learn.ICA && !o.SkipRefinement:
		s.pool, s.count = all.at(learned).T(), len(learned)
	default:
		s.warnings = append(s.warnings,
			warning.New(warning.Sampled, "a sample of %d of the %d signals was drawn", most, len(learned)))
	}
	s.y = all.at(learned[:min(len(learned), most)]).dense()
	s.heldOut = all.at(heldOut[:min(len(heldOut), most)]).dense()
}
