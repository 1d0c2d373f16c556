// Package dict holds a learned dictionary: it codes blocks, measures how sparse
// the codes are, and reads and writes the file dictionary.npz.
//
// With blocks Y (n×m), a preconditioner P (n×n) and a basis A (n×r) of the
// whitened blocks Ȳ = PY, the coefficients are X = A⁻¹Ȳ. In terms of pixels,
//
//	X = Filters·Y,  Filters = A⁻¹P,
//	Y = Atoms·X,    Atoms   = P⁻¹A.
//
// Where r < n the inverses are pseudo-inverses. No method changes its receiver
// or its arguments, and like gonum's they panic if the shapes do not match.
package dict

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/kernel"
	"github.com/patchdict/patchdict/patches"
)

// Dictionary is a basis together with the preconditioner it belongs to.
type Dictionary struct {
	Basis     *mat.Dense // A, n×r, unit columns
	Whitening *mat.Dense // P, n×n
	Atoms     *mat.Dense // n×r
	Filters   *mat.Dense // r×n
	Settings  Settings
}

// Settings record how a dictionary was learned, under the names of the
// command's flags. They are stored with it and take no part in coding.
type Settings struct {
	Method     string  `json:"method"`
	Solver     string  `json:"solver,omitempty"`
	Prune      string  `json:"prune,omitempty"`
	Starts     int     `json:"starts,omitempty"`
	Iterations int     `json:"iterations,omitempty"`
	Mu         float64 `json:"mu,omitempty"`
	Seed       uint64  `json:"seed"`
	Center     bool    `json:"center"`
	Size       int     `json:"size"`
	Stride     int     `json:"stride"`
	Offset     int     `json:"offset"`
	MaxPatches int     `json:"max_patches"`
}

// New returns the dictionary of a basis, given P and its inverse. It keeps
// basis and whitening without a copy, and fails if basis is singular.
func New(basis, whitening *mat.Dense, inverse mat.Matrix) (*Dictionary, error) {
	var filters mat.Dense
	if err := filters.Solve(basis, whitening); err != nil {
		return nil, fmt.Errorf("dict: the atoms are not independent: %w", err)
	}
	return &Dictionary{Basis: basis, Whitening: whitening, Atoms: kernel.Product(inverse, basis), Filters: &filters}, nil
}

// Orthonormal returns the dictionary of an orthonormal basis of the pixels
// themselves, whose P is the identity. It keeps basis without a copy.
func Orthonormal(basis *mat.Dense) *Dictionary {
	n, _ := basis.Dims()
	return &Dictionary{Basis: basis, Whitening: kernel.Identity[float64](n).Dense(), Atoms: basis, Filters: mat.DenseCopyOf(basis.T())}
}

// Len returns r, the number of atoms.
func (d *Dictionary) Len() int { return d.Basis.RawMatrix().Cols }

// Shape returns the shape of the blocks, unless n fits no square patch.
func (d *Dictionary) Shape() (shape patches.Shape, ok bool) {
	return patches.ShapeOf(d.Basis.RawMatrix().Rows)
}

// Encode returns the coefficients X of the blocks y.
func (d *Dictionary) Encode(y mat.Matrix) *mat.Dense { return kernel.Product(d.Filters, y) }

// Decode returns the blocks whose coefficients are x.
func (d *Dictionary) Decode(x mat.Matrix) *mat.Dense { return kernel.Product(d.Atoms, x) }

// Condition returns the ratio of the basis's largest singular value to its
// smallest: 1 if it is orthonormal.
func (d *Dictionary) Condition() float64 { return mat.Cond(d.Basis, 2) }

// Coherence returns the largest |cos| between two columns of the basis.
func (d *Dictionary) Coherence() float64 {
	return offIdentity(kernel.Product(d.Basis.T(), d.Basis))
}

// offIdentity returns the largest entry of |gram − I|.
func offIdentity(gram *mat.Dense) (largest float64) {
	for i := range gram.RawMatrix().Rows {
		for j, v := range gram.RawRowView(i) {
			if i == j {
				v--
			}
			largest = max(largest, math.Abs(v))
		}
	}
	return largest
}
