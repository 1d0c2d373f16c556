// Package heatmap says where a picture is sparse, or departs from good samples.
package heatmap

import (
	"context"
	"errors"
	"fmt"
	"image"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/num/local"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/sys/parallel"
	"github.com/patchdict/patchdict/internal/sys/ram"
	"github.com/patchdict/patchdict/internal/warning"
	"github.com/patchdict/patchdict/jobs"
	"github.com/patchdict/patchdict/photo"
)

// HeatMap holds a figure for each pixel of a picture.
type HeatMap struct {
	// Values has that of pixel (x, y) at y*Width+x, in the upright picture at its full size. A pixel outside
	// Region has the score of Gaussian noise, or against good samples 0.
	Values        []float32
	Width, Height int
	// Region is white where a pixel lies in a block that was counted. It is nil if all do.
	Region *image.Gray
	// RegionShare is the share of the pixels that lie in Region.
	RegionShare float64
	// Baseline is what to hold the peak's value against: the score of Gaussian noise, or else the
	// peak of good samples that were held out. It is no threshold between sound and flawed.
	Baseline float64
	// Median is about that of the values in Region.
	Median float64
	// Peak is the sparsest pixel of Region, or the one that departs most.
	Peak image.Point
	// Image is the picture as it was measured.
	Image    image.Image
	Warnings []jobs.Warning
}

// Map is the job that patchdict.Map describes.
func Map(ctx context.Context, options jobs.Options, picture photo.Source, good ...photo.Source) (*HeatMap, error) {
	if options.Matrix != "" {
		return nil, errors.New("patchdict: only pictures have a map, and data matrices do not")
	}
	o, err := jobs.SettleReading(options)
	if err != nil {
		return nil, err
	}
	m := &mapping{options: o}
	if err := m.open(picture, good); err != nil {
		return nil, err
	}
	heat := &HeatMap{Width: m.file.Size.X, Height: m.file.Size.Y, Image: m.picture.Within(nil)}
	const bytesPerPixel = 8 * 4 // The values, two copies for writing them, the log of the picture, and its cells.
	if err := ram.Check("the map", bytesPerPixel*float64(heat.Width*heat.Height)); err != nil {
		return nil, err
	}
	fill := m.fillSparsity
	if len(good) > 0 {
		fill = m.fillDeparture
	}
	if err := fill(ctx, heat, options.Progress); err != nil {
		return nil, err
	}
	heat.Warnings = m.warnings.All()
	return heat, nil
}

// fillSparsity learns, as the robust score does, in the strongest quarter of the directions.
func (m *mapping) fillSparsity(ctx context.Context, heat *HeatMap, progress parallel.Progress) error {
	bank, err := m.learn(ctx, m.eachSample, max(m.options.Shape().Len()/4, 2), m.options.Color)
	if err != nil {
		return err
	}
	heat.Baseline = dict.NoiseSparsity(bank.Len())
	field, err := bank.Sparsity(ctx, m.picture, heat.Baseline, progress)
	if err != nil {
		return err
	}
	return m.spread(heat, field, float32(heat.Baseline), func(a, b float32) bool { return a < b })
}

func (m *mapping) fillDeparture(ctx context.Context, heat *HeatMap, progress parallel.Progress) error {
	bank, err := m.learn(ctx, m.eachLogOfSample, m.options.Shape().Len()-1, false)
	if err != nil {
		return err
	}
	texture, steps := local.NewTexture(bank, m.pictures), 2*m.pictures+1
	err = m.eachLogOfSample(ctx, func(sample int, img *raster.Image) error {
		return texture.Add(ctx, sample, img, progress.Nth(sample, steps))
	})
	if err != nil {
		return err
	}
	err = m.eachLogOfSample(ctx, func(sample int, img *raster.Image) error {
		return texture.HoldOut(ctx, sample, img, progress.Nth(m.pictures+sample, steps))
	})
	if err != nil {
		return err
	}
	heat.Baseline = texture.HeldOutPeak()
	field, contrast, err := texture.Departure(ctx, local.Log(m.picture), progress.Nth(steps-1, steps))
	if err != nil {
		return err
	}
	if err := m.spread(heat, field, 0, func(a, b float32) bool { return a > b }); err != nil {
		return err
	}
	const unlike = 2 // Another piece of one texture stays well below this in both figures.
	switch {
	case max(contrast, 1/contrast) > unlike:
		m.warnings.Add(warning.New(warning.UnlikeSamples,
			"%s has %.2g times the contrast of the good samples, which may "+
				"hide a flaw; check that they agree in focus, lighting and black level", m.file.Name, contrast))
	case heat.Median > unlike:
		m.warnings.Add(warning.New(warning.UnlikeSamples, "most of %s departs from the good samples, which may "+
			"hide a flaw; check that they agree in magnification, direction and compression", m.file.Name))
	}
	return nil
}

// spread gives heat the values of the field, and neutral where nothing was counted. The peak beats all other values.
func (m *mapping) spread(heat *HeatMap, field *local.Field, neutral float32, beats func(a, b float32) bool) error {
	all := field.Measured()
	if sum := floats.Sum(all); math.IsNaN(sum) || math.IsInf(sum, 0) {
		return fmt.Errorf("%s: its values are too far apart to measure", m.file.Name)
	}
	slices.Sort(all)
	heat.Median = all[len(all)/2]
	values := field.Spread(m.file.Size)
	values.Region = values.Region.And(m.stated)
	peak := -1
	for i, v := range values.Pix {
		switch {
		case !values.Region.Has(i%heat.Width, i/heat.Width):
			values.Pix[i] = neutral
		case peak < 0 || beats(v, values.Pix[peak]):
			peak = i
		}
	}
	heat.Values, heat.Peak = values.Pix, image.Pt(peak%heat.Width, peak/heat.Width)
	heat.Region, heat.RegionShare = values.Region.Mask(), float64(values.Area())/float64(len(values.Pix))
	return nil
}
