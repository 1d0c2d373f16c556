package result

import (
	"errors"
	"io"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/cmd/patchdict/internal/atlas"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/plots"
	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/chart"
	"github.com/patchdict/patchdict/internal/imagefile"
	"github.com/patchdict/patchdict/internal/safefile"
	"github.com/patchdict/patchdict/render"
)

// View names one of a dictionary's arrays.
type View string

// The views.
const (
	BasisView   View = "basis"
	AtomsView   View = "atoms"
	FiltersView View = "filters"
)

// Views lists the views, the default first.
var Views = []View{BasisView, AtomsView, FiltersView}

// Of returns that array of d, with a column for each atom. Atoms that were never
// whitened are their own basis.
func (v View) Of(d *dict.Dictionary) (mat.Matrix, error) {
	switch {
	case v == FiltersView && d.Filters == nil:
		return nil, errors.New("the dictionary has no filters, only atoms")
	case v == FiltersView:
		return d.Filters.T(), nil
	case v == BasisView && d.Basis != nil:
		return d.Basis, nil
	}
	return d.Atoms, nil
}

// KeepsFlat is render.Layout's KeepFlat for that array of d. Refinement gathers
// the mean in one atom of the basis, which leaves that atom nearly flat.
func (v View) KeepsFlat(d *dict.Dictionary) bool { return v == BasisView && d.Settings.Refined }

// Mosaic returns that array of d as a mosaic in the default layout.
func (v View) Mosaic(d *dict.Dictionary) (plots.Mosaic, error) {
	columns, err := v.Of(d)
	_, arePatches := d.Shape()
	return plots.Mosaic{Atoms: columns, Curves: !arePatches, Layout: render.Layout{KeepFlat: v.KeepsFlat(d)}}, err
}

// png returns the content of a file of that mosaic in pixels.
func (v View) png(d *dict.Dictionary) safefile.Content {
	return func(w io.Writer) error {
		mosaic, err := v.Mosaic(d)
		if err != nil {
			return err
		}
		img, err := mosaic.Image()
		if err != nil {
			return err
		}
		return imagefile.EncodePNG(w, img)
	}
}

// vector is png for vector graphics.
func (v View) vector(d *dict.Dictionary, kind chart.Vector) safefile.Content {
	return func(w io.Writer) error {
		mosaic, err := v.Mosaic(d)
		if err != nil {
			return err
		}
		return mosaic.WriteVector(w, kind)
	}
}

// Atlas describes the tiles of that mosaic.
func (v View) Atlas(d *dict.Dictionary) ([]atlas.Entry, error) {
	shape, arePatches := d.Shape()
	if !arePatches {
		return nil, errors.New("its atoms are no patches, and so have no orientation or place")
	}
	columns, err := v.Of(d)
	if err != nil {
		return nil, err
	}
	return atlas.Of(columns, shape, v.KeepsFlat(d)), nil
}
