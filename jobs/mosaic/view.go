package mosaic

import (
	"errors"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/dict"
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
		m.Curves, m.Channels = true, d.Channels
		m.Atoms, m.Scaled = InOwnUnits(columns)
	} else if err == nil && arePartsOnBlack(d, columns) {
		m.Layout.FromBlack = true
	} else if v == Atoms && d.Kind() == dict.KindBasis {
		m.Atoms, m.Layout.KeepFlat = patterns(d), Basis.KeepsFlat(d)
	}
	return m, err
}

// arePartsOnBlack reports whether that array of d is nowhere negative, and was learned so or has such parts' zeros.
func arePartsOnBlack(d *dict.Dictionary, columns mat.Matrix) bool {
	least := mat.Min(columns)
	return least == 0 || least > 0 && d.Coding.Positive.Atoms()
}

// patterns returns the pixel atoms of a basis, each channel less its mean. They all carry some of
// the photo's mean colour, which would tint a grey pattern. Only an atom that is mostly its
// means when it is whitened keeps them.
func patterns(d *dict.Dictionary) *mat.Dense {
	shape, _ := d.Shape()
	atoms := mat.DenseCopyOf(d.Atoms)
	for k := range d.Len() {
		whitened := mat.Col(nil, k, d.Basis)
		energy := floats.Dot(whitened, whitened)
		if ripple := centreChannels(whitened, shape.Channels()); floats.Dot(ripple, ripple) >= energy/2 {
			atoms.SetCol(k, centreChannels(mat.Col(nil, k, atoms), shape.Channels()))
		}
	}
	return atoms
}

// centreChannels takes each channel's mean from an atom, and returns the atom.
func centreChannels(atom []float64, channels int) []float64 {
	means := make([]float64, channels)
	for i, v := range atom {
		means[i%channels] += v * float64(channels) / float64(len(atom))
	}
	for i := range atom {
		atom[i] -= means[i%channels]
	}
	return atom
}

// In returns the view that v gives of d, which for atoms that are no basis is Atoms.
func (v View) In(d *dict.Dictionary) View {
	if v == Basis && d.Kind() != dict.KindBasis {
		return Atoms
	}
	return v
}

// Noun says in words what the tiles of that view of d are.
func (v View) Noun(d *dict.Dictionary) string {
	switch {
	case v == Filters:
		return "filters"
	case d.Kind() != dict.KindBasis:
		return "atoms"
	case v == Atoms:
		return "pixel atoms"
	case mat.Equal(d.Basis, d.Atoms):
		return "basis atoms"
	}
	return "whitened atoms"
}
