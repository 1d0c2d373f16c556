// Package photo opens pictures as people really have them, and draws blocks to
// learn from out of any number of them.
//
// A picture comes back upright, at its full depth, and with any transparency
// laid over white. The kind of a file is told by its content: PNG, JPEG, GIF,
// TIFF, BMP, WebP, Netpbm or a 2-D NumPy array.
package photo

import (
	"errors"
	"fmt"
	"image"
	"io"

	"github.com/patchdict/patchdict/internal/imagefile"
	"github.com/patchdict/patchdict/internal/raster"
)

// Source is a picture that has not been decoded yet. Errors about it begin with
// its name.
type Source struct {
	readHeader func() (header, error)
}

func (s Source) open() (header, error) {
	if s.readHeader == nil {
		return header{}, errors.New("photo: the source has no picture")
	}
	return s.readHeader()
}

// header is what is known of a picture before it is decoded.
type header struct {
	name string
	// size is that of the upright picture.
	size image.Point
	jpeg bool
	// read decodes the picture, with a shorter side above limit scaled down to it.
	read func(channels, limit int) (*imagefile.Picture, error)
}

func headerOf(file *imagefile.File, err error) (header, error) {
	if err != nil {
		return header{}, err
	}
	return header{name: file.Name, size: file.Size, jpeg: file.IsJPEG(), read: file.Read}, nil
}

// File returns the picture in the file at path.
func File(path string) Source {
	return Source{func() (header, error) { return headerOf(imagefile.Stat(path)) }}
}

// Reader returns the picture in the file that r holds. It reads r to its end at
// once, and keeps the bytes.
func Reader(name string, r io.Reader) Source {
	content, err := io.ReadAll(r)
	return Source{func() (header, error) {
		if err != nil {
			return header{}, fmt.Errorf("%s: %w", name, err)
		}
		return headerOf(imagefile.StatBytes(name, content))
	}}
}

// Image returns a picture that is in memory already. It keeps img without a copy.
func Image(name string, img image.Image) Source {
	if img == nil {
		return Source{}
	}
	read := func(channels, limit int) (*imagefile.Picture, error) {
		if channels == imagefile.StoredChannels {
			channels = raster.Channels(img)
		}
		whole := raster.From(img, channels)
		scaled := whole.Scale(raster.Shrunk(whole.Size(), limit))
		return &imagefile.Picture{Image: scaled, Transparent: raster.Transparent(img)}, nil
	}
	return Source{func() (header, error) { return header{name: name, size: img.Bounds().Size(), read: read}, nil }}
}

// Decode returns the whole picture, in grey or in colour as it is stored.
func (s Source) Decode() (image.Image, error) {
	h, err := s.open()
	if err != nil {
		return nil, err
	}
	picture, err := h.read(imagefile.StoredChannels, 0)
	if err != nil {
		return nil, err
	}
	return picture.Image, nil
}
