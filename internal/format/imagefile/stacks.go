package imagefile

import (
	"image"
	"image/gif"
	"io"
	"iter"
	"slices"

	"github.com/patchdict/patchdict/internal/format/gifframes"
	"github.com/patchdict/patchdict/internal/format/npyfile/entries"
	"github.com/patchdict/patchdict/internal/format/tifffile"
	"github.com/patchdict/patchdict/internal/raster"
)

func tiffHeader(content *io.SectionReader, _ string) (layout, error) {
	file, err := tifffile.Open(content, content.Size())
	if err != nil {
		return layout{}, err
	}
	first := file.Pages[0]
	if axes := rowsAsPages(file); axes != nil {
		return arrayHeader(first.Type, axes[0], axes[1], axes[2], axes[3]), nil
	}
	h := layout{
		size:        image.Pt(first.Width, first.Height),
		orientation: raster.Orientation(first.Orientation),
		frames:      len(file.Pages),
		unlike:      firstUnlike(file.Pages),
		alpha:       first.HasAlpha(),
		marksNoData: slices.ContainsFunc(file.Pages, tifffile.Page.MarksNoData),
		planes:      max(first.Bands, first.Channels),
	}
	if h.unlike == 0 {
		h.together = file.Together
	}
	switch {
	case first.Separate:
		h.meaning = noColours
	case file.Shape != nil && isColour(first.Bands) && first.Type != entries.Uint8:
		h.meaning = unknownMeaning
	}
	if !hasOwnRange(first.Type) {
		h.numbers = first.Type
	}
	if h.numbers != "" || first.Channels == 1 { // A palette, which counts as colour, may yet be grey.
		h.channels = first.Channels
	}
	return h, nil
}

// firstUnlike returns the number, from 1, of the first page that differs in its size or type, or 0.
func firstUnlike(pages []tifffile.Page) int {
	first := pages[0]
	return 1 + slices.IndexFunc(pages, func(p tifffile.Page) bool {
		sameSize := p.Width == first.Width && p.Height == first.Height && p.Orientation == first.Orientation
		return !sameSize || p.Channels != first.Channels || p.Bands != first.Bands || p.HasAlpha() != first.HasAlpha() ||
			p.Type != first.Type
	})
}

// rowsAsPages returns the axes of an image of which each row is a page, as wide as a pixel
// has channels. It returns nil for any other file.
func rowsAsPages(file *tifffile.File) []int {
	axes, first := imageAxes(file.Shape), file.Pages[0]
	if axes == nil || axes[3] == 1 || first.Bands > 1 || firstUnlike(file.Pages) > 0 ||
		first.Height != axes[2] || first.Width != axes[3] {
		return nil
	}
	return axes
}

func tiffFrames(content *io.SectionReader, f *File) iter.Seq[frame] {
	file, err := tifffile.Open(content, content.Size())
	if err != nil {
		failed := frame{picture: func() (image.Image, error) { return nil, err }, values: func(sink) error { return err }}
		return slices.Values([]frame{failed})
	}
	if axes := rowsAsPages(file); axes != nil {
		return framesOf(axes[0], func(k int, put sink) error { return readRows(file.Pages[k*axes[1]:][:axes[1]], put) })
	}
	return func(yield func(frame) bool) {
		for _, page := range file.Pages {
			if !yield(frameOfPage(page)) {
				return
			}
		}
	}
}

func frameOfPage(page tifffile.Page) frame {
	next := frame{picture: page.Image, values: page.Samples}
	if hasOwnRange(page.Type) {
		next.missing = page.Missing
	}
	if page.Bands > 1 {
		next.plane = func(channel int) frame { return frameOfPage(page.Band(channel)) }
	}
	return next
}

// readRows reads a frame of which each row is a page.
func readRows(rows []tifffile.Page, put sink) error {
	for y, row := range rows {
		start := y * row.Width * row.Height
		if err := row.Samples(func(first, step int, values []float64) { put(start+first, step, values) }); err != nil {
			return err
		}
	}
	return nil
}

func gifHeader(content *io.SectionReader, _ string) (layout, error) {
	config, err := decodeWith(gif.DecodeConfig, content)
	if err != nil {
		return layout{}, err
	}
	frames, err := gifframes.Count(rewound(content))
	size := image.Pt(config.Width, config.Height)
	return layout{size: size, frames: frames, canvas: 4, planes: raster.ChannelsOf(config.ColorModel)}, err
}

// gifFrames gives each frame as it is shown, on the whole canvas.
func gifFrames(content *io.SectionReader, f *File) iter.Seq[frame] {
	return func(yield func(frame) bool) {
		if f.Frames == 1 { // A frame that fills the canvas keeps its palette, which may be grey.
			if first, err := gif.Decode(rewound(content)); err == nil && first.Bounds().Size() == f.layout.size {
				yield(frame{picture: func() (image.Image, error) { return first, nil }})
				return
			}
		}
		for img, err := range gifframes.Each(rewound(content)) {
			if !yield(frame{picture: func() (image.Image, error) { return img, err }}) {
				return
			}
		}
	}
}
