package report

import (
	"bytes"
	"html/template"
	"image/jpeg"
	"io"

	"github.com/patchdict/patchdict/cmd/patchdict/internal/compare"
	"github.com/patchdict/patchdict/internal/histogram"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/render"
)

type comparisonPage struct {
	*compare.Comparison
	Rows     []comparisonRow
	Notes    []string
	MaxCross int
	Data     comparisonData
}

type comparisonRow struct {
	*compare.Entry
	Place     int
	Thumbnail template.URL
	Mosaic    template.URL
}

// comparisonData is what comparison.js draws.
type comparisonData struct {
	Labels     []string          `json:"labels"`
	Histograms []histogram.Views `json:"histograms"`
	Cross      [][]float64       `json:"cross"`
	CrossBasis [][]float64       `json:"crossBasis"`
}

// Comparison writes the page of a comparison.
func Comparison(w io.Writer, c *compare.Comparison) error {
	const thumbnailSide = 128
	page := comparisonPage{Comparison: c, MaxCross: compare.MaxCross,
		Data: comparisonData{Cross: c.Cross, CrossBasis: c.CrossBasis}}
	for i := range c.Images {
		e := &c.Images[i]
		photo, err := jpeg.Decode(bytes.NewReader(e.Photo))
		if err != nil {
			return err
		}
		small := raster.From(photo, raster.Channels(photo)).Thumbnail(thumbnailSide)
		thumbnail, err := dataURL(small.Standard(false), false)
		if err != nil {
			return err
		}
		mosaic, err := render.Mosaic(e.Basis, render.Layout{Scale: 1, Gap: 1, KeepFlat: e.Refined})
		if err != nil {
			return err
		}
		mosaicURL, err := dataURL(mosaic, mosaic.Bounds().Dx() <= 300)
		if err != nil {
			return err
		}
		page.Rows = append(page.Rows, comparisonRow{e, i + 1, thumbnail, mosaicURL})
		page.Data.Labels = append(page.Data.Labels, e.Label)
		page.Data.Histograms = append(page.Data.Histograms, e.Histograms)
		for _, warning := range e.Warnings {
			page.Notes = append(page.Notes, e.Label+": "+warning)
		}
	}
	return write(w, "comparison", page)
}
