package evaluate

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/patchdict/patchdict/cmd/patchdict/internal/input"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/matrix"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/result"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/wording"
	"github.com/patchdict/patchdict/internal/imagefile"
	"github.com/patchdict/patchdict/internal/ram"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/measure"
	"github.com/patchdict/patchdict/patches"
)

// subject is an input that dictionaries are tested on.
type subject struct {
	name    string
	request Request
	// file is nil for a data matrix.
	file *imagefile.File
	// first is the first frame, once it has been read.
	first       *raster.Image
	fingerprint string
	warnings    []string
}

func (s *subject) warn(sentences ...string) {
	for _, sentence := range sentences {
		if w := s.name + ": " + sentence; !slices.Contains(s.warnings, w) {
			s.warnings = append(s.warnings, w)
		}
	}
}

// psnr returns the PSNR under c for each number of atoms up to keep.
func (s *subject) psnr(c candidate, keep int) ([]float64, error) {
	if s.file == nil {
		return s.psnrOfMatrix(c, keep)
	}
	shape, arePatches := c.Shape()
	if !arePatches {
		return nil, result.NoPatches(c.name)
	}
	channels := 1
	if shape.Color {
		channels = imagefile.StoredChannels
	}
	meanSquares := make([]float64, keep+1)
	for picture, err := range s.file.Each(channels, 0) {
		if err != nil {
			return nil, err
		}
		s.warn(wording.OfReading(picture.Warnings())...)
		s.first = cmp.Or(s.first, picture.Image)
		psnr, err := psnrOfPicture(picture.Image, c, keep)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", s.name, err)
		}
		for k, v := range psnr {
			meanSquares[k] += math.Pow(10, -v/10) / float64(s.file.Frames)
		}
	}
	psnr := make([]float64, keep+1)
	for k, v := range meanSquares {
		psnr[k] = -10 * math.Log10(v)
	}
	return psnr, nil
}

// psnrOfPicture takes blocks that do not overlap.
func psnrOfPicture(img *raster.Image, c candidate, keep int) ([]float64, error) {
	shape, _ := c.Shape()
	if img.Channels < shape.Channels() {
		return nil, fmt.Errorf("the image is grey and the dictionary %s is in colour", c.name)
	}
	const bytesPerSample = 8
	if err := ram.Check("its blocks", bytesPerSample*float64(len(img.Pix))); err != nil {
		return nil, err
	}
	y, err := patches.Cut(img, patches.Grid{Shape: shape})
	if err != nil {
		return nil, err
	}
	return measure.PSNR(c.Dictionary, y, keep)
}

func (s *subject) psnrOfMatrix(c candidate, keep int) ([]float64, error) {
	y, err := matrix.Read(s.name, s.request.Matrix, result.Expected(c.Dictionary))
	if err != nil {
		return nil, err
	}
	psnr, err := measure.PSNR(c.Dictionary, y, keep)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", s.name, err)
	}
	if r := s.request.Reading.Range; r != nil {
		floats.AddConst(20*math.Log10(r.White-r.Black), psnr)
	} else if psnr[0] < 0 {
		s.warn("its values go beyond the peak of 1 that PSNR takes; --range states another")
	}
	return psnr, nil
}

// isAmong reports whether the subject is known to be one of the inputs of origin.
func (s *subject) isAmong(origin result.Origin) bool {
	if len(origin.Fingerprints) > 0 && s.fingerprint == "" {
		s.fingerprint = input.Fingerprint(s.name)
	}
	if slices.Contains(origin.Fingerprints, s.fingerprint) {
		return true
	}
	return s.first != nil && origin.First != nil && slices.Equal(s.first.Pix, origin.First.Pix)
}
