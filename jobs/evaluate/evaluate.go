// Package evaluate tests dictionaries on inputs that they have not seen, beside the DCT.
package evaluate

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/sys/parallel"
	"github.com/patchdict/patchdict/internal/usage"
	"github.com/patchdict/patchdict/internal/warning"
	"github.com/patchdict/patchdict/jobs"
	"github.com/patchdict/patchdict/jobs/stored"
	"github.com/patchdict/patchdict/measure"
	"github.com/patchdict/patchdict/patches"
	"github.com/patchdict/patchdict/photo"
)

// Evaluation holds the PSNR that dictionaries reach with a few atoms a block.
type Evaluation struct {
	// Names lists the dictionaries, with the DCT of each shape among them as "dct".
	Names []string
	// Keeps lists the numbers of atoms a block, in ascending order.
	Keeps []int
	// Rows goes through the inputs, for each through Names, and for each through Keeps.
	Rows     []EvaluationRow
	Warnings []jobs.Warning
}

// EvaluationRow is the PSNR of one input under one dictionary.
type EvaluationRow struct {
	Image string           `json:"image"`
	Dict  string           `json:"dict"`
	Keep  int              `json:"keep"`
	PSNR  measure.Decibels `json:"psnr"`
}

// Evaluate is the job that patchdict.Evaluate describes.
func Evaluate(ctx context.Context, options jobs.Options, dictionaries []*jobs.Result,
	inputs ...photo.Source) (*Evaluation, error) {
	if len(inputs) == 0 {
		return nil, jobs.ErrNoInput
	}
	candidates, err := withDCTs(options, dictionaries)
	if err != nil {
		return nil, err
	}
	e := new(Evaluation)
	for _, c := range candidates {
		e.Names = append(e.Names, c.Name)
	}
	e.Keeps, err = keepsFor(options.Keeps, candidates)
	if err != nil {
		return nil, err
	}
	options.Color = slices.ContainsFunc(candidates, func(c jobs.Result) bool { return stored.InColour(c.Dictionary) })
	tested, err := testInputsOf(jobs.Plan{Options: options}, inputs)
	if err != nil {
		return nil, err
	}
	tick := parallel.Progress(options.Progress).Counter(len(inputs))
	for _, s := range tested {
		for _, c := range candidates {
			if err := cmp.Or(ctx.Err(), e.add(&s, c)); err != nil {
				return nil, err
			}
		}
		e.Warnings = append(e.Warnings, s.warnings.All()...)
		tick()
	}
	for _, keep := range e.Keeps {
		if exact := len(e.exactInputs(keep)); exact > 0 && exact < len(inputs) {
			e.Warnings = append(e.Warnings, warning.New(warning.ExactInputs,
				"from K = %d on, the means leave out the inputs that are given exactly", keep))
			break
		}
	}
	return e, nil
}

// withDCTs returns the dictionaries, each under a name of its own, and the DCT of each shape among them.
func withDCTs(o jobs.Options, dictionaries []*jobs.Result) (candidates []jobs.Result, err error) {
	var shapes []patches.Shape
	for i, r := range dictionaries {
		if err := jobs.CheckForBlocks(r); err != nil {
			return nil, err
		}
		candidate := *r
		if slices.ContainsFunc(candidates, func(other jobs.Result) bool { return other.Name == r.Name }) {
			candidate.Name = fmt.Sprintf("%s (%d)", r.Name, i+1)
		}
		candidates = append(candidates, candidate)
		if shape, ok := r.Dictionary.Shape(); ok && !slices.Contains(shapes, shape) {
			shapes = append(shapes, shape)
		}
	}
	if len(shapes) == 0 && (len(dictionaries) == 0 || o.Patch != 0 || o.Color) {
		plan, err := jobs.Settle(jobs.Options{Patch: o.Patch, Color: o.Color})
		if err != nil {
			return nil, err
		}
		shapes = append(shapes, plan.Shape())
	}
	for _, shape := range shapes {
		name := "dct"
		if len(shapes) > 1 {
			name += fmt.Sprintf(" %dx%[1]dx%d", shape.Side, shape.Channels())
		}
		candidates = append(candidates, jobs.Result{Name: name, Dictionary: dict.DCT(shape)})
	}
	return candidates, nil
}

// keepsFor returns the numbers of atoms a block to test.
func keepsFor(asked []int, candidates []jobs.Result) ([]int, error) {
	smallest := slices.MinFunc(candidates,
		func(a, b jobs.Result) int { return a.Dictionary.Len() - b.Dictionary.Len() })
	atoms := smallest.Dictionary.Len()
	asked = slices.Compact(slices.Sorted(slices.Values(asked)))
	switch {
	case len(asked) == 0:
		return slices.DeleteFunc([]int{1, 2, 4, 8, 16}, func(keep int) bool { return keep > atoms }), nil
	case asked[0] < 1:
		return nil, usage.Errorf("each of --keep %v must be at least 1", asked)
	case slices.Max(asked) > atoms:
		return nil, usage.Errorf("--keep is too large: %d is more than the %s of %s", slices.Max(asked),
			warning.Count(atoms, "atom"), smallest.Name)
	}
	return asked, nil
}

// add tests one dictionary on one input.
func (e *Evaluation) add(s *testInput, c jobs.Result) error {
	psnr, err := s.psnr(c, slices.Max(e.Keeps))
	if err != nil {
		return err
	}
	for _, keep := range e.Keeps {
		row := EvaluationRow{Image: s.Name(), Dict: c.Name, Keep: keep, PSNR: measure.Decibels(psnr[keep])}
		e.Rows = append(e.Rows, row)
	}
	scale := warning.New(warning.OtherScale, "%s was learned at a shorter side of at most %d, so its scale and "+
		"that of larger inputs differ; --size %[2]d scales them alike", c.Name, c.Dictionary.Settings.Size)
	if s.isFinerThan(c) && !slices.Contains(e.Warnings, scale) {
		e.Warnings = append(e.Warnings, scale)
	}
	if s.taught(c) {
		e.Warnings = append(e.Warnings, warning.New(warning.LearnedFromInput,
			"%s was learned from %s, which flatters it there", c.Name, s.Name()))
	}
	return nil
}

// Mean returns the mean PSNR of one dictionary. It leaves out the inputs that any
// dictionary gives exactly with that many atoms, unless there are no others. It is 0 for a
// name or a number that was not tested.
func (e *Evaluation) Mean(name string, keep int) measure.Decibels {
	if e == nil {
		return 0
	}
	exact := e.exactInputs(keep)
	var all, others []float64
	for _, row := range e.Rows {
		if row.Dict == name && row.Keep == keep {
			all = append(all, float64(row.PSNR))
			if !exact[row.Image] {
				others = append(others, float64(row.PSNR))
			}
		}
	}
	if all == nil {
		return 0
	}
	if others == nil {
		others = all
	}
	return measure.Decibels(stat.Mean(others, nil))
}

// exactInputs returns the inputs for which a dictionary has an infinite PSNR.
func (e *Evaluation) exactInputs(keep int) map[string]bool {
	exact := map[string]bool{}
	for _, row := range e.Rows {
		if row.Keep == keep && math.IsInf(float64(row.PSNR), 1) {
			exact[row.Image] = true
		}
	}
	return exact
}
