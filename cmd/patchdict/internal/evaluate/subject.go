package evaluate

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/cmd/patchdict/internal/input"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/matrix"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/result"
	"github.com/patchdict/patchdict/internal/imagefile"
	"github.com/patchdict/patchdict/internal/ram"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/patches"
)

// subject is an input that dictionaries are tested on. It keeps what was last read
// of it, which usually suits the next dictionary too.
type subject struct {
	name string
	// orientation is empty for a picture.
	orientation matrix.Orientation
	// blocks are those of the form below.
	blocks mat.Matrix
	form   blockForm
	// picture is nil for a data matrix.
	picture     *raster.Image
	fingerprint string
	warnings    []fmt.Stringer
}

// blockForm is what a dictionary needs of blocks.
type blockForm struct {
	samples    int
	arePatches bool
}

// blocksFor returns the subject's blocks as c takes them. Those of a picture do not
// overlap, and the picture is not scaled.
func (s *subject) blocksFor(c candidate) (blocks mat.Matrix, err error) {
	shape, arePatches := c.Shape()
	form := blockForm{samples: c.Atoms.RawMatrix().Rows, arePatches: arePatches}
	switch {
	case s.blocks != nil && s.form == form:
		return s.blocks, nil
	case s.orientation != "":
		blocks, err = matrix.Read(s.name, s.orientation, result.Expected(c.Dictionary))
	case !arePatches:
		err = result.NoPatches(c.name)
	default:
		blocks, err = s.cut(shape, c.name)
	}
	s.blocks, s.form = blocks, form
	return blocks, err
}

func (s *subject) cut(shape patches.Shape, dictionary string) (mat.Matrix, error) {
	channels := 1
	if shape.Color {
		channels = imagefile.StoredChannels
	}
	picture, err := input.Read(s.name, channels)
	if err != nil {
		return nil, err
	}
	if picture.Channels < shape.Channels() {
		return nil, fmt.Errorf("%s: the image is grey and the dictionary %s is in colour", s.name, dictionary)
	}
	s.picture = picture.Image
	s.warnings = picture.Warnings()
	const bytesPerSample = 8
	if err := ram.Check("its blocks", bytesPerSample*float64(len(picture.Pix))); err != nil {
		return nil, fmt.Errorf("%s: %w", s.name, err)
	}
	y, err := patches.Cut(picture.Image, patches.Grid{Shape: shape})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", s.name, err)
	}
	return y, nil
}

// isAmong reports whether the subject is known to be one of the inputs of origin.
func (s *subject) isAmong(origin result.Origin) bool {
	if len(origin.Fingerprints) > 0 && s.fingerprint == "" {
		s.fingerprint = input.Fingerprint(s.name)
	}
	if slices.Contains(origin.Fingerprints, s.fingerprint) {
		return true
	}
	return s.picture != nil && origin.First != nil && slices.Equal(s.picture.Pix, origin.First.Pix)
}
