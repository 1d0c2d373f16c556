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
	// Values has that of pixel (x, y) at y*Width+x, in the upright picture at its full size.
	Values        []float32
	Width, Height int
	// Baseline is the value of a place that is nothing special: that of Gaussian noise, or
	// against good samples 1, which is about the most that they have on average.
	Baseline float64
	// Median is about that of the values.
	Median float64
	// Peak is the sparsest pixel, or the one that departs most.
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
	heat := &HeatMap{Width: m.file.Size.X, Height: m.file.Size.Y, Image: m.picture}
	const bytesPerPixel = 3 * 4 // The values, and two copies for writing them.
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
	bank, err := m.learn(ctx, max(m.options.Shape().Len()/4, 2), m.options.Color)
	if err != nil {
		return err
	}
	heat.Baseline = dict.NoiseSparsity(bank.Len())
	cells, err := bank.Sparsity(ctx, m.picture, heat.Baseline, progress)
	if err != nil {
		return err
	}
	return m.spread(heat, bank, cells, slices.Min)
}

func (m *mapping) fillDeparture(ctx context.Context, heat *HeatMap, progress parallel.Progress) error {
	bank, err := m.learn(ctx, m.options.Shape().Len()-1, false)
	if err != nil {
		return err
	}
	texture, done := local.NewTexture(bank), 0
	err = m.eachSample(ctx, func(img *raster.Image) error {
		done++
		return texture.Add(ctx, img, progress.Nth(done-1, m.pictures+1))
	})
	if err != nil {
		return err
	}
	cells, contrast, err := texture.Departure(ctx, m.picture, progress.Nth(done, m.pictures+1))
	if err != nil {
		return err
	}
	heat.Baseline = 1
	if err := m.spread(heat, bank, cells, slices.Max); err != nil {
		return err
	}
	const unlike = 2 // Another piece of one texture stays well below this in both figures.
	switch {
	case max(contrast, 1/contrast) > unlike:
		m.warnings.Add(warning.New(warning.UnlikeSamples,
			"%s has %.2g times the contrast of the good samples, which may "+
				"hide a flaw; check that they agree in exposure, depth and units", m.file.Name, contrast))
	case heat.Median > unlike:
		m.warnings.Add(warning.New(warning.UnlikeSamples, "most of %s departs from the good samples, which may "+
			"hide a flaw; check that they agree in magnification, direction and compression", m.file.Name))
	}
	return nil
}

// spread gives heat the values of the cells. extreme picks that of the peak.
func (m *mapping) spread(heat *HeatMap, bank local.Bank, cells [][]float64, extreme func([]float32) float32) error {
	all := slices.Concat(cells...)
	if sum := floats.Sum(all); math.IsNaN(sum) || math.IsInf(sum, 0) {
		return fmt.Errorf("%s: its values are too far apart to measure", m.file.Name)
	}
	slices.Sort(all)
	heat.Median = all[len(all)/2]
	heat.Values = bank.Spread(cells, m.picture, m.file.Size)
	peak := slices.Index(heat.Values, extreme(heat.Values))
	heat.Peak = image.Pt(peak%heat.Width, peak/heat.Width)
	return nil
}
