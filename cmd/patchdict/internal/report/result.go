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

	"github.com/patchdict/patchdict/cmd/patchdict/internal/result"
	"github.com/patchdict/patchdict/internal/histogram"
	"github.com/patchdict/patchdict/learn"
)

type resultPage struct {
	*result.Summary
	FlatPercent float64
	Verdict     string
	Photo       template.URL
	Whitened    bool
	Data        resultData
}

// resultData is what result.js draws.
type resultData struct {
	Basis   sprite `json:"basis"`
	Atoms   sprite `json:"atoms"`
	Filters sprite `json:"filters"`
	// Solved is the basis before refinement, if there was one.
	Solved  *sprite    `json:"solved"`
	PerAtom []atomData `json:"perAtom"`
	Whole   fitted     `json:"whole"`
	Zoom    fitted     `json:"zoom"`
	Maps    maps       `json:"maps"`
	Minima  *minima    `json:"minima"`
}

// fitted is a histogram with its curves, sampled evenly over its range.
type fitted struct {
	histogram.Bins
	Laplace  []float64 `json:"laplace"`
	Gaussian []float64 `json:"gaussian"`
}

type atomData struct {
	histogram.Bins
	MeanAbs float32 `json:"meanAbs"`
}

type minima struct {
	Sprite     sprite    `json:"sprite"`
	Starts     []int     `json:"starts"`
	Objectives []float32 `json:"objectives"`
}

// Result writes the page of one result.
func Result(w io.Writer, r *result.Result) error {
	const photoSide = 1024
	page := resultPage{Summary: &r.Summary, Verdict: r.Verdict,
		Whitened: r.Summary.Method != learn.Orthonormal.String()}
	page.FlatPercent = 100 * r.Summary.FlatShare
	data, d := &page.Data, r.Dictionary
	var errs [7]error
	page.Photo, errs[0] = dataURL(r.Image.Thumbnail(photoSide).Standard(false), false)
	data.Basis, errs[1] = newSprite(d.Basis, result.BasisView.KeepsFlat(d))
	data.Atoms, errs[2] = newSprite(d.Atoms, false)
	data.Filters, errs[3] = newSprite(d.Filters.T(), false)
	data.Maps, errs[4] = newMaps(r)
	data.Minima, errs[5] = newMinima(r.Minima)
	if r.Solved != nil {
		data.Solved = new(sprite)
		*data.Solved, errs[6] = newSprite(r.Solved, false)
	}
	if err := errors.Join(errs[:]...); err != nil {
		return err
	}
	views := histogram.Of(r.Coefficients())
	data.Whole = fitted{views.Whole, views.Laplace(views.Whole), views.Gaussian(views.Whole)}
	data.Zoom = fitted{views.Zoom, views.Laplace(views.Zoom), views.Gaussian(views.Zoom)}
	for k := range d.Len() {
		row := r.X.RawRowView(k)
		bins := histogram.Count(mat.NewDense(1, len(row), row), floats.Norm(row, math.Inf(1)), 20)
		data.PerAtom = append(data.PerAtom, atomData{bins, float32(floats.Norm(row, 1) / float64(len(row)))})
	}
	return write(w, "result", page)
}

// newMinima lists the most often reached first, as many as fit an exact sprite.
func newMinima(all []learn.Minimum) (m *minima, err error) {
	if len(all) == 0 {
		return nil, nil
	}
	n := len(all[0].Q)
	const mostShown = 2000
	mostReachedFirst := func(a, b learn.Minimum) int { return cmp.Compare(b.Starts, a.Starts) }
	all = slices.SortedStableFunc(slices.Values(all), mostReachedFirst)
	all = all[:min(len(all), exactSamples/n, mostShown)]
	m = new(minima)
	atoms := mat.NewDense(n, len(all), nil)
	for k, minimum := range all {
		atoms.SetCol(k, minimum.Q)
		m.Starts = append(m.Starts, minimum.Starts)
		m.Objectives = append(m.Objectives, float32(minimum.Objective))
	}
	m.Sprite, err = newSprite(atoms, false)
	return m, err
}
