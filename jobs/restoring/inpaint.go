package restoring

import (
	"context"
	"fmt"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/format/imagefile"
	"github.com/patchdict/patchdict/internal/input"
	"github.com/patchdict/patchdict/internal/sys/parallel"
	"github.com/patchdict/patchdict/internal/warning"
	"github.com/patchdict/patchdict/jobs/stored"
	"github.com/patchdict/patchdict/restore"
)

// Inpainting fills the pixels that are white in a mask, transparent, or NaN.
type Inpainting struct {
	// Mask is zero if there is none.
	Mask input.Source
	// Dictionary, if not nil, fills by pursuit.
	Dictionary *dict.Dictionary
	Seed       uint64
	Reading    imagefile.Options
}

// Inpainted is what an inpainting gave.
type Inpainted struct {
	Output string `json:"output"`
	// Filled counts the pixels that were missing, and Pixels all.
	Filled int `json:"filled"`
	Pixels int `json:"pixels"`
	warning.List
}

// Run writes source with its holes filled.
func (in Inpainting) Run(ctx context.Context, source input.Source, out Output,
	progress parallel.Progress) (*Inpainted, error) {
	header, err := source.Stat()
	if err != nil {
		return nil, err
	}
	done := &Inpainted{Output: out.Path}
	mask, err := readMask(in.Mask, header, &done.List)
	if err != nil {
		return nil, err
	}
	in.Reading.Channels = in.Reading.Channels.ForBlocks(stored.InColour(in.Dictionary))
	in.Reading.Holes, in.Reading.Mask = true, mask
	file, err := header.Alone(in.Reading.ForRestoring())
	if err != nil {
		return nil, err
	}
	file, err = file.CarriedTo(out.Kind)
	if err != nil {
		return nil, err
	}
	if err := inpaintingCost.checkFile(file); err != nil {
		return nil, err
	}
	fill := func(p *imagefile.Picture, progress parallel.Progress) (*imagefile.Picture, error) {
		holes, count := holesOf(p, mask)
		done.Filled += count
		done.Pixels += len(holes.Pix)
		if count == len(holes.Pix) {
			return nil, allMissing(file, done.Pixels/count)
		}
		settings := restore.InpaintSettings{Dictionary: in.Dictionary, Seed: in.Seed, Progress: progress}
		img, err := restore.Inpaint(ctx, p.Image, holes, settings)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", source.Name(), err)
		}
		filled := storedAs(p, img)
		filled.KeepOriginalsOutside(holes)
		return filled, nil
	}
	said, err := rework(ctx, file, out, progress, inpaintingCost.guard(file, fill))
	if err != nil {
		return nil, err
	}
	done.Add(said.All()...)
	if done.Filled == 0 {
		done.Add(warning.New(warning.NothingMissing,
			"no pixel is white in a --mask, transparent or NaN, so the image is unchanged"))
	}
	return done, nil
}

// allMissing refuses a frame, counted from 1, that has no pixel left.
func allMissing(file *imagefile.File, frame int) error {
	if file.Frames == 1 {
		return fmt.Errorf("%s: %w", file.Name, imagefile.ErrAllMissing)
	}
	return fmt.Errorf("%s: frame %d: %w", file.Name, frame, imagefile.ErrAllMissing)
}
