// Package imagefile is the one way in for images: it tells a file's kind by its
// content, checks its header, and decodes it upright and at full precision, a
// frame at a time. Its errors begin with the file's name.
//
// [Stat] gives a [Header]. [Agree] makes a [File] of each header of a run, and only that can be read.
package imagefile

import (
	"errors"
	"fmt"
	"image"
	"io"
	"iter"
	"sync"

	"github.com/patchdict/patchdict/internal/format/metadata"
	"github.com/patchdict/patchdict/internal/format/npyfile/entries"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/warning"
)

// ErrFlat is the cause for which an image of one colour is refused.
var ErrFlat = errors.New("the image is flat: all its pixels have one colour, so there is nothing to learn")

// ErrAllMissing is the cause for which a frame is refused that is one hole.
var ErrAllMissing = errors.New("every pixel is missing, so there is nothing to inpaint from")

// File is an image of which it is decided which frames are read, and which values are black and
// white. It holds no open file, and never changes.
type File struct {
	*Header
	// Frames is the number of frames that are read, where each separate channel counts as one.
	Frames int
	// Planes is the number of separate channels that each frame of the file gives, or 1.
	Planes int

	// keepsUnits is Options.OwnUnits.
	keepsUnits bool
	// holes says that NaN and transparency mark missing pixels.
	holes bool
	// regions is Options.Regions, and lacksData says that an array has missing values.
	regions, lacksData bool
	// mask has a byte for each pixel, which is not 0 where an array is ignored. It may be nil.
	mask []uint8
	// keepsAlpha, written and metadata are set by [File.CarriedTo].
	keepsAlpha bool
	written    entries.Type
	metadata   metadata.Metadata
	span       span
	warnings   []warning.Warning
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

// StoredChannels, as a number of channels, keeps those of the file.
const StoredChannels = 0

// Each decodes the frames in turn, with 1 or 3 channels or the StoredChannels. A
// shorter side above limit is scaled down to it, unless limit is 0.
func (f *File) Each(channels, limit int) iter.Seq2[*Picture, error] {
	return f.EachPrepared(channels, limit, func(img *raster.Image, _ bool) *raster.Image { return img })
}

// EachPrepared is [File.Each], and replaces each frame at its full size with what prepare makes of it.
func (f *File) EachPrepared(channels, limit int,
	prepare func(img *raster.Image, willBeScaled bool) *raster.Image) iter.Seq2[*Picture, error] {
	return func(yield func(*Picture, error) bool) {
		drawn := sync.OnceValues(f.Drawn)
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
			orientation := f.layout.orientation
			if f.Drawn != nil {
				region, err := drawn()
				if err != nil {
					return false, err
				}
				p.Image, orientation = p.Upright(orientation), 1
				p.Image = p.Within(p.Region.And(region))
			}
			if p.originals != nil {
				p.originals = f.layout.orientation.Upright(p.originals, f.layout.size)
			}
			size := raster.Shrunk(p.Size(), limit)
			p.Image = prepare(p.Image, size != p.Size()).Scale(size).Upright(orientation)
			if p.alpha != nil {
				p.alpha = p.alpha.Upright(f.layout.orientation)
			}
			if p.Holes != nil {
				p.Holes = p.Holes.Upright(f.layout.orientation)
			}
			return yield(p, nil), nil
		})
		if err != nil {
			yield(nil, err)
		}
	}
}

// MayHaveRegion reports whether a frame may have pixels that do not count.
func (f *File) MayHaveRegion() bool {
	return f.Drawn != nil || f.lacksData || f.regions && f.layout.marksNoData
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

// Read is [Stat], [Header.Alone] and [File.Read] in one, without options and without scaling.
func Read(name string, channels int) (*Picture, error) {
	header, err := Stat(name)
	if err != nil {
		return nil, err
	}
	f, err := header.Alone(Options{})
	if err != nil {
		return nil, err
	}
	return f.Read(channels, 0)
}
