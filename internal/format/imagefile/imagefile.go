// Package imagefile is the one way in for images: it tells a file's kind by its
// content, checks its header, and decodes it upright and at full precision, a
// frame at a time. Its errors begin with the file's name.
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
	"github.com/patchdict/patchdict/internal/format/metadata"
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

// ErrFlat is the cause for which an image of one colour is refused.
var ErrFlat = errors.New("the image is flat: all its pixels have one colour, so there is nothing to learn")

// ErrAllMissing is the cause for which a frame is refused that is one hole.
var ErrAllMissing = errors.New("every pixel is missing, so there is nothing to inpaint from")

// File is an image whose header has been read. It holds no open file.
type File struct {
	Name string
	// Size is that of an upright frame.
	Size image.Point
	// Frames is the number of frames that are read, where each separate channel counts as
	// one. [Agree] may change it.
	Frames int
	// Planes is the number of separate channels that each frame of the file gives, or 1.
	Planes int
	// BeforeScaling, if not nil, is shown each frame that [File.Each] is about to scale down.
	BeforeScaling func(*raster.Image)

	// open returns the file's bytes, and a function that releases them.
	open func() (content *io.SectionReader, release func(), err error)
	// variable picks an array of a .mat file.
	variable string
	format   *format
	header   header
	// keepsUnits is Options.OwnUnits.
	keepsUnits bool
	// holes says that NaN and transparency mark missing pixels.
	holes bool
	// mask has a byte for each pixel, which is not 0 where an array is ignored. It may be nil.
	mask []uint8
	// tookPages says that several pages are read as channels, though no option asked for that.
	tookPages bool
	// keepsAlpha and metadata are set by [File.CarryTo].
	keepsAlpha bool
	metadata   metadata.Metadata
	// span is nil until [Agree] has decided black and white.
	span     *span
	warnings []warning.Warning
}

// header is what a file says of itself before its pixels.
type header struct {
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
	// alpha says that every frame has that channel.
	alpha bool
	// planes is the number of channels that can be taken apart, and meaning what is known of them.
	planes  int
	meaning meaning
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

// frame is one frame, which must be decoded before the next is asked for. It has values
// if the header has numbers, and else a picture.
type frame struct {
	picture func() (image.Image, error)
	values  func(put sink) error
	// missing, if it is set, tells which pixels of the picture have no data.
	missing func() ([]bool, error)
	// plane, if it is set, gives one channel without decoding the others.
	plane func(channel int) frame
}

// sink takes a run of a frame's values. values[i] belongs at index first+i*step
// of the layout (y*width+x)*channels+c.
type sink = func(first, step int, values []float64)

// withContent calls use on the file's bytes, and words whatever goes wrong.
func (f *File) withContent(use func(content *io.SectionReader) error) error {
	content, release, err := f.open()
	if err == nil {
		defer release()
		err = use(content)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", f.Name, err)
	}
	return nil
}

// decode runs a decoder, some of which panic on damaged data, and explains its failure.
func (f *File) decode(decoder func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
		if err != nil {
			err = f.format.explain(err)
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

// Stat reads the header of the named file, or of the array file.mat:NAME.
func Stat(name string) (*File, error) {
	path, variable := matfile.SplitName(name)
	f := &File{Name: name, variable: variable}
	f.open = func() (*io.SectionReader, func(), error) { return openFile(path) }
	return f, f.withContent(f.readHeader)
}

// StatBytes is [Stat] for a file in memory, which it keeps without a copy.
func StatBytes(name string, content []byte) (*File, error) {
	f := &File{Name: name, open: inMemory(content)}
	return f, f.withContent(f.readHeader)
}

func inMemory(content []byte) func() (*io.SectionReader, func(), error) {
	return func() (*io.SectionReader, func(), error) {
		return io.NewSectionReader(bytes.NewReader(content), 0, int64(len(content))), func() {}, nil
	}
}

// OfImage returns a file whose one frame is img.
func OfImage(name string, img image.Image) *File {
	decoded := func(*io.SectionReader, *File) iter.Seq[frame] {
		return slices.Values([]frame{{picture: func() (image.Image, error) { return img, nil }}})
	}
	size := img.Bounds().Size()
	f := &File{Name: name, Size: size, Frames: 1, Planes: 1, open: inMemory(nil), format: &format{frames: decoded}}
	f.header = header{size: size, frames: 1, planes: raster.Channels(img)}
	return f
}

func (f *File) readHeader(content *io.SectionReader) (err error) {
	f.format, err = sniff(content)
	if err == errNotImage && slices.Contains([]string{".csv", ".tsv"}, strings.ToLower(filepath.Ext(f.Name))) {
		return notImage("learn, encode and evaluate read a table with --matrix rows, " +
			"or with --matrix columns if each signal is a column")
	}
	if err != nil {
		return err
	}
	err = f.decode(func() (err error) {
		f.header, err = f.format.header(content, f)
		return err
	})
	if err != nil {
		return err
	}
	size := f.header.size
	switch {
	case size.X < 1 || size.Y < 1 || f.header.frames < 1:
		return fmt.Errorf("the image is %dx%d with %d frames, and so empty", size.X, size.Y, f.header.frames)
	case size.X > MaxPixels/size.Y:
		return fmt.Errorf("the image claims %dx%d pixels, and the limit is %d megapixels", size.X, size.Y,
			MaxPixels/1_000_000)
	case f.header.frames > MaxFrames:
		return fmt.Errorf("the file claims %d frames, and the limit is %d", f.header.frames, MaxFrames)
	}
	const bytesPerSample = 4
	bytesPerPixel := bytesPerSample*max(f.header.channels, 1) + f.header.canvas
	if err := ram.Check("its pixels", float64(bytesPerPixel)*float64(size.X*size.Y)); err != nil {
		return err
	}
	f.Size = size
	if f.header.orientation.Turns() {
		f.Size = image.Pt(size.Y, size.X)
	}
	f.Frames, f.Planes = 1, 1
	return nil
}

// IsJPEG reports whether the image was compressed in blocks of 8×8.
func (f *File) IsJPEG() bool { return f.format.name == "JPEG" }

// StoredChannels, as a number of channels, keeps those of the file.
const StoredChannels = 0

// Each decodes the frames in turn, with 1 or 3 channels or the StoredChannels. A
// shorter side above limit is scaled down to it, unless limit is 0. A file that
// [Agree] has not seen is read as the only input of its run.
func (f *File) Each(channels, limit int) iter.Seq2[*Picture, error] {
	return func(yield func(*Picture, error) bool) {
		if f.span == nil {
			if err := Agree(Options{}, f); err != nil {
				yield(nil, err)
				return
			}
		}
		err := f.eachFrame(func(next frame) (more bool, err error) {
			var p *Picture
			err = f.decode(func() (err error) {
				p, err = f.pictureOf(next, channels)
				return err
			})
			if err == nil && f.span.stated {
				err = p.checkStatedRange(f.span.Range)
			}
			if err != nil {
				return false, err
			}
			p.keepsUnits = f.keepsUnits
			size := raster.Shrunk(p.Size(), limit)
			if size != p.Size() && f.BeforeScaling != nil {
				f.BeforeScaling(p.Image)
			}
			p.Image = p.Scale(size).Upright(f.header.orientation)
			if p.alpha != nil {
				p.alpha = p.alpha.Upright(f.header.orientation)
			}
			if p.Holes != nil {
				p.Holes = p.Holes.Upright(f.header.orientation)
			}
			return yield(p, nil), nil
		})
		if err != nil {
			yield(nil, err)
		}
	}
}

// eachFrame calls use with each frame that is read, as long as it wants more.
func (f *File) eachFrame(use func(next frame) (more bool, err error)) error {
	return f.withContent(func(content *io.SectionReader) error {
		done := 0
		for next := range f.apart(f.format.frames(content, f)) {
			more, err := use(next)
			done++
			if err != nil && f.Frames > 1 {
				return fmt.Errorf("%s: %w", f.FrameName(done-1), err)
			}
			if err != nil || !more || done == f.Frames {
				return err
			}
		}
		return errors.New("the file has fewer frames than its header says")
	})
}

// Read is [File.Each] for the first frame alone.
func (f *File) Read(channels, limit int) (p *Picture, err error) {
	for p, err = range f.Each(channels, limit) {
		break
	}
	return p, err
}

// Read is [Stat] and [File.Read] in one, without scaling.
func Read(name string, channels int) (*Picture, error) {
	f, err := Stat(name)
	if err != nil {
		return nil, err
	}
	return f.Read(channels, 0)
}
