package compare

// Whole scenes from different cameras must be scaled to one size before they are compared, and crops from
// one instrument must not be. A file cannot say which it is. So where images were scaled by different
// factors, a comparison claims only what holds both as they were scaled and unscaled.

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/patchdict/patchdict/internal/warning"
	"github.com/patchdict/patchdict/jobs"
	"github.com/patchdict/patchdict/photo"
)

// scaleOf returns the factor by which a result's picture was scaled, or nil if that is unknown.
// The summaries of earlier releases do not state it.
func scaleOf(r *jobs.Result) *float64 {
	s := &r.Summary
	switch {
	case s.Scale != nil || s.Pixels == nil:
		return s.Scale
	case r.Image != nil:
		size := r.Image.Bounds().Size()
		return new(math.Sqrt(float64(size.X*size.Y) / float64(*s.Pixels)))
	case slices.ContainsFunc(s.Warnings, func(w jobs.Warning) bool { return w.Code == warning.Scaled }):
		return nil
	}
	return new(1.0)
}

// scaledAlike reports whether two images were scaled by one factor. Where that is unknown, their sizes decide.
func scaledAlike(a, b *jobs.Entry) bool {
	const slack = 1.01 // Halving moves the robust score by up to 0.3, and so this by under 0.005.
	if a.Scale == nil || b.Scale == nil {
		return a.Pixels != nil && b.Pixels != nil && *a.Pixels == *b.Pixels
	}
	return *a.Scale <= slack**b.Scale && *b.Scale <= slack**a.Scale
}

// allScaledAlike reports whether every two of the images were.
func allScaledAlike(entries []*jobs.Entry) bool {
	if len(entries) < 2 {
		return true
	}
	least := slices.MinFunc(entries, byScale)
	return !slices.ContainsFunc(entries, func(e *jobs.Entry) bool { return !scaledAlike(least, e) })
}

// byScale orders images by their scale, with those first whose scale is unknown.
func byScale(a, b *jobs.Entry) int {
	return cmp.Compare(*cmp.Or(a.Scale, new(0.0)), *cmp.Or(b.Scale, new(0.0)))
}

// scoreUnscaled gives the images their unscaled scores, unless all were scaled alike. A stored result
// that was scaled gets none, nor does an image that fails at its full size.
func (c *Comparison) scoreUnscaled(ctx context.Context, o jobs.Options, inputs []photo.Source) {
	if allScaledAlike(c.scored()) {
		return
	}
	var scaled []*jobs.Entry
	var sources []photo.Source
	for _, e := range c.scored() {
		if e.Scale != nil && *e.Scale == 1 {
			e.UnscaledScore, e.UnscaledSE = c.By.Of(e), standardError(c.By, e)
		} else if source := inputs[e.Input]; !source.IsFolder() {
			scaled, sources = append(scaled, e), append(sources, source)
		}
	}
	o.Size, o.ScoresOnly = -1, c.By != jobs.BySparsity
	o.Groups, o.Visit, o.Observe, o.Progress = nil, nil, nil, nil
	for _, again := range gather(ctx, o, sources).entries {
		e := scaled[again.Input]
		e.UnscaledScore, e.UnscaledSE = c.By.Of(&again), standardError(c.By, &again)
	}
}

// sparserUnscaled reports whether a is known to be clearly sparser than b when neither is scaled.
func sparserUnscaled(a, b *jobs.Entry) bool {
	return a.UnscaledScore != nil && b.UnscaledScore != nil &&
		estimateOf(a.UnscaledScore, a.UnscaledSE).below(estimateOf(b.UnscaledScore, b.UnscaledSE))
}

func lacksUnscaled(e *jobs.Entry) bool { return e.UnscaledScore == nil }

// scaleInWords says how the images, of which there is at least one, were scaled.
func scaleInWords(entries []*jobs.Entry) string {
	least, most := slices.MinFunc(entries, byScale).Scale, slices.MaxFunc(entries, byScale).Scale
	if least == nil {
		return "at a scale that was not stored"
	}
	from, to := fmt.Sprintf("%.3g", *least), fmt.Sprintf("%.3g", *most)
	switch {
	case *least == 1:
		return "unscaled"
	case from == to:
		return "scaled by " + from
	}
	return "scaled by " + from + " to " + to
}

// scalingNote returns the sentence that follows a verdict on images of different scales, and else nothing.
func scalingNote(entries []*jobs.Entry) string {
	switch {
	case allScaledAlike(entries):
		return ""
	case slices.ContainsFunc(entries, lacksUnscaled):
		return " Images of different scales are not told apart without their unscaled scores, which some lack; " +
			"compare the images themselves, or score all with --size 0."
	}
	return " As the scales differ, only what also holds unscaled is claimed; --size 0 compares them unscaled."
}
