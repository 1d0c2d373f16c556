package report

import (
	"cmp"
	"fmt"
	"html/template"
	"io"
	"slices"

	"golang.org/x/sync/errgroup"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict"
	"github.com/patchdict/patchdict/internal/plot"
	"github.com/patchdict/patchdict/internal/warning"
	"github.com/patchdict/patchdict/jobs"
	"github.com/patchdict/patchdict/jobs/mosaic"
	"github.com/patchdict/patchdict/learn"
	"github.com/patchdict/patchdict/render"
)

type resultPage struct {
	*patchdict.Summary
	warning.List
	FlatPercent      float64
	Verdict, Finding string
	// Photo is empty for a data matrix.
	Photo template.URL
	// Others are thumbnails of further photos.
	Others   []template.URL
	Centered bool
	Whitened bool
	Highpass bool
	// Pooled counts the blocks whose coefficients the histograms hold. Shrunk says that outlying ones were shrunk
	// first, and FlatLeftOut that the flat atom's coefficients are missing.
	Pooled              int
	Shrunk, FlatLeftOut bool
	Links               []link
	Data                resultData
}

// CountedPercent writes the share of the pixels that were counted, or nothing if all were.
func (page resultPage) CountedPercent() string {
	if page.RegionShare == nil || *page.RegionShare == 1 {
		return ""
	}
	return fmt.Sprintf("%.0f%%", min(100**page.RegionShare, 99))
}

// Significant writes a figure of any scale with four digits, or a dash if there is none.
func (resultPage) Significant(figure *float64) string {
	if figure == nil {
		return "–"
	}
	return fmt.Sprintf("%.4g", *figure)
}

// DCTName says which DCT the figures are of.
func (page resultPage) DCTName() string {
	if page.SparsityWhitened == nil {
		return "DCT"
	}
	return "DCT of whitened blocks"
}

// resultData is what the page's scripts draw. What does not apply is nil.
type resultData struct {
	// Views has the default first.
	Views []view `json:"views"`
	// Topographic has the numbers of the atoms in that order, for the columns of the sprites.
	Topographic []int `json:"topographic"`
	// Positive says that no coefficient can be negative. The fitted curves then lie on one side of zero.
	Positive bool       `json:"positive"`
	PerAtom  []atomData `json:"perAtom"`
	Whole    fitted     `json:"whole"`
	Zoom     fitted     `json:"zoom"`
	Maps     *maps      `json:"maps"`
	Minima   *minima    `json:"minima"`
	Signals  *signals   `json:"signals"`
	Places   *places    `json:"places"`
}

// fitted is a histogram with its curves, sampled evenly over its range.
type fitted struct {
	plot.Bins
	Laplace  []float64 `json:"laplace"`
	Gaussian []float64 `json:"gaussian"`
}

type atomData struct {
	plot.Bins
	MeanAbs float64 `json:"meanAbs"`
	// Sparsity is MeanAbs over the root mean square, or 0 if all coefficients are zero.
	Sparsity float32 `json:"sparsity"`
	// Uses is the number of coefficients. Of a pursuit only those count that are not zero.
	Uses int `json:"uses"`
	// CarriesMeans marks the flat atom of a basis that was learned from centred blocks.
	CarriesMeans bool `json:"carriesMeans,omitempty"`
}

type minima struct {
	Sprite     *Sprite   `json:"sprite"`
	Starts     []int     `json:"starts"`
	Objectives []float32 `json:"objectives"`
	// Total counts those that are not shown too.
	Total int `json:"-"`
}

// WritePage writes the report.
func (r *Result) WritePage(w io.Writer) error {
	d := r.Dictionary
	page := resultPage{
		Summary:     &r.Summary,
		List:        warning.ListOf(r.Summary.Warnings),
		FlatPercent: 100 * r.Summary.FlatShare,
		Verdict:     r.Verdict,
		Finding:     r.Finding,
		Centered:    d.Centered,
		Whitened:    r.Summary.Method != learn.Orthonormal.String(),
		Highpass:    d.Convolution != nil && d.Convolution.Highpass,
		Links:       linksTo(r.Files),
	}
	page.setPooled(r)
	kind := kindOf(r)
	if err := kind.fill(&page, r); err != nil {
		return err
	}
	return write(w, "result", page, kind.templates, append(kind.scripts, "result.js", "reload.js")...)
}

// setPooled sets the histograms of all coefficients together, and what the page says of them.
func (page *resultPage) setPooled(r *Result) {
	views := r.Histograms()
	page.Data.Positive = views.Positive
	fit := func(bins plot.Bins) fitted { return fitted{bins, views.Laplace(bins), views.Gaussian(bins)} }
	page.Data.Whole, page.Data.Zoom = fit(views.Whole), fit(views.Zoom)
	if r.Blocks != nil {
		_, page.Pooled = r.Blocks.Dims()
	}
	isOfOutliers := func(w warning.Warning) bool { return w.Code == warning.Outliers }
	page.Shrunk = slices.ContainsFunc(r.Summary.Warnings, isOfOutliers)
	page.FlatLeftOut = len(r.pooled()) < len(r.Coefficients())
}

func (page *resultPage) fillPatches(r *Result) error {
	var parts errgroup.Group // Each sets fields of its own.
	parts.Go(func() (err error) {
		page.Data.Topographic, err = mosaic.QuickTopographic(r.Dictionary)
		return err
	})
	parts.Go(func() error { return page.setPhotos(r) })
	parts.Go(func() (err error) {
		page.Data.Views, err = viewsOf(r)
		return err
	})
	parts.Go(func() (err error) {
		page.Data.Minima, err = newMinima(r.Minima)
		return err
	})
	parts.Go(func() (err error) {
		page.Data.Maps, err = newMaps(r)
		return err
	})
	page.Data.setHistograms(r)
	return parts.Wait()
}

func (page *resultPage) setPhotos(r *Result) (err error) {
	if r.Image == nil {
		return nil
	}
	page.Photo, err = photoURL(r)
	if err != nil {
		return err
	}
	for _, other := range r.Others {
		url, err := DataURL(other, false)
		if err != nil {
			return err
		}
		page.Others = append(page.Others, url)
	}
	return nil
}

// photoURL gives the picture exactly, or a preview if it is large, or has to be brightened or veiled.
func photoURL(r *Result) (template.URL, error) {
	const longestSide, mostBytes = 1024, 1 << 20
	preview := r.Picture.Thumbnail(longestSide).Veiled()
	if r.Region == nil && preview.Size() == r.Picture.Size() && preview.Levels == r.Picture.Levels {
		if file, err := r.PictureFile(); err != nil || len(file) <= mostBytes {
			return urlOf("png", file), err
		}
	}
	return DataURL(preview.Standard(), false)
}

func (data *resultData) setHistograms(r *Result) {
	for _, row := range r.Coefficients() {
		data.PerAtom = append(data.PerAtom, newAtomData(row))
	}
	if d := r.Dictionary; d.Centered {
		// Centring leaves the flat atom only rounding errors. Like its map, its
		// histogram is of the blocks with their means.
		flat := d.Len() - 1
		var means mat.VecDense
		means.MulVec(jobs.LearnedFrom(r.Result).T(), d.Filters.RowView(flat))
		data.PerAtom[flat] = newAtomData(means.RawVector().Data)
		data.PerAtom[flat].CarriesMeans = true
	}
}

func newAtomData(coefficients []float64) atomData {
	const binsEachSide = 20
	sizes := plot.SizesOf(coefficients)
	a := atomData{Bins: plot.BinsOf(sizes.Peak, binsEachSide, coefficients), Uses: len(coefficients)}
	if sizes.RMS > 0 {
		a.MeanAbs = sizes.MeanAbs
		a.Sparsity = float32(sizes.MeanAbs / sizes.RMS)
	}
	return a
}

// newMinima lists the most often reached first, as many as fit an exact sprite.
func newMinima(all []learn.Minimum) (m *minima, err error) {
	if len(all) == 0 {
		return nil, nil
	}
	m = &minima{Total: len(all)}
	n := len(all[0].Q)
	const mostShown = 2000
	mostReachedFirst := func(a, b learn.Minimum) int { return cmp.Compare(b.Starts, a.Starts) }
	all = slices.SortedStableFunc(slices.Values(all), mostReachedFirst)
	all = all[:min(len(all), exactSamples/n, mostShown)]
	atoms := mat.NewDense(n, len(all), nil)
	for k, minimum := range all {
		atoms.SetCol(k, minimum.Q)
		m.Starts = append(m.Starts, minimum.Starts)
		m.Objectives = append(m.Objectives, float32(minimum.Objective))
	}
	m.Sprite, err = spriteOf(atoms, render.Layout{})
	return m, err
}
