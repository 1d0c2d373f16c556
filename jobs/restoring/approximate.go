package restoring

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/format/imagefile"
	"github.com/patchdict/patchdict/internal/input"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/sys/parallel"
	"github.com/patchdict/patchdict/internal/warning"
	"github.com/patchdict/patchdict/jobs/stored"
	"github.com/patchdict/patchdict/learn"
	"github.com/patchdict/patchdict/measure"
	"github.com/patchdict/patchdict/patches"
	"github.com/patchdict/patchdict/photo"
)

// Approximation rebuilds an image from a few atoms a block, and tries the DCT beside it.
type Approximation struct {
	Keep int
	// Dictionary has patches. If it is nil, an orthonormal basis of that Shape is learned from the image.
	Dictionary *dict.Dictionary
	Shape      patches.Shape
	Seed       uint64
	Reading    imagefile.Options
	// Curves asks for the PSNR at every number of atoms.
	Curves bool
}

// Approximated is what an approximation gave.
type Approximated struct {
	Output string           `json:"output"`
	Keep   int              `json:"keep"`
	PSNR   measure.Decibels `json:"psnr"`
	DCT    measure.Decibels `json:"psnr_dct"`
	warning.List
	Dictionary *dict.Dictionary `json:"-"`
	// Curve and DCTCurve hold the PSNR with 0, 1, 2, … atoms, if that was asked for.
	Curve    []float64 `json:"-"`
	DCTCurve []float64 `json:"-"`
}

// Run writes the approximation of source.
func (a Approximation) Run(ctx context.Context, source input.Source, out Output,
	progress parallel.Progress) (*Approximated, error) {
	const learningShare = 0.2 // This is a share of the time of one frame.
	a.Reading = a.Reading.ForRestoring()
	a.Reading.Channels = a.Reading.Channels.ForBlocks(a.Shape.Color || stored.InColour(a.Dictionary))
	file, err := source.Open(a.Reading)
	if err != nil {
		return nil, err
	}
	file, err = file.CarriedTo(out.Kind)
	if err != nil {
		return nil, err
	}
	if err := approximationCost.checkFile(file); err != nil {
		return nil, err
	}
	if a.Dictionary.Kind() == dict.KindConvolutional {
		return a.convolve(ctx, file, out, progress)
	}
	// A decoder uses one core, so the learning reads the image beside the rebuilding.
	learning, stopLearning := context.WithCancel(ctx)
	var warnings []warning.Warning
	dictionary := sync.OnceValues(func() (d *dict.Dictionary, err error) {
		d, warnings, err = a.dictionary(learning, source, progress.Part(0, learningShare/float64(file.Frames)))
		return d, err
	})
	go dictionary()
	defer dictionary()
	defer stopLearning()

	var own, dct contender
	rebuildFrame := func(p *imagefile.Picture, progress parallel.Progress) (_ *imagefile.Picture, err error) {
		if a.Dictionary == nil && a.Shape.Channels() > p.Channels {
			return nil, fmt.Errorf("%s: the image is grey, which does not fit --color", source.Name())
		}
		if own.Dictionary, err = dictionary(); err != nil {
			return nil, err
		}
		shape, _ := own.Shape()
		dct.Dictionary = dict.DCT(shape)
		if err := a.rebuild(ctx, p, &own, &dct, progress.Part(learningShare, 1)); err != nil {
			return nil, fmt.Errorf("%s: %w", source.Name(), err)
		}
		return p, nil
	}
	list, err := rework(ctx, file, out, progress, approximationCost.guard(file, rebuildFrame))
	if err != nil {
		return nil, err
	}
	list.Add(warnings...)
	return &Approximated{Output: out.Path, Keep: a.Keep, PSNR: own.stored.psnr(), DCT: dct.stored.psnr(), List: list,
		Dictionary: own.Dictionary, Curve: own.psnrs(), DCTCurve: dct.psnrs()}, nil
}

// dictionary returns the one that was given, or else learns a basis. That is meant to fit
// these very blocks, and so takes every pixel and is not refined.
func (a Approximation) dictionary(ctx context.Context, source input.Source,
	progress parallel.Progress) (*dict.Dictionary, []warning.Warning, error) {
	if a.Dictionary != nil {
		return a.Dictionary, nil, nil
	}
	const everyPixel = -1
	drawing := photo.Settings{Grid: patches.Grid{Shape: a.Shape}, Size: everyPixel, Seed: a.Seed, SkipPool: true,
		Frames: a.Reading.Frames, Channels: a.Reading.Channels,
		Black: a.Reading.Black, White: a.Reading.White}
	blocks, err := photo.Draw(ctx, drawing, source)
	if err != nil {
		return nil, nil, err
	}
	fit, err := learn.Fit(ctx, blocks.Y,
		learn.Settings{Method: learn.Orthonormal, Seed: a.Seed, Form: dict.PatchForm(a.Shape), Progress: progress})
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", source.Name(), err)
	}
	warnings := append(blocks.Warnings, fit.Warnings...)
	// Only the learning saw the image over white. If the output does too, the rebuilding says so.
	warnings = slices.DeleteFunc(warnings, func(w warning.Warning) bool { return w.Code == warning.Transparent })
	for i, w := range warnings {
		// Only learn has the flags that help.
		if w.Code == warning.Sampled || w.Code == warning.OnJPEGGrid || w.Code == warning.Outliers {
			warnings[i].Text = w.String()
		}
	}
	return fit.Dictionary, warnings, nil
}

// rebuild replaces the pixels of p by own's approximation, and counts the errors of both
// contenders. It goes band by band, so that a large picture is held only once.
func (a Approximation) rebuild(ctx context.Context, p *imagefile.Picture, own, dct *contender,
	progress parallel.Progress) error {
	if a.Curves {
		if err := cmp.Or(dct.addCurve(ctx, p), own.addCurve(ctx, p)); err != nil {
			return err
		}
	}
	edges := bandEdges(p.Image, own.Dictionary)
	for i, bottom := range edges[1:] {
		band := *p
		band.Image = p.Band(edges[i], bottom)
		part := progress.Part(float64(edges[i])/float64(p.Height), float64(bottom)/float64(p.Height))
		share := float64(band.Height) / float64(p.Height)
		if _, err := dct.approximate(ctx, &band, share, a.Keep, part.Part(0, 0.5)); err != nil {
			return err
		}
		rebuilt, err := own.approximate(ctx, &band, share, a.Keep, part.Part(0.5, 1))
		if err != nil {
			return err
		}
		copy(band.Pix, rebuilt.Pix)
	}
	own.stored.frames++
	dct.stored.frames++
	return nil
}

// bandEdges returns the rows at which the bands of img begin, and then its height. All
// bands but the last are whole blocks high. That one takes the remainder too, and so
// holds the rows that are mirrored below it.
func bandEdges(img *raster.Image, d *dict.Dictionary) []int {
	const leastSamples, leastBlocksAnAtom = 1 << 20, 8 // Fewer blocks do not repay preparing the atoms.
	shape, _ := d.Shape()
	samples := max(leastSamples, leastBlocksAnAtom*d.Len()*shape.Len())
	rows := (samples/(img.Width*img.Channels*shape.Side) + 1) * shape.Side
	edges := []int{0}
	for top := rows; top+shape.Side <= img.Height; top += rows {
		edges = append(edges, top)
	}
	return append(edges, img.Height)
}
