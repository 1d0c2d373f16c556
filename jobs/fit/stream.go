package fit

import (
	"context"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/warning"
	"github.com/patchdict/patchdict/jobs"
	"github.com/patchdict/patchdict/jobs/recording"
	"github.com/patchdict/patchdict/photo"
)

// stream learns by the lasso from one part of the data matrices after the other. The result's Blocks are the last part
// that had a code. A part without any, such as a silence, is worth a warning only if all are so.
func stream(ctx context.Context, r *jobs.Result, o jobs.Plan, inputs []photo.Source) (*jobs.Result, error) {
	summary, steps := &r.Summary, 0
	var said warning.List
	var lastCoded *mat.Dense
	before := 0 // This counts the signals before the part that becomes the result's Blocks.
	read, channels, err := recording.EachPart(o, inputs, func(part recording.Signals) error {
		const stretch = 500
		if r.Stretch == nil {
			r.Stretch = kernel.View(part.Y).ColRange(0, stretch).Dense()
		}
		if lastCoded != nil { // Until then the atoms have learned nothing, and are no start.
			o.Init = &jobs.Result{Dictionary: r.Dictionary}
		}
		r.Blocks, summary.Warnings = part.Y, nil
		if err := (&signals{form: part.Form}).fit(ctx, r, o, nil); err != nil {
			return fmt.Errorf("%s: %w", summary.Image, err)
		}
		isCoded := !slices.ContainsFunc(summary.Warnings, isNoCode)
		if isCoded || lastCoded == nil {
			before = summary.Patches
		}
		if isCoded {
			lastCoded = r.Blocks
			said.Add(summary.Warnings...)
		}
		summary.Patches, steps = summary.Patches+part.Count, steps+*summary.Steps
		return nil
	})
	if err != nil {
		return nil, err
	}
	if lastCoded == nil {
		said.Add(summary.Warnings...)
	} else {
		r.Blocks = lastCoded
	}
	if !o.OnPatches() {
		r.Excerpts = excerptsOf(recording.TimelineOf(r.Blocks, before), r.Dictionary, nil)
	}
	r.Dictionary.Channels, r.Dictionary.Settings.MaxPatches = channels, 0
	summary.Steps, summary.Warnings, summary.Coherence = &steps, append(read, said.All()...), r.Dictionary.Coherence()
	r.Verdict, r.Finding = untested, "They are untested."
	return r, nil
}
