package report

import (
	"fmt"
	"html/template"
	"io"
	"slices"

	"github.com/patchdict/patchdict"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/plots"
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
	// Plane is the picture of the two scores, or empty if no image has both. Unplaced counts those that it lacks.
	Plane    template.URL
	Unplaced int
	// Outliers are the farthest of them, and AllOutliers counts all.
	Outliers    []shownOutlier
	AllOutliers int
	// AnyHistograms says that the page has the coefficients of some image.
	AnyHistograms bool
	Data          comparisonData
	// groupsInPlots has the name that the plots give to each group.
	groupsInPlots []string
}

// comparisonRow is one image in the table.
type comparisonRow struct {
	*patchdict.Entry
	// Number counts the rows from 1.
	Number int
	// Ranked says that the image has the score to rank by.
	Ranked bool
	// Thumbnail and Mosaic are empty where there is no such picture.
	Thumbnail template.URL
	Mosaic    template.URL
}

// shownOutlier is an outlier in the page's list of them.
type shownOutlier struct {
	outlier
	Image comparisonRow
	// Spot is the place of its dot in the plane, or nil if it has none.
	Spot *plots.Spot
}

// comparisonData is what comparison.js draws. Images, and the rows and columns
// of Cross and CrossBasis, are in the order of the ranking.
type comparisonData struct {
	Images []imageData       `json:"images"`
	Groups []patchdict.Group `json:"groups"`
	// Noise is what Gaussian noise has of the score that ranks.
	Noise      *float64    `json:"noise"`
	Cross      [][]float64 `json:"cross"`
	CrossBasis [][]float64 `json:"crossBasis"`
}

// imageData is what the plots need of one image.
type imageData struct {
	Label string `json:"label"`
	// Source names the image in the page's address, since one more image can change its place and its label.
	Source string `json:"source"`
	// Outlier says that it is one in the score that ranks. Only then has it a Caption, to stand beside its dot.
	Outlier bool    `json:"outlier,omitempty"`
	Caption string  `json:"caption,omitempty"`
	Group   *string `json:"group"`
	// TiedRuns holds the first and the last of each run of places in TiedWith. Ties counts the farther ones too.
	TiedRuns [][2]int `json:"tiedRuns,omitempty"`
	Ties     int      `json:"ties,omitempty"`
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
			Noise:      c.Noise(c.By),
			Cross:      reordered(c.Cross, c.Ranking),
			CrossBasis: reordered(c.CrossBasis, c.Ranking),
		},
	}
	for _, i := range c.Ranking {
		e := &c.Images[i]
		row, err := c.newRow(e)
		if err != nil {
			return err
		}
		page.AnyHistograms = page.AnyHistograms || c.Gallery[e.Source].Histograms != nil
		row.Number = len(page.Rows) + 1
		page.Rows = append(page.Rows, row)
		page.Data.Images = append(page.Data.Images, imageData{
			Label:         e.Label,
			Source:        e.Source,
			Group:         e.Group,
			TiedRuns:      runsOf(e.TiedWith),
			Ties:          e.Ties,
			Score:         c.By.Of(e),
			NotComparable: e.NotComparable != "",
			Histograms:    c.Gallery[e.Source].Histograms,
		})
		for _, warning := range e.Warnings {
			page.ImageWarnings = append(page.ImageWarnings, e.Label+": "+warning.Text)
		}
	}
	plane, rowsInPlane := c.planeWithRows()
	page.groupsInPlots = plane.Groups
	page.addOutliers(plane, rowsInPlane)
	page.Unplaced = len(c.Images) - len(plane.Points)
	if page.Unplaced < len(c.Images) {
		planeFile := c.PlaneFile()
		file, err := planeFile()
		if err != nil {
			return err
		}
		page.Plane = urlOf("png", file)
	}
	scripts := []string{"comparison.js", "comparison-groups.js", "comparison-save.js"}
	if page.AnyHistograms {
		scripts = append(scripts, "comparison-curves.js")
	}
	return write(w, "comparison", page, nil, scripts...)
}

// addOutliers lists the outliers, and marks them for the script. rows has the row of each point of the plane.
func (p *comparisonPage) addOutliers(plane plots.Plane, rows []int) {
	var outliers []outlier
	if outliers, p.AllOutliers = p.outliers(); outliers == nil {
		return
	}
	captions := p.captions(shortCaption)
	var spots []plots.Spot
	if len(plane.Outliers) > 0 {
		spots = plane.Spots()
	}
	for _, o := range outliers {
		shown := shownOutlier{outlier: o, Image: p.Rows[o.Row]}
		if point := slices.Index(rows, o.Row); point >= 0 {
			shown.Spot = &spots[point]
		}
		if o.inRanking {
			p.Data.Images[o.Row].Outlier, p.Data.Images[o.Row].Caption = true, captions[o.Row]
		}
		p.Outliers = append(p.Outliers, shown)
	}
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

// newRow draws the pictures of an image's row.
func (c *Comparison) newRow(e *patchdict.Entry) (row comparisonRow, err error) {
	const exactMosaicSide = 300 // Up to this width a mosaic is stored without loss.
	row.Entry, row.Ranked = e, c.By.Of(e) != nil
	pictures, side := c.Gallery[e.Source], thumbnailSide
	if c.ScoresOnly { // There may be thousands of rows.
		side /= 2
	}
	if photo := pictures.Photo(); photo != nil {
		row.Thumbnail, err = DataURL(raster.Of(photo).Thumbnail(side).Standard(), false)
	}
	if err != nil || pictures.Basis == nil {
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

// Counted gives the share of the pixels that were counted. Only a whole image gets 100%.
func (r comparisonRow) Counted() string {
	switch {
	case r.RegionShare == nil:
		return "–"
	case *r.RegionShare == 1:
		return "100%"
	}
	return fmt.Sprintf("%.1f%%", min(100**r.RegionShare, 99.9))
}

// Tied gives the places of the images that it is tied with.
func (r comparisonRow) Tied() string { return TiedPlaces(r.Entry) }

// Robust gives the robust score with its error.
func (r comparisonRow) Robust() string { return WithError(r.SparsityRobust, r.SparsityRobustSE) }

// Atoms gives the atoms needed with their error.
func (r comparisonRow) Atoms() string {
	if r.AtomsNeededSE == nil {
		return figure(2, r.AtomsNeeded)
	}
	return figure(2, r.AtomsNeeded) + " ± " + figure(2, r.AtomsNeededSE)
}

// Cautions counts the warnings about the ranking and about single images.
func (p comparisonPage) Cautions() int { return len(p.Warnings) + len(p.ImageWarnings) }

// PartlyCounted counts the images that have pixels outside their region.
func (p comparisonPage) PartlyCounted() (count int) {
	for _, row := range p.Rows {
		if row.RegionShare != nil && *row.RegionShare < 1 {
			count++
		}
	}
	return count
}

// AnyScaled reports whether any image was scaled.
func (p comparisonPage) AnyScaled() bool {
	return slices.ContainsFunc(p.Rows, func(r comparisonRow) bool { return r.Scale != nil && *r.Scale != 1 })
}

// AnyUnscaled reports whether any image has its unscaled score, as it does where the scales differ.
func (p comparisonPage) AnyUnscaled() bool {
	return slices.ContainsFunc(p.Rows, func(r comparisonRow) bool { return r.UnscaledScore != nil })
}

// AnyStandIns reports whether a plot has a number in place of the name of an image.
func (p comparisonPage) AnyStandIns() bool {
	for row, caption := range p.captions(shortCaption) {
		if caption == fmt.Sprintf("#%d", row+1) {
			return true
		}
	}
	return false
}

// GroupStandIn gives what the plots write in place of the name of group i, or nothing if they write the name.
func (p comparisonPage) GroupStandIn(i int) string {
	if p.groupsInPlots[i] != groupStandIn(i) {
		return ""
	}
	return p.groupsInPlots[i]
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
