package imagefile

import (
	"fmt"
	"image"
	"iter"
	"slices"
	"sync"

	"github.com/patchdict/patchdict/internal/format/npyfile/entries"
	"github.com/patchdict/patchdict/internal/sys/ram"
	"github.com/patchdict/patchdict/internal/warning"
)

// Channels says what the channels of a pixel are taken for.
type Channels int

const (
	// AutoChannels follows the file, and guesses where that says nothing.
	AutoChannels Channels = iota
	// ColorChannels takes three for red, green and blue, and the fourth of an array for alpha.
	ColorChannels
	// SeparateChannels makes a grey frame of each.
	SeparateChannels
)

// String returns "auto", "color" or "separate".
func (c Channels) String() string {
	return map[Channels]string{AutoChannels: "auto", ColorChannels: "color", SeparateChannels: "separate"}[c]
}

// ForBlocks returns the choice for a job whose blocks are in colour or not. Colour leaves nothing to guess.
func (c Channels) ForBlocks(inColour bool) Channels {
	if inColour && c == AutoChannels {
		return ColorChannels
	}
	return c
}

// mostChannels is the longest that an array's last axis is if it counts channels.
const mostChannels = 8

// meaning is what the header tells of a file's channels.
type meaning int

const (
	statedColours meaning = iota
	likelyColours
	noColours
	// unknownMeaning leaves the guess to the pixels.
	unknownMeaning
)

func meaningInArray(t entries.Type, channels int) meaning {
	switch {
	case channels == 3 && t == entries.Uint8:
		return statedColours
	case channels == 4 && t == entries.Uint8:
		return likelyColours
	case isColour(channels):
		return unknownMeaning
	}
	return noColours
}

// chooseChannels sets f.Planes, and warns of a guess.
func (f *File) chooseChannels(choice Channels) (err error) {
	h := f.layout
	arePages := h.planes == 1 && h.together > 1
	cannotBeColours := arePages || h.planes > 1 && h.meaning == noColours && !isColour(h.planes)
	switch {
	case choice == ColorChannels && cannotBeColours:
		return fmt.Errorf("%s: its %d channels cannot be read as colour, which needs 3 or 4 in each pixel", f.Name,
			max(h.planes, h.together))
	case choice == ColorChannels && f.format.name == "NumPy" && h.channels == 1 && isColour(h.frames):
		return fmt.Errorf("%s: it is %d grey frames; if those are colours, move their axis to the end, "+
			"as numpy.moveaxis(array, 0, -1) does", f.Name, h.frames)
	case h.planes < 2 || choice == ColorChannels || choice == AutoChannels && h.meaning == statedColours:
		return nil
	}
	separate := choice == SeparateChannels || h.meaning == noColours
	if !separate && h.meaning == unknownMeaning {
		if separate, err = f.looksSeparate(); err != nil {
			return err
		}
	}
	// Three colours are what users expect, unless they may be a MATLAB stack.
	if choice == AutoChannels && (separate || h.planes == 4 || f.format == matlabFormat) {
		f.warnings = append(f.warnings, warningOfGuess(h.planes, separate))
	}
	if !separate {
		return nil
	}
	f.Planes = h.planes
	const bytesPerSample = 8 + 4 + 4 // A frame is held as it is read, as it is restored, and as it is written.
	if err := ram.Check("its channels", bytesPerSample*float64(h.planes)*float64(h.size.X*h.size.Y)); err != nil {
		return fmt.Errorf("%s: %w", f.Name, err)
	}
	return nil
}

func warningOfGuess(channels int, separate bool) warning.Warning {
	switch {
	case separate:
		return warning.New(warning.SeparateChannels, "the %d channels were taken for separate images, not for colours",
			channels)
	case channels == 4:
		return warning.New(warning.AlphaChannel, "the four channels were taken for red, green, blue and alpha")
	}
	return warning.New(warning.ThreePlanes, "the array's three planes were taken for red, green and blue")
}

// Like returns a copy of f that gives its frames as other does, so that they can be compared.
func (f File) Like(other *File) *File {
	f.keepsAlpha = other.keepsAlpha
	if f.layout.planes == 3 && other.layout.planes == 3 {
		f.Frames, f.Planes = f.Frames/f.Planes*other.Planes, other.Planes
	}
	return &f
}

// channels returns the number in a frame that is read, or 0 if only its decoder can tell.
func (f *File) channels() int {
	if f.Planes > 1 {
		return 1
	}
	return f.layout.channels
}

// FrameName says where in the file the frame with the given index lies.
func (f *File) FrameName(index int) string {
	channels := f.Planes * max(f.layout.together, 1)
	switch channels {
	case 1:
		return fmt.Sprintf("frame %d", index+1)
	case f.Frames:
		return fmt.Sprintf("channel %d", index+1)
	}
	return fmt.Sprintf("frame %d, channel %d", index/channels+1, index%channels+1)
}

// apart returns the file's frames with each separate channel as a frame of its own.
func (f *File) apart(frames iter.Seq[frame]) iter.Seq[frame] {
	if f.Planes == 1 {
		return frames
	}
	return func(yield func(frame) bool) {
		for whole := range frames {
			plane := f.planesOf(whole)
			for channel := range f.Planes {
				if !yield(plane(channel)) {
					return
				}
			}
		}
	}
}

// planesOf returns a function that gives each channel of a frame, which is decoded once.
func (f *File) planesOf(whole frame) func(channel int) frame {
	switch {
	case whole.plane != nil:
		return whole.plane
	case f.layout.numbers != "":
		return f.planesOfArray(whole)
	}
	decoded := sync.OnceValues(func() (*Picture, error) { return f.ordinaryPicture(whole, 3) })
	return func(channel int) frame {
		return frame{missing: whole.missing, picture: func() (image.Image, error) {
			colour, err := decoded()
			if err != nil {
				return nil, err
			}
			grey := *colour
			grey.Image = colour.Pick(channel, 1)
			return &grey, nil
		}}
	}
}

func (f *File) planesOfArray(whole frame) func(channel int) frame {
	pixels := f.layout.size.X * f.layout.size.Y
	decoded := sync.OnceValues(func() ([]float64, error) {
		planes := make([]float64, f.Planes*pixels)
		return planes, whole.values(func(first, step int, values []float64) {
			for i, v := range values {
				at := first + i*step
				planes[at%f.Planes*pixels+at/f.Planes] = v
			}
		})
	})
	return func(channel int) frame {
		return frame{values: func(put sink) error {
			planes, err := decoded()
			if err == nil {
				put(0, 1, planes[channel*pixels:][:pixels])
			}
			return err
		}}
	}
}

// joinNext returns the next frame as its file holds it: with its separate channels, and then
// its alpha, side by side in each pixel. Only a writer can take such a picture.
func joinNext(next func() (*Picture, error, bool)) (*Picture, error) {
	var parts []*Picture
	for len(parts) == 0 || len(parts) < parts[0].planes {
		p, err, _ := next()
		if err != nil {
			return nil, err
		}
		parts = append(parts, p)
	}
	// If any channel has fractions, the others are written without rounding too.
	joined := *parts[max(slices.IndexFunc(parts, func(p *Picture) bool { return !p.HasIntegers() }), 0)]
	if joined.alpha != nil {
		parts = append(parts, &Picture{Image: joined.alpha})
	}
	if len(parts) == 1 {
		return &joined, nil
	}
	channels := joined.Channels + len(parts) - 1
	joined.Image = joined.Levels.New(joined.Width, joined.Height, channels)
	if joined.exact != nil {
		joined.exact = make([]float64, len(joined.Pix))
	}
	c := 0
	for _, part := range parts {
		for pixel := range part.Width * part.Height {
			copy(joined.Pix[pixel*channels+c:], part.Pix[pixel*part.Channels:][:part.Channels])
			if part.exact != nil {
				joined.exact[pixel*channels+c] = part.exact[pixel]
			}
		}
		c += part.Channels
	}
	return &joined, nil
}
