// Package imagefile is the one way in for images: it tells a file's kind by its
// content, checks its header, and decodes it upright and at full depth. Its
// errors begin with the file's name.
package imagefile

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"io"
	"os"

	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/warning"
)

// MaxPixels is the size above which an image is refused from its header.
const MaxPixels = 250_000_000

// ErrFlat is the cause for which an image of one colour is refused.
var ErrFlat = errors.New("the image is flat: all its pixels have one colour, so there is nothing to learn")

// File is an image whose header has been read. It holds no open file.
type File struct {
	Name string
	// Size is that of the upright image.
	Size image.Point
	// open returns the file's bytes, and a function that releases them.
	open        func() (content *io.SectionReader, release func(), err error)
	format      *format
	orientation raster.Orientation
}

// Picture is a decoded image.
type Picture struct {
	*raster.Image
	// Deep says that the file has more than 8 bits a sample.
	Deep bool
	// Transparent says that the image has been laid over white.
	Transparent bool
	// Range holds the values that black and white stand for in a NumPy array.
	Range *Range
}

// withContent calls use on the file's bytes, and words whatever goes wrong. With
// a ReaderAt the TIFF decoder need not hold the whole file.
func (f *File) withContent(use func(content *io.SectionReader) error) (err error) {
	defer func() {
		if cause := recover(); cause != nil { // Some decoders panic on damaged data.
			err = fmt.Errorf("the file is damaged: %v", cause)
		}
		if err != nil {
			err = fmt.Errorf("%s: %w", f.Name, err)
		}
	}()
	content, release, err := f.open()
	if err != nil {
		return err
	}
	defer release()
	return use(content)
}

func openFile(path string) (content *io.SectionReader, release func(), err error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, nil, errors.Unwrap(err)
	case info.IsDir():
		return nil, nil, errors.New("is a folder, not an image")
	case !info.Mode().IsRegular():
		return nil, nil, errors.New("is not a regular file")
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, nil, errors.Unwrap(err)
	}
	return io.NewSectionReader(file, 0, info.Size()), func() { file.Close() }, nil
}

// rewound returns a new reader of content, at its beginning.
func rewound(content *io.SectionReader) *io.SectionReader {
	return io.NewSectionReader(content, 0, content.Size())
}

// Stat reads the header of the file at path.
func Stat(path string) (*File, error) {
	f := &File{Name: path, open: func() (*io.SectionReader, func(), error) { return openFile(path) }}
	return f, f.withContent(f.readHeader)
}

// StatBytes is [Stat] for a file in memory, which it keeps without a copy.
func StatBytes(name string, content []byte) (*File, error) {
	f := &File{Name: name, open: func() (*io.SectionReader, func(), error) {
		return io.NewSectionReader(bytes.NewReader(content), 0, int64(len(content))), func() {}, nil
	}}
	return f, f.withContent(f.readHeader)
}

func (f *File) readHeader(content *io.SectionReader) (err error) {
	f.format, err = sniff(content)
	if err != nil {
		return err
	}
	config, err := f.format.config(rewound(content))
	if err != nil {
		return f.format.explain(err)
	}
	if config.Width < 1 || config.Height < 1 {
		return fmt.Errorf("the image is %dx%d, and so empty", config.Width, config.Height)
	}
	if config.Width > MaxPixels/config.Height {
		return fmt.Errorf("the image claims %dx%d pixels, and the limit is %d megapixels", config.Width, config.Height,
			MaxPixels/1_000_000)
	}
	tags := readTags(content, f.format)
	if tags.planar && tags.samples > 1 {
		return notRead("planar TIFF")
	}
	f.orientation = tags.orientation
	f.Size = image.Pt(config.Width, config.Height)
	if f.orientation.Turns() {
		f.Size = image.Pt(config.Height, config.Width)
	}
	return nil
}

// IsJPEG reports whether the image was compressed in blocks of 8×8.
func (f *File) IsJPEG() bool { return f.format == &jpegFormat }

// StoredChannels, as a number of channels, keeps the file's.
const StoredChannels = 0

// Read decodes the first frame, with 1 or 3 channels or its StoredChannels. A shorter side
// above limit is scaled down to it, unless limit is 0.
func (f *File) Read(channels, limit int) (*Picture, error) {
	picture := new(Picture)
	err := f.withContent(func(content *io.SectionReader) error {
		decoded, err := f.format.decode(content)
		if err != nil {
			return f.format.explain(err)
		}
		if decoded.Bounds().Empty() {
			return errors.New("the first frame is empty")
		}
		if known, ok := decoded.(*Picture); ok {
			*picture = *known
			decoded = known.Image
		} else {
			picture.Deep = raster.Deep(decoded)
			picture.Transparent = raster.Transparent(decoded)
		}
		if channels == StoredChannels && greyPNG(content, f.format) {
			channels = 1
		} else if channels == StoredChannels {
			channels = raster.Channels(decoded)
		}
		m := raster.From(decoded, channels)
		picture.Image = m.Scale(raster.Shrunk(m.Size(), limit)).Upright(f.orientation)
		return nil
	})
	return picture, err
}

// Read is [Stat] and [File.Read] in one, without scaling.
func Read(name string, channels int) (*Picture, error) {
	f, err := Stat(name)
	if err != nil {
		return nil, err
	}
	return f.Read(channels, 0)
}

// Warnings returns what was decided for the user in decoding.
func (p *Picture) Warnings() (warnings []fmt.Stringer) {
	if p.Transparent {
		warnings = append(warnings, warning.Transparent{})
	}
	if p.Range != nil && p.Range.Fitted {
		warnings = append(warnings, warning.FittedRange{Black: p.Range.Black, White: p.Range.White})
	}
	if p.Range != nil && p.Range.Coarse {
		warnings = append(warnings, warning.CoarseRange{})
	}
	return warnings
}
