package patchdict

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"math"
	"slices"

	"github.com/patchdict/patchdict/internal/format/imagefile"
	"github.com/patchdict/patchdict/internal/input"
	"github.com/patchdict/patchdict/internal/job/motif"
	"github.com/patchdict/patchdict/internal/num/conv"
	"github.com/patchdict/patchdict/internal/num/random"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/sys/parallel"
	"github.com/patchdict/patchdict/internal/warning"
	"github.com/patchdict/patchdict/patches"
	"github.com/patchdict/patchdict/photo"
)

// scenes are the pictures that convolutional atoms are learned from, as [motif.Signal] gives them.
// Their outliers stay, since a rare bright particle may be the very motif.
type scenes struct {
	pictures
	// all holds the pictures, or parts of some of them. whole is the first one, uncut.
	all      []*raster.Image
	whole    *raster.Image
	warnings warning.List
}

// scenePlan says how much is kept of many pictures.
type scenePlan struct {
	files []*imagefile.File
	// frames counts the pictures, of which one in every is kept, cut down to a square of that side.
	frames, every, side int
}

// planScenes reads the headers. One picture is kept whole, and of several as much as learning gets to see.
func planScenes(o Options, sources []photo.Source, warnings *warning.List) (p scenePlan, err error) {
	const mostPixels, leastSide = 1 << 23, 256
	inputs := make([]input.Source, len(sources))
	for i, source := range sources {
		inputs[i] = input.Source(source)
	}
	if p.files, err = input.StatAll(o.reading(), inputs...); err != nil {
		return p, err
	}
	var sizes, scaled []image.Point
	for _, file := range p.files {
		size := raster.Shrunk(file.Size, o.limit())
		if _, _, err := (patches.Grid{Shape: o.shape()}).Dims(size); err != nil {
			return p, fmt.Errorf("%s: %w", file.Name, err)
		}
		sizes = append(sizes, slices.Repeat([]image.Point{file.Size}, file.Frames)...)
		scaled = append(scaled, slices.Repeat([]image.Point{size}, file.Frames)...)
	}
	warnings.Add(warning.OfScalingAll(sizes, scaled, o.limit())...)
	pixelsWithin := func(side int) (pixels float64) {
		for _, size := range scaled {
			pixels += float64(min(size.X, side) * min(size.Y, side))
		}
		return pixels
	}
	p.frames, p.every, p.side = len(sizes), 1, imagefile.MaxPixels
	if all := pixelsWithin(p.side); p.frames > 1 && all > mostPixels {
		p.side = max(leastSide, int(math.Sqrt(mostPixels/float64(p.frames))))
		p.every = int(math.Ceil(pixelsWithin(p.side) / mostPixels))
		warnings.Add(Warning{Code: warning.Sampled, Text: fmt.Sprintf(
			"the atoms were learned from parts of %d of the %d images", (p.frames+p.every-1)/p.every, p.frames)})
	}
	return p, nil
}

// readScenes decodes one picture at a time.
func readScenes(ctx context.Context, o Options, sources []photo.Source, progress parallel.Progress) (*scenes, error) {
	s := new(scenes)
	plan, err := planScenes(o, sources, &s.warnings)
	if err != nil {
		return nil, err
	}
	s.file = plan.files[0]
	rng, allFlat := random.New(o.seed(), random.Quotas), true
	for _, file := range plan.files {
		if untilNext := (plan.every - s.count%plan.every) % plan.every; untilNext >= file.Frames {
			s.count += file.Frames
			continue
		}
		for p, err := range file.Each(o.shape().Channels(), o.limit()) {
			if err = cmp.Or(err, ctx.Err()); err != nil {
				return nil, err
			}
			s.warnings.Add(p.Warnings()...)
			if s.count%plan.every == 0 {
				size := image.Pt(min(p.Width, plan.side), min(p.Height, plan.side))
				corner := image.Pt(rng.IntN(p.Width-size.X+1), rng.IntN(p.Height-size.Y+1))
				area := image.Rectangle{Min: corner, Max: corner.Add(size)}
				allFlat = allFlat && p.FlatIn(area)
				s.add(p, area, !o.SkipHighpass)
			}
			s.count++
			progress.Report(float64(s.count) / float64(plan.frames))
		}
	}
	switch {
	case allFlat && len(sources) == 1:
		return nil, fmt.Errorf("%s: %w", s.file.Name, imagefile.ErrFlat)
	case allFlat:
		return nil, fmt.Errorf("%s and the other images are flat: each has one colour", s.file.Name)
	}
	return s, nil
}

// add keeps an area of the next picture.
func (s *scenes) add(p *imagefile.Picture, area image.Rectangle, highpass bool) {
	s.show(p.Image)
	if s.whole == nil {
		s.whole = motif.Signal(p.Image, p, highpass)
		if area == p.Bounds() {
			s.all = append(s.all, s.whole)
			return
		}
	}
	s.all = append(s.all, motif.Signal(conv.Crop(p.Image, area), p, highpass))
}
