package motif

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/patchdict/patchdict/internal/format/imagefile"
	"github.com/patchdict/patchdict/internal/input"
	"github.com/patchdict/patchdict/internal/num/conv"
	"github.com/patchdict/patchdict/internal/num/random"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/sys/parallel"
	"github.com/patchdict/patchdict/internal/warning"
	"github.com/patchdict/patchdict/jobs"
	"github.com/patchdict/patchdict/patches"
	"github.com/patchdict/patchdict/photo"
)

// pictures are the pictures that convolutional atoms are learned from, as [Signal] gives them.
// Their outliers stay, since a rare bright particle may be the very motif.
type pictures struct {
	// all holds the pictures, or parts of some of them. whole is the first one, uncut.
	all      []*raster.Image
	whole    *raster.Image
	warnings warning.List
}

// readingPlan says how much is kept of many pictures.
type readingPlan struct {
	files []*imagefile.File
	// frames counts the pictures, of which one in every is kept, cut down to a square of that side.
	frames, every, side int
}

// planReading reads the headers. One picture is kept whole, and of several as much as learning gets to see.
func planReading(o jobs.Plan, sources []photo.Source, warnings *warning.List) (p readingPlan, err error) {
	const mostPixels, leastSide = 1 << 23, 256
	if p.files, err = input.OpenAll(o.Reading(), input.Within(o.Region, sources...)...); err != nil {
		return p, err
	}
	var sizes, scaled []image.Point
	for _, file := range p.files {
		size := raster.Shrunk(file.Size, o.SizeLimit())
		if _, _, err := (patches.Grid{Shape: o.Shape()}).Dims(size); err != nil {
			return p, fmt.Errorf("%s: %w", file.Name, err)
		}
		sizes = append(sizes, slices.Repeat([]image.Point{file.Size}, file.Frames)...)
		scaled = append(scaled, slices.Repeat([]image.Point{size}, file.Frames)...)
	}
	warnings.Add(warning.OfScalingAll(sizes, scaled, o.SizeLimit())...)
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
		warnings.Add(jobs.Warning{Code: warning.Sampled, Text: fmt.Sprintf(
			"the atoms were learned from parts of %d of the %d images", (p.frames+p.every-1)/p.every, p.frames)})
	}
	return p, nil
}

// partOf returns the area of a picture that is kept: all of it, or a random square that meets its region.
func (p readingPlan) partOf(img *raster.Image, rng *rand.Rand) image.Rectangle {
	size, box := image.Pt(min(img.Width, p.side), min(img.Height, p.side)), img.Box()
	corner := box.Min.Add(image.Pt(rng.IntN(max(box.Dx()-size.X, 0)+1), rng.IntN(max(box.Dy()-size.Y, 0)+1)))
	corner = image.Pt(min(corner.X, img.Width-size.X), min(corner.Y, img.Height-size.Y))
	return image.Rectangle{Min: corner, Max: corner.Add(size)}
}

// readPictures decodes one picture at a time.
func readPictures(ctx context.Context, r *jobs.Result, o jobs.Plan, sources []photo.Source,
	progress parallel.Progress) (*pictures, error) {
	s := new(pictures)
	plan, err := planReading(o, sources, &s.warnings)
	if err != nil {
		return nil, err
	}
	count, pixels, counted := 0, 0, 0
	rng, allFlat := random.New(o.RandomSeed(), random.Quotas), true
	for _, file := range plan.files {
		if untilNext := (plan.every - count%plan.every) % plan.every; untilNext >= file.Frames {
			count += file.Frames
			continue
		}
		for p, err := range file.Each(o.Shape().Channels(), o.SizeLimit()) {
			if err = cmp.Or(err, ctx.Err()); err != nil {
				return nil, err
			}
			s.warnings.Add(p.Warnings()...)
			if count%plan.every == 0 {
				area := plan.partOf(p.Image, rng)
				allFlat = allFlat && conv.Crop(p.Image, area).Flat()
				pixels, counted = pixels+p.Width*p.Height, counted+p.Area()
				jobs.ShowPicture(r, p.Image, p.Region.Mask())
				s.add(p, area, o)
			}
			count++
			progress.Report(float64(count) / float64(plan.frames))
		}
	}
	switch {
	case len(s.all) == 0:
		return nil, fmt.Errorf("%s: no atom of %dx%[2]d fits wholly inside the region and clear of missing pixels; "+
			"give a smaller --patch or a larger region", plan.files[0].Name, o.Shape().Side)
	case allFlat && len(sources) == 1:
		return nil, fmt.Errorf("%s: %w", plan.files[0].Name, imagefile.ErrFlat)
	case allFlat:
		return nil, fmt.Errorf("%s and the other images are flat: each has one colour", plan.files[0].Name)
	}
	r.Summary.RegionShare = new(float64(counted) / float64(pixels))
	jobs.NotePictures(r, count, plan.files[0].Header)
	return s, nil
}

// add keeps an area of the next picture, unless no atom fits inside its region there.
func (s *pictures) add(p *imagefile.Picture, area image.Rectangle, o jobs.Plan) {
	part := Signal(conv.Crop(p.Image, area), p, !o.SkipHighpass)
	if corners := part.Region.Corners(o.Shape().Side); corners == nil || corners.Count() > 0 {
		s.all = append(s.all, part)
	}
	if s.whole == nil && area == p.Bounds() {
		s.whole = part
	} else if s.whole == nil {
		s.whole = Signal(p.Image, p, !o.SkipHighpass)
	}
}
