package report

import (
	"cmp"
	"errors"
	"html/template"
	"io"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/cmd/patchdict/internal/atlas"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/result"
	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/histogram"
	"github.com/patchdict/patchdict/internal/kernel"
	"github.com/patchdict/patchdict/learn"
)

type resultPage struct {
	*result.Summary
	FlatPercent float64
	Verdict     string
	// Photo is empty for a data matrix.
	Photo template.URL
	// Others are thumbnails of further photos.
	Others   []template.URL
	Centered bool
	IsBasis  bool
	Whitened bool
	// ArePatches says that the atoms are drawn as patches, and not as curves.
	ArePatches bool
	Data       resultData
}

// resultData is what the page's scripts draw. What does not apply is nil.
type resultData struct {
	Basis   *sprite `json:"basis"`
	Atoms   *sprite `json:"atoms"`
	Filters *sprite `json:"filters"`
	// Solved is the basis before refinement.
	Solved  *sprite       `json:"solved"`
	PerAtom []atomData    `json:"perAtom"`
	Whole   fitted        `json:"whole"`
	Zoom    fitted        `json:"zoom"`
	Maps    *maps         `json:"maps"`
	Minima  *minima       `json:"minima"`
	Atlas   []atlas.Entry `json:"atlas"`
}

// fitted is a histogram with its curves, sampled evenly over its range.
type fitted struct {
	histogram.Bins
	Laplace  []float64 `json:"laplace"`
	Gaussian []float64 `json:"gaussian"`
}

type atomData struct {
	histogram.Bins
	MeanAbs float64 `json:"meanAbs"`
	// Sparsity is MeanAbs over the root mean square, or 0 if all coefficients are zero.
	Sparsity float32 `json:"sparsity"`
	// Uses is the number of coefficients. Of a pursuit only those count that are not zero.
	Uses int `json:"uses"`
	// CarriesMeans marks the flat atom of a basis that was learned from centred blocks.
	CarriesMeans bool `json:"carriesMeans,omitempty"`
}

type minima struct {
	Sprite     *sprite   `json:"sprite"`
	Starts     []int     `json:"starts"`
	Objectives []float32 `json:"objectives"`
}

// Result writes the page of one result.
func Result(w io.Writer, r *result.Result) error {
	d := r.Dictionary
	page := resultPage{
		Summary:     &r.Summary,
		FlatPercent: 100 * r.Summary.FlatShare,
		Verdict:     r.Verdict,
		Centered:    d.Settings.Center,
		IsBasis:     d.Basis != nil,
		Whitened:    r.Summary.Method != learn.Orthonormal.String(),
	}
	_, page.ArePatches = d.Shape()
	if err := errors.Join(page.setPhoto(r), page.Data.setSprites(r)); err != nil {
		return err
	}
	if page.ArePatches {
		entries, err := result.BasisView.Atlas(d)
		if err != nil {
			return err
		}
		page.Data.Atlas = entries
	}
	page.Data.setHistograms(r)
	return write(w, "result", page, "tiles.js", "maps.js", "atlas.js", "explorer.js", "result.js")
}

func (page *resultPage) setPhoto(r *result.Result) (err error) {
	const photoSide = 1024
	if r.Image == nil {
		return nil
	}
	page.Photo, err = dataURL(r.Image.Thumbnail(photoSide).Standard(false), false)
	if err != nil {
		return err
	}
	for _, other := range r.Others {
		url, err := dataURL(other, false)
		if err != nil {
			return err
		}
		page.Others = append(page.Others, url)
	}
	page.Data.Maps, err = newMaps(r)
	return err
}

func (data *resultData) setSprites(r *result.Result) error {
	d := r.Dictionary
	var failures []error
	draw := func(columns mat.Matrix, keepFlat bool) *sprite {
		s, err := newSprite(d, columns, keepFlat)
		failures = append(failures, err)
		return s
	}
	data.Atoms = draw(d.Atoms, false)
	if d.Basis != nil {
		data.Basis = draw(d.Basis, result.BasisView.KeepsFlat(d))
		data.Filters = draw(d.Filters.T(), false)
	}
	if r.Solved != nil {
		data.Solved = draw(r.Solved, false)
	}
	var err error
	data.Minima, err = newMinima(d, r.Minima)
	return errors.Join(append(failures, err)...)
}

func (data *resultData) setHistograms(r *result.Result) {
	views := histogram.Of(r.Pooled())
	data.Whole = fitted{views.Whole, views.Laplace(views.Whole), views.Gaussian(views.Whole)}
	data.Zoom = fitted{views.Zoom, views.Laplace(views.Zoom), views.Gaussian(views.Zoom)}
	for _, row := range r.Coefficients {
		data.PerAtom = append(data.PerAtom, newAtomData(row))
	}
	if d := r.Dictionary; d.Settings.Center {
		// Centring leaves the flat atom only rounding errors. Like its map, its
		// histogram is of the blocks with their means.
		flat := d.Len() - 1
		var means mat.VecDense
		means.MulVec(r.Y.T(), d.Filters.RowView(flat))
		data.PerAtom[flat] = newAtomData(means.RawVector().Data)
		data.PerAtom[flat].CarriesMeans = true
	}
}

func newAtomData(coefficients []float64) atomData {
	const binsEachSide = 20
	count := len(coefficients)
	values := kernel.Matrix[float64]{Data: coefficients, Rows: 1, Cols: count, ColStep: 1}
	peak := floats.Norm(coefficients, math.Inf(1))
	a := atomData{Bins: histogram.Count(values, peak, binsEachSide), Uses: count}
	if peak > 0 {
		a.MeanAbs = floats.Norm(coefficients, 1) / float64(count)
		a.Sparsity = float32(a.MeanAbs * math.Sqrt(float64(count)) / floats.Norm(coefficients, 2))
	}
	return a
}

// newMinima lists the most often reached first, as many as fit an exact sprite.
func newMinima(d *dict.Dictionary, all []learn.Minimum) (m *minima, err error) {
	if len(all) == 0 {
		return nil, nil
	}
	n := len(all[0].Q)
	const mostShown, mostCurves = 2000, 100
	mostReachedFirst := func(a, b learn.Minimum) int { return cmp.Compare(b.Starts, a.Starts) }
	all = slices.SortedStableFunc(slices.Values(all), mostReachedFirst)
	shown := min(len(all), exactSamples/n, mostShown)
	if _, arePatches := d.Shape(); !arePatches {
		shown = min(shown, mostCurves)
	}
	all = all[:shown]
	m = new(minima)
	atoms := mat.NewDense(n, len(all), nil)
	for k, minimum := range all {
		atoms.SetCol(k, minimum.Q)
		m.Starts = append(m.Starts, minimum.Starts)
		m.Objectives = append(m.Objectives, float32(minimum.Objective))
	}
	m.Sprite, err = newSprite(d, atoms, false)
	return m, err
}
