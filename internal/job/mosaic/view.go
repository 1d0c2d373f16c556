package mosaic

import (
	"encoding/csv"
	"errors"
	"io"
	"strconv"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/measure"
	"github.com/patchdict/patchdict/render"
)

// View names one of a dictionary's arrays.
type View string

// The views.
const (
	Basis   View = "basis"
	Atoms   View = "atoms"
	Filters View = "filters"
)

// Views lists the views, the default first.
var Views = []View{Basis, Atoms, Filters}

// Of returns that array of d, with a column for each atom. Atoms that were never
// whitened are their own basis.
func (v View) Of(d *dict.Dictionary) (mat.Matrix, error) {
	switch {
	case v == Filters && d.Filters == nil:
		return nil, errors.New("the dictionary has no filters, only atoms")
	case v == Filters:
		return d.Filters.T(), nil
	case v == Basis && d.Kind() == dict.KindBasis:
		return d.Basis, nil
	}
	return d.Atoms, nil
}

// KeepsFlat is render.Layout's KeepFlat for that array of d. Refinement gathers
// the mean in one atom of the basis, which leaves that atom nearly flat. A convolutional
// atom that stands for a bright or a dark spot is so too.
func (v View) KeepsFlat(d *dict.Dictionary) bool {
	return v == Basis && d.Settings.Refined || d.Kind() == dict.KindConvolutional
}

// Mosaic returns that array of d as a mosaic in the default layout.
func (v View) Mosaic(d *dict.Dictionary) (Mosaic, error) {
	columns, err := v.Of(d)
	m := Mosaic{Atoms: columns, Layout: render.Layout{KeepFlat: v.KeepsFlat(d)}}
	if _, arePatches := d.Shape(); !arePatches && err == nil {
		m.Curves, m.Channels = true, d.Channels()
		m.Atoms, m.Scaled = InOwnUnits(columns)
	}
	return m, err
}

// Atlas describes the tiles of that mosaic.
func (v View) Atlas(d *dict.Dictionary) ([]measure.AtlasEntry, error) {
	shape, arePatches := d.Shape()
	if !arePatches {
		return nil, errors.New("its atoms are no patches, and so have no orientation or place")
	}
	columns, err := v.Of(d)
	if err != nil {
		return nil, err
	}
	return measure.Atlas(columns, shape, v.KeepsFlat(d)), nil
}

// Column is a further one of the atlas, with a cell for each entry.
type Column struct {
	Name  string
	Cells []string
}

// WriteAtlas writes CSV: a row for each entry, under a row of names.
func WriteAtlas(w io.Writer, entries []measure.AtlasEntry, more ...Column) error {
	number := func(v float64, decimals int) string { return strconv.FormatFloat(v, 'f', decimals, 64) }
	rows := [][]string{{"atom", "orientation", "frequency", "x", "y", "extent"}}
	for _, e := range entries {
		rows = append(rows, []string{strconv.Itoa(e.Atom), number(e.Orientation, 1), number(e.Frequency, 4),
			number(e.X, 3), number(e.Y, 3), number(e.Extent, 3)})
	}
	for _, column := range more {
		for i, cell := range append([]string{column.Name}, column.Cells...) {
			rows[i] = append(rows[i], cell)
		}
	}
	return csv.NewWriter(w).WriteAll(rows)
}
