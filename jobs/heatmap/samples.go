package heatmap

import (
	"context"
	"fmt"
	"image"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/format/imagefile"
	"github.com/patchdict/patchdict/internal/input"
	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/num/local"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/warning"
	"github.com/patchdict/patchdict/jobs"
	"github.com/patchdict/patchdict/learn"
	"github.com/patchdict/patchdict/patches"
	"github.com/patchdict/patchdict/photo"
)

// mapping reads the inputs of one call of [Map], and learns from them.
type mapping struct {
	options jobs.Plan
	// file and picture are what is mapped.
	file    *imagefile.File
	picture *raster.Image
	// samples are learned from: the good ones, or else the file itself. pictures counts their frames.
	samples  []*imagefile.File
	pictures int
	warnings warning.List
}

// open reads the picture, and the headers of the good samples. All get one black and white.
func (m *mapping) open(picture input.Source, good []photo.Source) error {
	sources, own := append([]photo.Source{picture}, good...), picture.Fingerprint()
	isPicture := func(s input.Source) bool { return own != "" && s.Fingerprint() == own }
	if others := slices.DeleteFunc(slices.Clone(sources[1:]), isPicture); len(others) > 0 && len(others) < len(good) {
		sources = append(sources[:1], others...)
		m.warnings.Add(warning.New(warning.LeftOut, "%s is among the good samples, and was left out of them",
			picture.Name()))
	}
	files, err := input.OpenAll(m.options.Reading(), sources...)
	if err != nil {
		return err
	}
	m.file, m.samples = files[0], files[min(len(good), 1):]
	switch {
	case m.file.Planes > 1:
		return fmt.Errorf("%s: a map is of one image, and this has %d separate channels; save one of them, "+
			"or give --channels color", m.file.Name, m.file.Planes)
	case m.file.Frames > 1:
		return fmt.Errorf("%s: a map is of one image, and this has %d frames; --frames first takes the first",
			m.file.Name, m.file.Frames)
	}
	for _, file := range files {
		if _, _, err := (patches.Grid{Shape: m.options.Shape()}).Dims(m.sizeOf(file)); err != nil {
			return fmt.Errorf("%s: %w", file.Name, err)
		}
	}
	if err := m.countSamples(); err != nil {
		return err
	}
	read, err := m.file.Read(m.options.Shape().Channels(), m.limitOf(m.file))
	if err != nil {
		return err
	}
	m.picture = read.Image
	m.warnOfReading(m.file, read)
	return nil
}

// limitOf returns the shorter side of a file, once it is scaled by the factor of the mapped one.
func (m *mapping) limitOf(file *imagefile.File) int {
	shorter := func(size image.Point) int { return min(size.X, size.Y) }
	from, to := shorter(m.file.Size), shorter(raster.Shrunk(m.file.Size, max(m.options.Size, 0)))
	return max((shorter(file.Size)*to+from/2)/max(from, 1), 1)
}

func (m *mapping) sizeOf(file *imagefile.File) image.Point {
	return raster.Shrunk(file.Size, m.limitOf(file))
}

func (m *mapping) warnOfReading(file *imagefile.File, read *imagefile.Picture) {
	for _, w := range read.Warnings() {
		m.warnings.Add(w.About(file.Name))
	}
}

// countSamples refuses samples that are too small to learn from.
func (m *mapping) countSamples() error {
	shape, blocks := m.options.Shape(), 0
	for _, file := range m.samples {
		size := m.sizeOf(file)
		blocks += file.Frames * (size.X - shape.Side + 1) * (size.Y - shape.Side + 1)
		m.pictures += file.Frames
	}
	// The spread of good samples is known once they have about a window for each filter.
	least, enough := 10*shape.Len(), int(float64(shape.Len())*local.WindowArea)
	switch {
	case blocks < least:
		return fmt.Errorf("%s: too small to learn from, with %d blocks where a map needs %d",
			m.samplesName(), blocks, least)
	case blocks < enough && m.samples[0] != m.file:
		m.warnings.Add(warning.New(warning.FewBlocks,
			"the good samples have %d blocks, below %d, so even sound places will depart from them", blocks, enough))
	}
	return nil
}

func (m *mapping) samplesName() string {
	if len(m.samples) > 1 {
		return fmt.Sprintf("%s and %d more", m.samples[0].Name, len(m.samples)-1)
	}
	return m.samples[0].Name
}

// eachSample decodes one sample at a time, and calls use with it as it is learned from: without outliers.
func (m *mapping) eachSample(ctx context.Context, use func(img *raster.Image) error) error {
	shape := m.options.Shape()
	settings := photo.Settings{Grid: patches.Grid{Shape: shape}, Size: -1, MaxPatches: 1, SkipPool: true,
		KeepOutliers: m.options.KeepOutliers}
	for _, file := range m.samples {
		for read, err := range file.Each(shape.Channels(), m.limitOf(file)) {
			if err != nil {
				return err
			}
			m.warnOfReading(file, read)
			drawn, err := photo.Draw(ctx, settings, photo.Image(file.Name, read.Image))
			if err != nil {
				return err
			}
			if shape.Color && read.Grey() {
				return fmt.Errorf("%s: the image is grey, so --color has no colours to learn", file.Name)
			}
			for _, w := range drawn.Warnings {
				if w.Code == warning.Outliers {
					m.warnings.Add(w.About(file.Name))
				}
			}
			if err := use(raster.From(drawn.First, shape.Channels())); err != nil {
				return err
			}
		}
	}
	return nil
}

// learn returns up to count filters, from centred blocks at any shift of the samples. With
// blindToHue each colour loses its own mean, so that an even colour is no detail.
func (m *mapping) learn(ctx context.Context, count int, blindToHue bool) (local.Bank, error) {
	shape, seed := m.options.Shape(), m.options.RandomSeed()
	quota := max(photo.DefaultMaxPatches/m.pictures, 1)
	var blocks []float64
	err := m.eachSample(ctx, func(img *raster.Image) error {
		y, err := patches.Sample(img, patches.Grid{Shape: shape, Stride: 1}, quota, seed+uint64(len(blocks)))
		if err == nil {
			blocks = append(blocks, mat.DenseCopyOf(y.T()).RawMatrix().Data...)
		}
		return err
	})
	if err != nil {
		return local.Bank{}, err
	}
	if blindToHue {
		for block := range slices.Chunk(blocks, shape.Len()) {
			pixels := mat.NewDense(shape.Side*shape.Side, shape.Channels(), block)
			pixels.Copy(patches.Center(pixels))
		}
	}
	y := mat.DenseCopyOf(mat.NewDense(len(blocks)/shape.Len(), shape.Len(), blocks).T())
	fit, err := learn.Fit(ctx, y, learn.Settings{Method: learn.Joint, Center: true, Atoms: count + 1, Seed: seed,
		KeepOutliers: m.options.KeepOutliers})
	if err != nil {
		return local.Bank{}, fmt.Errorf("%s: %w", m.samplesName(), err)
	}
	m.warnings.Add(fit.Warnings...)
	withoutFlat := kernel.View(fit.Dictionary.Filters).RowRange(0, fit.Dictionary.Len()-1)
	return local.Bank{Filters: withoutFlat.Dense(), Side: shape.Side}, nil
}
