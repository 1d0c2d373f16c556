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
	"github.com/patchdict/patchdict/internal/num/surround"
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
	// stated is the region that was given for the file, at its full size.
	stated *raster.Region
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
	if err := m.giveRegions(sources); err != nil {
		return err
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
	for _, file := range m.samples {
		m.pictures += file.Frames
	}
	return m.readPicture()
}

// giveRegions limits the sources to the region of the options. A single region serves the picture, which comes first,
// and the good samples that have its size.
func (m *mapping) giveRegions(sources []photo.Source) error {
	region := m.options.Region
	if region.IsZero() {
		return nil
	}
	var size image.Point
	for i, source := range sources {
		header, err := source.Stat()
		if err != nil {
			return err
		}
		if i == 0 {
			size = header.Size
		}
		if header.Size == size || region.IsFolder() {
			sources[i] = input.Within(region, source)[0]
		}
	}
	return nil
}

func (m *mapping) readPicture() error {
	shape := m.options.Shape()
	read, err := m.file.Read(shape.Channels(), m.limitOf(m.file))
	if err != nil {
		return err
	}
	if blocks := m.blocksOf(read.Image); read.Region.Mask() != nil && blocks < m.leastBlocks() {
		return fmt.Errorf("%s: its region holds %d whole blocks, and a map needs %d; give a larger region, "+
			"or a smaller --patch", m.file.Name, blocks, m.leastBlocks())
	}
	m.picture, m.stated = m.withoutSurround(read.Image), read.Region
	m.warnOfReading(m.file, read)
	if m.stated != nil && read.Size() != m.file.Size {
		if read, err = m.file.Read(shape.Channels(), 0); err != nil {
			return err
		}
		m.stated = read.Region
	}
	return nil
}

// withoutSurround keeps the surround only if too little would be left to map.
func (m *mapping) withoutSurround(img *raster.Image) *raster.Image {
	if inner := surround.Without(img); m.blocksOf(inner) >= m.leastBlocks() {
		return inner
	}
	return img
}

func (m *mapping) leastBlocks() int { return 10 * m.options.Shape().Len() }

// blocksOf counts the blocks, at any shift, that lie wholly inside the region of img.
func (m *mapping) blocksOf(img *raster.Image) int {
	side := m.options.Shape().Side
	if img.Region != nil {
		return img.Region.Corners(side).Count()
	}
	return (img.Width - side + 1) * (img.Height - side + 1)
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

func (m *mapping) samplesName() string {
	if len(m.samples) > 1 {
		return fmt.Sprintf("%s and %d more", m.samples[0].Name, len(m.samples)-1)
	}
	return m.samples[0].Name
}

// sampleUse takes the sample of the given number.
type sampleUse func(sample int, img *raster.Image) error

// eachLogOfSample is eachSample, with the log of the brightness.
func (m *mapping) eachLogOfSample(ctx context.Context, use sampleUse) error {
	return m.eachSample(ctx, func(sample int, img *raster.Image) error { return use(sample, local.Log(img)) })
}

// eachSample decodes one sample at a time, and calls use with it as it is learned from: without surround or outliers.
func (m *mapping) eachSample(ctx context.Context, use sampleUse) error {
	shape, sample := m.options.Shape(), 0
	settings := photo.Settings{Grid: patches.Grid{Shape: shape}, Size: -1, MaxPatches: 1, SkipPool: true,
		KeepOutliers: m.options.KeepOutliers}
	for _, file := range m.samples {
		for read, err := range file.Each(shape.Channels(), m.limitOf(file)) {
			if err != nil {
				return err
			}
			m.warnOfReading(file, read)
			inner := m.withoutSurround(read.Image)
			if m.blocksOf(inner) == 0 {
				return fmt.Errorf("%s: no block lies wholly inside its region", file.Name)
			}
			drawn, err := photo.Draw(ctx, settings, photo.Image(file.Name, inner.Extended().Within(nil)))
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
			if err := use(sample, raster.From(drawn.First, shape.Channels()).Within(inner.Region)); err != nil {
				return err
			}
			sample++
		}
	}
	return nil
}

// learn returns up to count filters, from centred blocks at any shift of the samples that each gives. With
// blindToHue each colour loses its own mean, so that an even colour is no detail.
func (m *mapping) learn(ctx context.Context, each func(context.Context, sampleUse) error, count int,
	blindToHue bool) (local.Bank, error) {
	shape, seed := m.options.Shape(), m.options.RandomSeed()
	quota := max(photo.DefaultMaxPatches/m.pictures, 1)
	var blocks []float64
	available := 0
	err := each(ctx, func(_ int, img *raster.Image) error {
		available += m.blocksOf(img)
		y, err := patches.Sample(img, patches.Grid{Shape: shape, Stride: 1}, quota, seed+uint64(len(blocks)))
		if err == nil {
			blocks = append(blocks, mat.DenseCopyOf(y.T()).RawMatrix().Data...)
		}
		return err
	})
	if err != nil {
		return local.Bank{}, err
	}
	if available < m.leastBlocks() {
		return local.Bank{}, fmt.Errorf("%s: too small to learn from, with %d blocks where a map needs %d",
			m.samplesName(), available, m.leastBlocks())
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
