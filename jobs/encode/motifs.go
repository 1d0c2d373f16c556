package encode

import (
	"context"
	"fmt"
	"slices"

	"github.com/patchdict/patchdict/internal/format/imagefile"
	"github.com/patchdict/patchdict/internal/num/shapes"
	"github.com/patchdict/patchdict/jobs"
	"github.com/patchdict/patchdict/jobs/motif"
)

// findMotifs writes a row for each occurrence in each frame. A dictionary that holds no motifs, because it was
// imported or is of an earlier release, gets them from the first frame that shows any.
func (e Encoding) findMotifs(ctx context.Context, file *imagefile.File, done *Encoded, table *placeTable) error {
	d, coder := e.Dictionary, e.newFrameCoder(done)
	shape, _ := d.Shape()
	motifs, frame := d.Motifs, 0
	var all []jobs.Occurrence
	for p, err := range e.frames(file, done) {
		if err != nil {
			return err
		}
		picture := shapes.Coded{Picture: motif.Pixels(p.Image)}
		mustForm := d.Motifs == nil && len(motifs) == 0
		if mustForm || done.Lambda == 0 {
			code, err := coder(ctx, p)
			if err != nil {
				return err
			}
			picture.Terms = slices.Collect(code.Terms())
		}
		var found []jobs.Occurrence
		if mustForm {
			motifs, found, err = motif.Form(ctx, d, done.Lambda, picture)
		} else {
			found, err = motif.Find(ctx, motifs, shape.Side, picture.Picture, done.Lambda)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", file.Name, err)
		}
		for _, o := range found {
			table.add(frame, o.Motif, o.Place, o.Weight)
		}
		all, frame = append(all, found...), frame+1
	}
	done.Places, done.Motifs = len(all), motif.Counts(motifs, all)
	return table.Flush()
}
