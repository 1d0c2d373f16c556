package dict

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/num/kernel"
)

// FromAtoms returns the dictionary of atoms that were learned elsewhere, one a column. It
// keeps them as they are, without a copy. Independent atoms become a basis, with their filters.
func FromAtoms(atoms *mat.Dense, form Form) (*Dictionary, error) {
	d, err := OfAtomsAlone(atoms, form)
	if err == nil {
		addBasis(d, kernel.ColumnNorms(atoms))
	}
	return d, err
}

// OfAtomsAlone is [FromAtoms] that makes no basis. Its result serves the pursuit and the lasso.
func OfAtomsAlone(atoms *mat.Dense, form Form) (*Dictionary, error) {
	if atoms == nil || atoms.IsEmpty() {
		return nil, errors.New("dict: there are no atoms")
	}
	if err := checkAtomNorms(kernel.ColumnNorms(atoms)); err != nil {
		return nil, err
	}
	return &Dictionary{Atoms: atoms, Form: form, Settings: Settings{Method: "imported"}}, nil
}

// checkAtomNorms refuses atoms that have no direction.
func checkAtomNorms(norms []float64) error {
	// The squares of these still fit single precision.
	const shortest, longest = 1e-18, 1e18
	const mostListed = 10
	var zero []string
	for k, norm := range norms {
		if norm == 0 {
			zero = append(zero, strconv.Itoa(k+1))
		} else if !(shortest <= norm && norm <= longest) {
			return fmt.Errorf("atom %d (counted from 1) has the length %.3g, which is outside %g to %g",
				k+1, norm, shortest, longest)
		}
	}
	switch {
	case len(zero) == 0:
		return nil
	case len(zero) == 1:
		return fmt.Errorf("atom %s (counted from 1) is zero", zero[0])
	case len(zero) > mostListed:
		zero = append(zero[:mostListed], fmt.Sprintf("and %d more", len(zero)-mostListed))
	}
	return fmt.Errorf("atoms %s (counted from 1) are zero", strings.Join(zero, ", "))
}

// addBasis gives d the other arrays of format version 1, if its atoms are
// independent and that version can hold them. norms holds their lengths.
func addBasis(d *Dictionary, norms []float64) {
	// Rounding to single precision makes dependent atoms look as if their condition
	// number were 10⁷ or more. Lengths that far apart would spoil the filters too.
	const worstCondition = 1e6
	n, r := d.Atoms.Dims()
	if r > n || n > MaxLen || slices.Max(norms) > worstCondition*slices.Min(norms) {
		return
	}
	var basis, filters mat.Dense
	basis.Apply(func(_, k int, v float64) float64 { return v / norms[k] }, d.Atoms)
	var qr mat.QR
	qr.Factorize(&basis)
	identity := kernel.Identity[float64](n).Dense()
	if err := qr.SolveTo(&filters, false, identity); err != nil || qr.Cond() > worstCondition {
		return
	}
	filters.Apply(func(k, _ int, v float64) float64 { return v / norms[k] }, &filters)
	d.Basis = &basis
	d.Whitening = identity
	d.Filters = &filters
}
