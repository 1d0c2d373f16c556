package imagefile

import (
	"bufio"
	"fmt"
	"image"
	"io"
	"iter"
	"slices"

	"github.com/patchdict/patchdict/internal/format/fitsfile"
	"github.com/patchdict/patchdict/internal/format/matfile"
	"github.com/patchdict/patchdict/internal/format/npyfile"
	"github.com/patchdict/patchdict/internal/format/npyfile/entries"
	"github.com/patchdict/patchdict/internal/warning"
)

func isColour(channels int) bool { return channels == 3 || channels == 4 }

// arrayHeader describes frames of the given lengths, which hold values of type t.
func arrayHeader(t entries.Type, frames, height, width, channels int) layout {
	const tall, longestSignal = 16, 4096 // A data matrix has many more signals than samples.
	h := layout{size: image.Pt(width, height), frames: frames, channels: channels, numbers: t, volume: true}
	h.planes, h.meaning, h.alpha = channels, meaningInArray(t, channels), channels == 4
	short, long := min(width, height), max(width, height)
	if frames == 1 && channels == 1 && short <= longestSignal && long >= tall*short {
		h.warnings = append(h.warnings, warning.New(warning.LikeMatrix,
			"the %dx%d array was read as an image, but looks like a data matrix", height, width))
	}
	return h
}

// imageAxes returns the frames, rows, columns and channels of an array in NumPy's order, or
// nil if it is no image. A last axis that is short beside the two before it counts channels.
func imageAxes(shape []int) []int {
	last := len(shape) - 1
	isShort := last >= 2 && shape[last] <= mostChannels && min(shape[last-1], shape[last-2]) > mostChannels
	if last < 2 || !isShort && !isColour(shape[last]) {
		shape = slices.Concat(shape, []int{1})
	}
	if len(shape) == 3 {
		shape = slices.Concat([]int{1}, shape)
	}
	if len(shape) != 4 {
		return nil
	}
	return shape
}

func numpyHeader(content *io.SectionReader, _ string) (layout, error) {
	array, err := npyfile.Open(rewound(content))
	if err != nil {
		return layout{}, err
	}
	if !array.Numeric() {
		return layout{}, refusal{fmt.Errorf("the array holds %s", array.Type.Refusal())}
	}
	shape := imageAxes(array.Shape)
	if shape == nil {
		return layout{}, refusal{fmt.Errorf("the array has the shape %v, and is neither an image nor a stack",
			array.Shape)}
	}
	h := arrayHeader(array.Type, shape[0], shape[1], shape[2], shape[3])
	if h.size.Y > 0 && h.size.X > MaxPixels/h.size.Y {
		return h, nil // The limit says more than that the file is too short.
	}
	return h, array.CheckSize(content.Size())
}

func numpyFrames(content *io.SectionReader, f *File) iter.Seq[frame] {
	h := f.layout
	var array *npyfile.Array
	return framesOf(h.frames, func(k int, put sink) (err error) {
		// In Fortran's order the frames are interleaved, and each takes a pass over the file.
		if array == nil || array.Fortran {
			array, err = npyfile.Open(bufio.NewReader(rewound(content)))
		}
		switch {
		case err != nil:
			return err
		case array.Fortran:
			return readColumns(array.Reader, h, k, h.frames, put)
		}
		line := h.size.X * h.channels
		for y := range h.size.Y {
			row, err := array.Read(line)
			if err != nil {
				return err
			}
			put(y*line, 1, row)
		}
		return nil
	})
}

// framesOf returns count frames of an array, whose values read hands over.
func framesOf(count int, read func(k int, put sink) error) iter.Seq[frame] {
	return func(yield func(frame) bool) {
		for k := range count {
			if !yield(frame{values: func(put sink) error { return read(k, put) }}) {
				return
			}
		}
	}
}

// readColumns reads a frame that runs down its columns, channel after channel. Its
// values are number k of every so many.
func readColumns(array *entries.Reader, h layout, k, every int, put sink) error {
	for c := range h.channels {
		for x := range h.size.X {
			values, err := array.Read(h.size.Y * every)
			if err != nil {
				return err
			}
			for y := range h.size.Y {
				values[y] = values[y*every+k]
			}
			put(x*h.channels+c, h.size.X*h.channels, values[:h.size.Y])
		}
	}
	return nil
}

// matlabHeader takes a third axis of 3 for channels, and the last for the frames.
func matlabHeader(content *io.SectionReader, variable string) (layout, error) {
	array, err := matfile.Open(content, content.Size(), variable)
	if err != nil {
		return layout{}, refusal{err}
	}
	shape := append(slices.Clone(array.Shape), 1, 1)
	height, width, channels, frames := shape[0], shape[1], shape[2], shape[3]
	if len(array.Shape) == 3 && channels != 3 {
		channels, frames = 1, channels
	}
	if len(array.Shape) > 4 || channels != 1 && channels != 3 {
		return layout{}, refusal{fmt.Errorf("the array has the shape %v, and is neither an image nor a stack",
			array.Shape)}
	}
	h := arrayHeader(array.Type, frames, height, width, channels)
	if len(array.Shape) == 3 && channels == 3 {
		h.meaning = unknownMeaning // Even of 8 bits they may be three frames.
	}
	return h, nil
}

func matlabFrames(content *io.SectionReader, f *File) iter.Seq[frame] {
	var array *matfile.Array
	return framesOf(f.layout.frames, func(k int, put sink) (err error) {
		if k == 0 {
			array, err = matfile.Open(content, content.Size(), f.variable)
		}
		if err == nil {
			err = readColumns(array.Reader, f.layout, 0, 1, put)
		}
		if err == nil && k == f.layout.frames-1 {
			err = array.End()
		}
		return err
	})
}

func fitsHeader(content *io.SectionReader, _ string) (layout, error) {
	img, err := fitsfile.Open(content, content.Size())
	if err != nil {
		return layout{}, err
	}
	h := arrayHeader(img.Type, img.Frames, img.Height, img.Width, 1)
	if img.Others > 0 {
		h.warnings = append(h.warnings, warning.New(warning.OtherImages,
			"only the first of the FITS file's %d images was read; save another in a file of its own", 1+img.Others))
	}
	return h, nil
}

func fitsFrames(content *io.SectionReader, f *File) iter.Seq[frame] {
	img, err := fitsfile.Open(content, content.Size())
	return framesOf(f.layout.frames, func(k int, put sink) error {
		if err != nil {
			return err
		}
		return img.Samples(k, put)
	})
}
