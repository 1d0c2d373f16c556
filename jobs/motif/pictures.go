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
	all   []*raster.Image
	whole *raster.Image
	// allPixels and wholePixels are the same, as [Pixels] gives them.
	allPixels   []*raster.Image
	wholePixels *raster.Image
	// fileSize is that of the first before it was scaled. scale is the factor of all, or 0 if they differ.
	fileSize image.Point
	scale    float64
	warnings warning.List
}

// readingPlan says how much is kept of many pictures.
type readingPlan struct {
	files []*imagefile.File
	// frames counts the pictures, of which one in every is kept, cut down to a square of that side.
	frames, every, side int
	// scale is the factor by which all are scaled, or 0 if they differ.
	scale float64
}

// planReading reads the headers. One picture is kept whole, and of several as much as learning gets to see.
func planReading(o jobs.Plan, sources []photo.Source, warnings *warning.List) (p readingPlan, err error) {
	const mostPixels, leastSide = 1 << 23, 256
	if p.files, err = input.OpenAll(o.Reading(), input.Within(o.Region, sources...)...); err != nil {
		return p, err
	}
	var sizes, scaled []image.Point
	for i, file := range p.files {
		size := raster.Shrunk(file.Size, o.SizeLimit())
		if _, _, err := (patches.Grid{Shape: o.Shape()}).Dims(size); err != nil {
			return p, fmt.Errorf("%s: %w", file.Name, err)
		}
		if scale := float64(min(size.X, size.Y)) / float64(min(file.Size.X, file.Size.Y)); i == 0 {
			p.scale = scale
		} else if scale != p.scale {
			p.scale = 0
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
	s.scale = plan.scale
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
	s.fileSize = plan.files[0].Size
	r.Summary.RegionShare = new(float64(counted) / float64(pixels))
	jobs.NotePictures(r, count, plan.files[0].Header)
	return s, nil
}

// add keeps an area of the next picture, unless no atom fits inside its region there.
func (s *pictures) add(p *imagefile.Picture, area image.Rectangle, o jobs.Plan) {
	crop := conv.Crop(p.Image, area)
	part, pixels := Signal(crop, p, !o.SkipHighpass), Pixels(crop)
	if corners := part.Region.Corners(o.Shape().Side); corners == nil || corners.Count() > 0 {
		s.all, s.allPixels = append(s.all, part), append(s.allPixels, pixels)
	}
	if s.whole == nil && area == p.Bounds() {
		s.whole, s.wholePixels = part, pixels
	} else if s.whole == nil {
		s.whole, s.wholePixels = Signal(p.Image, p, !o.SkipHighpass), Pixels(p.Image)
	}
}
