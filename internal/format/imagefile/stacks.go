package imagefile

import (
	"bufio"
	"image"
	"image/gif"
	"io"
	"iter"
	"slices"

	"github.com/patchdict/patchdict/internal/format/gifframes"
	"github.com/patchdict/patchdict/internal/format/tifffile"
	"github.com/patchdict/patchdict/internal/raster"
)

func tiffHeader(content *io.SectionReader, _ *File) (header, error) {
	file, err := tifffile.Open(content, content.Size())
	if err != nil {
		return header{}, err
	}
	first := file.Pages[0]
	h := header{
		size:        image.Pt(first.Width, first.Height),
		orientation: raster.Orientation(first.Orientation),
		frames:      len(file.Pages),
	}
	if !hasOwnRange(first.Type) {
		h.numbers = first.Type
	}
	if h.numbers != "" || first.Channels == 1 { // A palette, which counts as colour, may yet be grey.
		h.channels = first.Channels
	}
	h.unlike = 1 + slices.IndexFunc(file.Pages, func(p tifffile.Page) bool {
		sameSize := p.Width == first.Width && p.Height == first.Height && p.Orientation == first.Orientation
		return !sameSize || p.Channels != first.Channels || p.Type != first.Type
	})
	return h, nil
}

func tiffFrames(content *io.SectionReader, f *File) iter.Seq[frame] {
	file, err := tifffile.Open(content, content.Size())
	return func(yield func(frame) bool) {
		if err != nil {
			yield(frame{picture: func() (image.Image, error) { return nil, err },
				values: func(sink) error { return err }})
			return
		}
		for _, page := range file.Pages {
			next := frame{picture: page.Image, missing: page.Missing}
			if f.header.numbers != "" {
				next = frame{values: page.Samples}
			}
			if !yield(next) {
				return
			}
		}
	}
}

func gifHeader(content *io.SectionReader, _ *File) (header, error) {
	config, err := gif.DecodeConfig(rewound(content))
	if err != nil {
		return header{}, err
	}
	frames, err := gifframes.Count(bufio.NewReader(rewound(content)))
	return header{size: image.Pt(config.Width, config.Height), frames: frames, canvas: 4}, err
}

// gifFrames gives each frame as it is shown, on the whole canvas.
func gifFrames(content *io.SectionReader, f *File) iter.Seq[frame] {
	return func(yield func(frame) bool) {
		if f.Frames == 1 { // A frame that fills the canvas keeps its palette, which may be grey.
			if first, err := gif.Decode(rewound(content)); err == nil && first.Bounds().Size() == f.header.size {
				yield(frame{picture: func() (image.Image, error) { return first, nil }})
				return
			}
		}
		for img, err := range gifframes.Each(bufio.NewReader(rewound(content))) {
			if !yield(frame{picture: func() (image.Image, error) { return img, err }}) {
				return
			}
		}
	}
}
