package imagefile

import (
	"cmp"
	"fmt"
	"image"
	"math"
	"slices"

	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/warning"
)

// Frames says which frames of a file are read.
type Frames int

const (
	// UsualFrames is all frames of an array, and the first of any other file.
	UsualFrames Frames = iota
	FirstFrame
	AllFrames
)

// String returns the value of the flag --frames, which is empty for UsualFrames.
func (f Frames) String() string { return map[Frames]string{FirstFrame: "first", AllFrames: "all"}[f] }

// Range holds the values that stand for black and white, in a file's own units.
type Range struct{ Black, White float64 }

// Options say how the inputs of a run are read.
type Options struct {
	Frames   Frames
	Channels Channels
	// Range is zero if black and white are to be decided from the files.
	Range
	// OwnUnits has every .npy written as float64 in its input's units: never on 0..1, nor in the input's type.
	OwnUnits bool
	// Holes takes NaN and transparency for missing pixels. Such files are not scaled.
	Holes bool
	// Regions leaves NaN and marks for no data out of a picture's region. Without it and Holes they are refused.
	Regions bool
	// Mask, with Holes, is not black where the values of an array are to be ignored.
	Mask *image.Gray
}

// ForRestoring returns the options of a job that writes its input again, and so must not leave a frame out unasked.
func (o Options) ForRestoring() Options {
	o.Frames = cmp.Or(o.Frames, AllFrames)
	return o
}

// IsStack reports whether the file has several frames.
func (h *Header) IsStack() bool { return h.layout.frames > 1 }

// Agree decides, for all inputs of a run together, which frames are read and which
// values are black and white. It reads through the arrays of measured data, and
// refuses values that are not finite.
//
// An ordinary picture, and an array of uint8 or uint16, has the range of its type.
// All other arrays get one range, from all their values.
func Agree(options Options, headers ...*Header) ([]*File, error) {
	stated := options.Range != Range{}
	if r := options.Range; stated && !(r.Black < r.White && !math.IsInf(r.White-r.Black, 0)) {
		return nil, fmt.Errorf("the range from %v to %v is empty, or not finite", r.Black, r.White)
	}
	var files, typed, measured []*File
	values := noValues
	var level meanSize
	for _, h := range headers {
		f, err := newFile(h, options)
		if err != nil {
			return nil, err
		}
		files = append(files, f)
		if hasOwnRange(h.layout.numbers) {
			typed = append(typed, f)
			f.span = span{Range: rangeOfType(h.layout.numbers)}
			continue
		}
		measured = append(measured, f)
		earlier := level.count
		if err := f.scan(&values, &level); err != nil {
			return nil, err
		}
		if level.count == earlier {
			return nil, fmt.Errorf("%s: every pixel is NaN or a mark for no data", f.Name)
		}
	}
	if stated {
		for _, f := range files {
			f.span = span{Range: options.Range, values: values, stated: true}
		}
		return files, nil
	}
	if len(measured) == 0 {
		return files, nil
	}
	decided, err := rangeBeside(typed, values, level.mean())
	if err != nil {
		return nil, err
	}
	for _, f := range measured {
		f.span = span{Range: decided, values: values}
		if !values.fillUnitRange() {
			f.warnings = append(f.warnings, warning.New(warning.GuessedRange,
				"the values run from %.6g to %.6g, so black was taken to be %.6g and white %.6g",
				values.low, values.high, decided.Black, decided.White))
		}
	}
	return files, nil
}

// Alone is [Agree] for the only input of a run.
func (h *Header) Alone(options Options) (*File, error) {
	files, err := Agree(options, h)
	if err != nil {
		return nil, err
	}
	return files[0], nil
}

// newFile decides what does not depend on the other inputs of a run: all but the span.
func newFile(h *Header, options Options) (*File, error) {
	f := &File{Header: h, Frames: 1, Planes: 1, holes: options.Holes, regions: options.Regions,
		keepsUnits: options.OwnUnits,
		warnings:   slices.Clone(h.layout.warnings)}
	if options.Mask != nil && options.Mask.Rect.Size() == h.layout.size && h.layout.orientation <= 1 {
		f.mask = options.Mask.Pix
	}
	if err := f.chooseChannels(options.Channels); err != nil {
		return nil, err
	}
	return f, f.chooseFrames(options)
}

func (f *File) chooseFrames(options Options) error {
	h, frames := f.layout, options.Frames
	f.Frames = f.Planes
	switch {
	case frames == AllFrames && h.animated:
		return fmt.Errorf("%s: only the first frame of an animated PNG can be read; convert it to TIFF, "+
			"or give --frames first", f.Name)
	case frames == AllFrames && h.unlike > 0:
		return fmt.Errorf("%s: frame %d differs from the first in its size or type, so they make no stack; "+
			"--frames first reads the first alone", f.Name, h.unlike)
	case frames == AllFrames, frames == UsualFrames && h.volume:
		f.Frames *= h.frames
	case frames == UsualFrames:
		together := max(h.together, 1)
		f.Frames *= together
		if together > 1 && options.Channels == AutoChannels {
			f.warnings = append(f.warnings, warningOfGuess(together, true))
		}
		f.warnOfUnread(h.frames / together)
	}
	return nil
}

// warnOfUnread says that only the first of that many frames is read.
func (f *File) warnOfUnread(frames int) {
	if frames > 1 {
		f.warnings = append(f.warnings, warning.New(warning.FirstFrame, "only the first of %d frames was read", frames))
	}
}

// scan adds the values of an array to e and level, leaving out its alpha.
func (f *File) scan(e *extremes, level *meanSize) error {
	channels := f.channels()
	return f.eachFrame(func(next frame) (more bool, err error) {
		var unusable error
		earlier := level.count
		err = f.decode(func() error {
			return next.values(func(first, step int, values []float64) {
				for i, v := range values {
					at := first + i*step
					switch missing := isMissing(v); {
					case missing && f.regions:
						f.lacksData = true
					case missing && f.holes || f.masked(at) || unusable != nil:
					case missing || math.IsInf(v, 0):
						unusable = unusableValue(v, at/channels, f.layout.size.X)
					case channels < 4 || at%4 < 3:
						e.low, e.high = min(e.low, v), max(e.high, v)
						level.add(v)
					}
				}
			})
		})
		if unusable == nil && level.count == earlier && !f.regions {
			unusable = ErrAllMissing
		}
		return true, cmp.Or(err, unusable)
	})
}

// masked reports whether the mask covers the value at that place in a frame.
func (f *File) masked(at int) bool { return f.mask != nil && f.mask[at/f.channels()] > 0 }

// isMissing reports whether v is NaN, or about the largest float32, with which maps
// and instruments mark a pixel that has no data.
func isMissing(v float64) bool {
	const roundedDown = 3.4e38 // Some programs write the mark with two digits.
	size := math.Abs(v)
	return math.IsNaN(v) || size >= float64(float32(roundedDown)) && size < 1.001*math.MaxFloat32
}

func unusableValue(v float64, pixel, width int) error {
	if isMissing(v) {
		return missingPixel(pixel, width)
	}
	return fmt.Errorf("the array holds %v at row %d, column %d; patchdict inpaint fills it if a --mask marks it",
		v, pixel/width, pixel%width)
}

// meanSize gathers the mean of absolute values, which one hot pixel hardly moves.
type meanSize struct{ sum, count float64 }

func (m *meanSize) add(v float64) {
	m.sum += math.Abs(v)
	m.count++
}

func (m meanSize) mean() float64 { return m.sum / m.count }

// rangeBeside returns the range of measured values, whose mean size is level, in a
// run that also has the typed files. Values that are about as large as those of such
// a file are in its units, as a float mean of 16-bit counts is. Values as large as
// its shares of white are such shares.
func rangeBeside(typed []*File, values extremes, level float64) (Range, error) {
	alike := func(a, b float64) bool { return a < 16*b && b < 16*a } // Unlike units differ by 255 or so.
	for _, f := range typed {
		p, err := f.Read(StoredChannels, 0)
		if err != nil {
			return Range{}, err
		}
		white := p.ownUnits().Value(raster.White)
		switch share := p.Brightness(); {
		case alike(share*white, level):
			return Range{White: white}, nil
		case alike(share, level):
			return Range{White: 1}, nil
		}
	}
	return values.usualRange(), nil
}
