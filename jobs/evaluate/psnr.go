package evaluate

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/format/imagefile"
	"github.com/patchdict/patchdict/internal/format/matrix"
	"github.com/patchdict/patchdict/internal/input"
	"github.com/patchdict/patchdict/internal/num/sparse"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/sys/ram"
	"github.com/patchdict/patchdict/internal/usage"
	"github.com/patchdict/patchdict/internal/warning"
	"github.com/patchdict/patchdict/jobs"
	"github.com/patchdict/patchdict/jobs/stored"
	"github.com/patchdict/patchdict/measure"
	"github.com/patchdict/patchdict/patches"
	"github.com/patchdict/patchdict/photo"
)

// testInput is an input that dictionaries are tested on.
type testInput struct {
	input.Source
	options jobs.Plan
	// file is nil for a data matrix.
	file *imagefile.File
	// first is the first frame, once it has been read.
	first       *raster.Image
	fingerprint string
	warnings    warning.List
}

// testInputsOf reads the headers of the inputs, if they are pictures.
func testInputsOf(o jobs.Plan, inputs []photo.Source) ([]testInput, error) {
	lessRange := o
	lessRange.Black, lessRange.White = 0, 0 // Here the range applies to a data matrix too.
	if err := lessRange.CheckInputs(); err != nil {
		return nil, usage.Error{Cause: err}
	}
	tested := make([]testInput, len(inputs))
	for i, source := range inputs {
		tested[i] = testInput{Source: source, options: o}
	}
	if o.Matrix != "" {
		return tested, nil
	}
	files, err := input.OpenAll(o.Reading(), inputs...)
	if err != nil {
		return nil, err
	}
	for i, file := range files {
		tested[i].file = file
	}
	return tested, nil
}

// psnr returns the PSNR under c for each number of atoms up to keep.
func (s *testInput) psnr(c jobs.Result, keep int) ([]float64, error) {
	if s.file == nil {
		return s.psnrOfMatrix(c, keep)
	}
	shape, arePatches := c.Dictionary.Shape()
	if !arePatches {
		return nil, stored.NoPatches(c.Name)
	}
	channels := 1
	if shape.Color {
		channels = imagefile.StoredChannels
	}
	meanSquares := make([]float64, keep+1)
	for picture, err := range s.file.Each(channels, max(s.options.Size, 0)) {
		if err != nil {
			return nil, err
		}
		for _, w := range picture.Warnings() {
			s.warnings.Add(w.About(s.Name()))
		}
		s.first = cmp.Or(s.first, picture.Image)
		psnr, err := psnrOfPicture(picture.Image, c, keep)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", s.Name(), err)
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
func psnrOfPicture(img *raster.Image, c jobs.Result, keep int) ([]float64, error) {
	shape, _ := c.Dictionary.Shape()
	if img.Channels < shape.Channels() {
		return nil, fmt.Errorf("the image is grey and the dictionary %s is in colour", c.Name)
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

// psnrOfMatrix holds only a part of the matrix at a time, which stays in the cache.
func (s *testInput) psnrOfMatrix(c jobs.Result, keep int) ([]float64, error) {
	const leastPart = 4096
	part := max(leastPart, sparse.ManyBlocksAnAtom*c.Dictionary.Len())
	pursuit, meanSquares, count := dict.NewPursuit(c.Dictionary), make([]float64, keep+1), 0.0
	expect := stored.Expected(c.Dictionary, s.options.Table())
	read, err := matrix.ReadParts(s.Source, s.options.Matrix, expect, part, func(y mat.Matrix) {
		_, m := y.Dims()
		floats.AddScaled(meanSquares, float64(m), pursuit.ErrorsUpTo(y, keep))
		count += float64(m)
	})
	if err != nil {
		return nil, err
	}
	s.warnings.Add(read.Warnings...)
	floats.Scale(1/count, meanSquares)
	psnr, err := sparse.Decibels(meanSquares)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", s.Name(), err)
	}
	if o := s.options; o.States(jobs.RangeFlag) {
		floats.AddConst(20*math.Log10(o.White-o.Black), psnr)
	} else if psnr[0] < 0 {
		s.warnings.Add(warning.New(warning.BeyondPeak,
			"%s: its values go beyond the peak of 1 that PSNR takes; --range states another", s.Name()))
	}
	return psnr, nil
}

// isFinerThan reports whether r was learned from pictures that were scaled down further than the
// input is. A dictionary without its summary may have been, and so may a result without warning codes.
func (s *testInput) isFinerThan(r jobs.Result) bool {
	scaled := func(w jobs.Warning) bool { return w.Code == warning.Scaled || w.Code == warning.Unknown }
	if s.first == nil || r.Summary.Images > 0 && !slices.ContainsFunc(r.Summary.Warnings, scaled) {
		return false
	}
	return raster.Shrunk(s.first.Size(), r.Dictionary.Settings.Size) != s.first.Size()
}

// taught reports whether the input is known to be one of the inputs of r.
func (s *testInput) taught(r jobs.Result) bool {
	known := r.Summary.Fingerprints
	if len(known) > 0 && s.fingerprint == "" {
		s.fingerprint = s.Fingerprint()
	}
	if s.fingerprint != "" && slices.Contains(known, s.fingerprint) {
		return true
	}
	return s.first != nil && r.Image != nil && slices.Equal(s.first.Pix, raster.Of(r.Image).Pix)
}
