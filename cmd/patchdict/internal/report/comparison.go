package report

import (
	"fmt"
	"html/template"
	"io"
	"slices"

	"github.com/patchdict/patchdict"
	"github.com/patchdict/patchdict/internal/plot"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/render"
)

// comparisonPage is what comparison.html is filled in with.
type comparisonPage struct {
	*Comparison
	// Rows are in the order of the ranking.
	Rows []comparisonRow
	// ImageWarnings are the warnings of each image, after its label.
	ImageWarnings []string
	Data          comparisonData
}

// comparisonRow is one image in the table.
type comparisonRow struct {
	*patchdict.Entry
	// Place counts from 1, and is 0 for an image without a score to rank by.
	Place     int
	Thumbnail template.URL
	Mosaic    template.URL
}

// comparisonData is what comparison.js draws. Images, and the rows and columns
// of Cross and CrossBasis, are in the order of the ranking.
type comparisonData struct {
	Images     []imageData       `json:"images"`
	Groups     []patchdict.Group `json:"groups"`
	Cross      [][]float64       `json:"cross"`
	CrossBasis [][]float64       `json:"crossBasis"`
}

// imageData is what the plots need of one image.
type imageData struct {
	Label string  `json:"label"`
	Group *string `json:"group"`
	// Score is the one that the images are ranked by.
	Score         *float64        `json:"score"`
	NotComparable bool            `json:"notComparable"`
	Histograms    *plot.Histogram `json:"histograms"`
}

// WritePage writes the report.
func (c *Comparison) WritePage(w io.Writer) error {
	page := comparisonPage{
		Comparison: c,
		Data: comparisonData{
			Groups:     c.Groups,
			Cross:      reordered(c.Cross, c.Ranking),
			CrossBasis: reordered(c.CrossBasis, c.Ranking),
		},
	}
	for place, i := range c.Ranking {
		e := &c.Images[i]
		row, err := newComparisonRow(e, c.Gallery[e.Source])
		if err != nil {
			return err
		}
		score := c.By.Of(e)
		if score != nil {
			row.Place = place + 1
		}
		page.Rows = append(page.Rows, row)
		page.Data.Images = append(page.Data.Images, imageData{
			Label:         e.Label,
			Group:         e.Group,
			Score:         score,
			NotComparable: e.NotComparable != "",
			Histograms:    c.Gallery[e.Source].Histograms,
		})
		for _, warning := range e.Warnings {
			page.ImageWarnings = append(page.ImageWarnings, e.Label+": "+warning.Text)
		}
	}
	return write(w, "comparison", page, nil, "comparison.js", "comparison-save.js")
}

// reordered returns a square table with its rows and its columns in the given order, or nil if there is no table.
func reordered(table [][]float64, order []int) [][]float64 {
	if table == nil {
		return nil
	}
	rows := make([][]float64, len(order))
	for place, i := range order {
		for _, j := range order {
			rows[place] = append(rows[place], table[i][j])
		}
	}
	return rows
}

// newComparisonRow draws the two pictures of an image's row.
func newComparisonRow(e *patchdict.Entry, pictures Pictures) (row comparisonRow, err error) {
	const (
		thumbnailSide = 128
		// exactMosaicSide is the width up to which a mosaic is stored without loss.
		exactMosaicSide = 300
	)
	row.Entry = e
	photo := pictures.Photo()
	small := raster.From(photo, raster.Channels(photo)).Thumbnail(thumbnailSide)
	row.Thumbnail, err = DataURL(small.Standard(), false)
	if err != nil {
		return row, err
	}
	mosaic, err := render.Mosaic(pictures.Basis, render.Layout{Scale: 1, Gap: 1, KeepFlat: e.Refined})
	if err != nil {
		return row, err
	}
	row.Mosaic, err = DataURL(mosaic, mosaic.Bounds().Dx() <= exactMosaicSide)
	return row, err
}

// FlatPercent is the flat share in percent.
func (r comparisonRow) FlatPercent() float64 { return 100 * r.FlatShare }

// ByRobust reports whether the images are ranked by the robust score.
func (p comparisonPage) ByRobust() bool { return p.By == patchdict.ByRobust }

// WhitenedDCT reports whether any image's DCT is that of its whitened blocks.
func (p comparisonPage) WhitenedDCT() bool {
	return slices.ContainsFunc(p.Rows, func(r comparisonRow) bool { return r.SparsityWhitened != nil })
}

// AnyWithoutRobust reports whether any image has no robust score.
func (p comparisonPage) AnyWithoutRobust() bool {
	return slices.ContainsFunc(p.Rows, func(r comparisonRow) bool { return r.SparsityRobust == nil })
}

// AnyNotComparable reports whether any image is marked as not comparable.
func (p comparisonPage) AnyNotComparable() bool {
	return slices.ContainsFunc(p.Rows, func(r comparisonRow) bool { return r.NotComparable != "" })
}

// P is the groups' p to two significant digits, or empty if there is none.
func (p comparisonPage) P() string {
	if p.GroupsP == nil {
		return ""
	}
	return fmt.Sprintf("%.2g", *p.GroupsP)
}
