// Package photo opens pictures as people really have them, and draws blocks to
// learn from out of any number of them.
//
// A picture comes back upright, at its full precision, and with any transparency
// laid over white. The kind of a file is told by its content: PNG, JPEG, GIF,
// TIFF, BMP, WebP, Netpbm, FITS, or an array of NumPy's or MATLAB's.
package photo

import (
	"image"
	"io"

	"github.com/patchdict/patchdict/internal/input"
)

// Source is a picture or a stack that has not been decoded yet. [File], [Reader] and [Image]
// make one. Errors about it begin with its name. Two of its methods are meant for callers:
//
//	func (s Source) Name() string
//	func (s Source) Decode() (image.Image, error)
//
// Decode returns the whole first frame, in grey or in colour as it is stored. Its
// At gives 16 bits from black to white, while the packages of this module see the
// full precision of measured data. Three channels are colours, and of any other
// separate channels it returns the first.
type Source = input.Source

// File returns the picture in the file at path, or in the array file.mat:NAME.
func File(path string) Source { return input.File(path) }

// Reader returns the picture in the file that r holds. It reads r to its end at
// once, and keeps the bytes.
func Reader(name string, r io.Reader) Source {
	if r == nil {
		return Source{}
	}
	content, err := io.ReadAll(r)
	return input.Bytes(name, content, err)
}

// Image returns a picture that is in memory already. It keeps img without a copy.
func Image(name string, img image.Image) Source {
	if img == nil {
		return Source{}
	}
	return input.Image(name, img)
}
