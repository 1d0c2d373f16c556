package imagefile

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"io"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/patchdict/patchdict/internal/format/matfile"
	"github.com/patchdict/patchdict/internal/format/npyfile/entries"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/sys/ram"
	"github.com/patchdict/patchdict/internal/warning"
)

// The limits, which are checked from a file's header.
const (
	// MaxPixels is that of one frame.
	MaxPixels = 250_000_000
	MaxFrames = 100_000
)

// Header is what a file says of itself. Its pixels are read from the [File] that [Agree]
// makes of it. It holds no open file, and never changes.
type Header struct {
	Name string
	// Size is that of an upright frame.
	Size image.Point
	// Drawn, if it is not nil, reads the region that the user has drawn for the upright frames.
	Drawn func() (*raster.Region, error)

	open opener
	// variable picks an array of a .mat file.
	variable string
	format   *format
	layout   layout
}

// opener returns a file's bytes, and a function that releases them.
type opener func() (content *io.SectionReader, release func(), err error)

// layout is how a file says that its pixels are stored.
type layout struct {
	// size is that of a frame as it is stored.
	size        image.Point
	orientation raster.Orientation
	frames      int
	// unlike is the number, from 1, of the first frame that differs from the first
	// in its size or type, or 0.
	unlike int
	// numbers is the type of the values in an array. It is empty for an ordinary
	// picture, whose decoder gives an image.Image.
	numbers entries.Type
	// channels is that of an array. Unless they are taken apart it is 1, 3, or 4 with alpha.
	channels int
	// marksNoData says that a value stands for no data.
	marksNoData bool
	// alpha says that every frame has that channel.
	alpha bool
	// planes is the number of channels that can be taken apart, and meaning what is known of them.
	planes  int
	meaning meaning
	// animated says that the file has further frames, which cannot be read.
	animated bool
	// together, if it is not 0, is the number of frames in a row that are the channels of one.
	together int
	// canvas is the number of bytes that a decoder holds for each pixel.
	canvas int
	// unpackedSize is the number of bytes that a gzip file expands to.
	unpackedSize int64
	// volume says that the frames are one array, so that all count by default.
	volume   bool
	warnings []warning.Warning
}

// Stat reads the header of the named file, or of the array file.mat:NAME.
func Stat(name string) (*Header, error) {
	path, variable := matfile.SplitName(name)
	return readHeader(name, variable, func() (*io.SectionReader, func(), error) { return openFile(path) })
}

// StatBytes is [Stat] for a file in memory, which it keeps without a copy.
func StatBytes(name string, content []byte) (*Header, error) {
	return readHeader(name, "", inMemory(content))
}

// OfImage returns the header of a file whose one frame is img.
func OfImage(name string, img image.Image) *Header {
	decoded := func(*io.SectionReader, *File) iter.Seq[frame] {
		return slices.Values([]frame{{picture: func() (image.Image, error) { return img, nil }}})
	}
	size := img.Bounds().Size()
	return &Header{Name: name, Size: size, open: inMemory(nil), format: &format{frames: decoded},
		layout: layout{size: size, frames: 1, planes: raster.Channels(img)}}
}

func readHeader(name, variable string, open opener) (*Header, error) {
	h := &Header{Name: name, variable: variable, open: open}
	err := h.withContent(func(content *io.SectionReader) (err error) {
		h.format, err = sniff(content)
		if err == errNotImage && slices.Contains([]string{".csv", ".tsv"}, strings.ToLower(filepath.Ext(name))) {
			return notImage("it is a table; learn, encode and evaluate read one with --matrix rows, " +
				"or with --matrix columns if each signal is a column")
		}
		if err != nil {
			return err
		}
		err = h.decode(func() (err error) {
			h.layout, err = h.format.header(content, variable)
			return err
		})
		if err != nil {
			return err
		}
		return h.layout.check()
	})
	if err != nil {
		return nil, err
	}
	h.Size = h.layout.size
	if h.layout.orientation.Turns() {
		h.Size = image.Pt(h.Size.Y, h.Size.X)
	}
	return h, nil
}

// check refuses a file that is empty, or that claims more than the limits or the memory allow.
func (l layout) check() error {
	size := l.size
	switch {
	case size.X < 1 || size.Y < 1 || l.frames < 1:
		return fmt.Errorf("the image is %dx%d with %d frames, and so empty", size.X, size.Y, l.frames)
	case size.X > MaxPixels/size.Y:
		return fmt.Errorf("the image claims %dx%d pixels, and the limit is %d megapixels", size.X, size.Y,
			MaxPixels/1_000_000)
	case l.frames > MaxFrames:
		return fmt.Errorf("the file claims %d frames, and the limit is %d", l.frames, MaxFrames)
	}
	const bytesPerSample = 4
	bytesPerPixel := bytesPerSample*max(l.channels, 1) + l.canvas
	return ram.Check("its pixels", float64(bytesPerPixel)*float64(size.X*size.Y))
}

// IsJPEG reports whether the image was compressed in blocks of 8×8.
func (h *Header) IsJPEG() bool { return h.format.name == "JPEG" }

// withContent calls use on the file's bytes, and words whatever goes wrong.
func (h *Header) withContent(use func(content *io.SectionReader) error) error {
	content, release, err := h.open()
	if err == nil {
		defer release()
		err = use(content)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", h.Name, err)
	}
	return nil
}

// decode runs a decoder, some of which panic on damaged data, and explains its failure.
func (h *Header) decode(decoder func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
		if err != nil {
			err = h.format.explain(err)
		}
	}()
	return decoder()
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

func inMemory(content []byte) opener {
	return func() (*io.SectionReader, func(), error) {
		return io.NewSectionReader(bytes.NewReader(content), 0, int64(len(content))), func() {}, nil
	}
}
