package result

import (
	"errors"
	"image"
	"io"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/cmd/patchdict/internal/atlas"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/plots"
	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/chart"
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

// Mosaic draws that array of d.
func (v View) Mosaic(d *dict.Dictionary, layout render.Layout) (image.Image, error) {
	columns, err := v.Of(d)
	if err != nil {
		return nil, err
	}
	layout.KeepFlat = v.KeepsFlat(d)
	return Tiles(d, columns, layout)
}

// vector returns the content of a file of that mosaic.
func (v View) vector(d *dict.Dictionary, kind chart.Vector) safefile.Content {
	return func(w io.Writer) error {
		columns, err := v.Of(d)
		if err != nil {
			return err
		}
		_, arePatches := d.Shape()
		layout := render.Layout{KeepFlat: v.KeepsFlat(d)}
		return plots.Mosaic{Atoms: columns, Curves: !arePatches, Layout: layout}.WriteVector(w, kind)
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

// Tiles draws columns that are of the form of d's atoms: as patches, or as curves.
func Tiles(d *dict.Dictionary, columns mat.Matrix, layout render.Layout) (image.Image, error) {
	if _, arePatches := d.Shape(); arePatches {
		return render.Mosaic(columns, layout)
	}
	return render.Curves(columns, layout)
}
