package compare

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/patchdict/patchdict/cmd/patchdict/internal/job"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/result"
	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/patches"
)

// choice is a setting and its value.
type choice struct {
	setting job.Setting
	value   string
}

func (c choice) String() string { return fmt.Sprintf("--%s=%s", c.setting, c.value) }

// decisive returns the settings that change what ℓ1/ℓ2 measures, or how far it
// overfits. The rest, such as the seed and the solver, only move it by chance.
func decisive(shape patches.Shape, s dict.Settings) []choice {
	return []choice{
		{job.Patch, fmt.Sprint(shape.Side)},
		{job.Color, fmt.Sprint(shape.Color)},
		{job.Center, fmt.Sprint(s.Center)},
		{job.Size, fmt.Sprint(s.Size)},
		{job.MaxPatches, fmt.Sprint(s.MaxPatches)},
		{job.Method, s.Method},
		{job.Prune, s.Prune},
		{job.Atoms, fmt.Sprint(cmp.Or(s.Atoms, shape.Len()))},
	}
}

// checkSettings holds each stored result against the first, and against the job:
// in everything if there are images to learn, else in what the user stated.
func (p *Plan) checkSettings() error {
	learns := slices.ContainsFunc(p.sources, func(s source) bool { return !s.stored })
	asked := decisive(p.request.Job.Grid.Shape, p.request.Job.Record())
	var firstPath string
	var first []choice
	for _, s := range p.sources {
		if !s.stored {
			continue
		}
		d, err := result.OpenDictionary(s.path)
		if err != nil || d.Basis == nil {
			continue // Run will name it.
		}
		shape, _ := d.Shape()
		choices := decisive(shape, d.Settings)
		if first == nil {
			firstPath, first = s.path, choices
		}
		for i, c := range choices {
			if c != asked[i] && (learns || p.request.Job.Stated.Any(c.setting)) {
				return fmt.Errorf("%s cannot be compared: it was learned with %v, and this run has %v", s.path, c,
					asked[i])
			}
			if c != first[i] {
				return fmt.Errorf("%s cannot be compared: it was learned with %v, and %s with %v", s.path, c, firstPath,
					first[i])
			}
		}
	}
	return nil
}
