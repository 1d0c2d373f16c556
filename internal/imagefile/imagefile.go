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
	"strings"

	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/samples"
)

// MaxPixels is the size above which an image is refused from its header.
const MaxPixels = 250_000_000

// SamplePrefix begins the name of an embedded photo.
const SamplePrefix = "sample:"

// File is an image whose header has been read. It holds no open file.
type File struct {
	Name        string
	Size        image.Point // when upright
	format      *format
	orientation raster.Orientation
}

// Picture is a decoded image.
type Picture struct {
	*raster.Image
	Deep        bool   // the file has more than 8 bits a sample
	Transparent bool   // it has been laid over white
	Range       *Range // the values that black and white stand for, in a NumPy array
}

// with calls use on the named file, and words whatever goes wrong. With a
// ReaderAt the TIFF decoder need not hold the whole file.
func with(name string, use func(content *io.SectionReader) error) (err error) {
	defer func() {
		if cause := recover(); cause != nil { // some decoders panic on damaged data
			err = fmt.Errorf("the file is damaged: %v", cause)
		}
		if err != nil {
			err = fmt.Errorf("%s: %w", name, err)
		}
	}()
	if sample, ok := strings.CutPrefix(name, SamplePrefix); ok {
		file, err := samples.PNG(sample)
		if err != nil {
			return err
		}
		return use(io.NewSectionReader(bytes.NewReader(file), 0, int64(len(file))))
	}
	info, err := os.Stat(name)
	if err != nil {
		return errors.Unwrap(err)
	} else if info.IsDir() {
		return errors.New("is a folder, not an image")
	} else if !info.Mode().IsRegular() {
		return errors.New("is not a regular file")
	}
	file, err := os.Open(name)
	if err != nil {
		return errors.Unwrap(err)
	}
	defer file.Close()
	return use(io.NewSectionReader(file, 0, info.Size()))
}

// rewound returns a new reader of content, at its beginning.
func rewound(content *io.SectionReader) *io.SectionReader {
	return io.NewSectionReader(content, 0, content.Size())
}

// Stat reads the header of the named file, or of "sample:NAME".
func Stat(name string) (*File, error) {
	f := &File{Name: name}
	err := with(name, func(content *io.SectionReader) (err error) {
		if f.format, err = sniff(content); err != nil {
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
			return fmt.Errorf("the image claims %dx%d pixels, and the limit is %d megapixels", config.Width, config.Height, MaxPixels/1_000_000)
		}
		tags := readTags(content, f.format)
		if tags.planar && tags.samples > 1 {
			return notRead("planar TIFF")
		}
		f.Size, f.orientation = image.Pt(config.Width, config.Height), tags.orientation
		if f.orientation.Turns() {
			f.Size = image.Pt(config.Height, config.Width)
		}
		return nil
	})
	return f, err
}

// IsJPEG reports whether the image was compressed in blocks of 8×8.
func (f *File) IsJPEG() bool { return f.format == &jpegFormat }

// Own, as a number of channels, keeps the file's.
const Own = 0

// Read decodes the first frame, with 1 or 3 channels or its Own. A shorter side
// above limit is scaled down to it, unless limit is 0.
func (f *File) Read(channels, limit int) (*Picture, error) {
	picture := new(Picture)
	err := with(f.Name, func(content *io.SectionReader) error {
		decoded, err := f.format.decode(content)
		if err != nil {
			return f.format.explain(err)
		}
		if decoded.Bounds().Empty() {
			return errors.New("the first frame is empty")
		}
		if known, ok := decoded.(*Picture); ok {
			*picture, decoded = *known, known.Image
		} else {
			picture.Deep, picture.Transparent = raster.Deep(decoded), raster.Transparent(decoded)
		}
		if channels == Own && greyPNG(content, f.format) {
			channels = 1
		} else if channels == Own {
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

// Notices returns what was decided for the user in decoding.
func (p *Picture) Notices() (notices []string) {
	if p.Transparent {
		notices = append(notices, "transparent pixels were laid over white")
	}
	if p.Range != nil && p.Range.Fitted {
		notices = append(notices, fmt.Sprintf("the array's values %.6g to %.6g were mapped to black and white, at 16 bits", p.Range.Black, p.Range.White))
	}
	if p.Range != nil && p.Range.Coarse {
		notices = append(notices, "that leaves most of its values a few levels only, and loses their differences; clip its outliers first")
	}
	return notices
}
