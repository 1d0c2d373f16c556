// Package dict holds a dictionary: it codes blocks, measures how sparse the
// codes are, and reads and writes the file dictionary.npz.
//
// A dictionary is first of all its atoms, the r columns of an n×r matrix, of
// which blocks Y (n×m) are made with the coefficients X (r×m):
//
//	Y ≈ Atoms·X.
//
// One that was learned as a basis has more. With a preconditioner P (n×n) and a
// basis A (n×r) of the whitened blocks Ȳ = PY, the coefficients are X = A⁻¹Ȳ, so
//
//	Atoms = P⁻¹A,  Filters = A⁻¹P,  X = Filters·Y.
//
// Where r ≠ n the inverses are pseudo-inverses. No method changes its receiver
// or its arguments, and like gonum's they panic if the shapes do not match. A nil
// matrix or dictionary is an empty one, and coding or decoding with one gives an empty matrix.
package dict

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/patches"
)

// Dictionary is a set of atoms. Only Atoms must be set, so any matrix makes
// one: &Dictionary{Atoms: atoms}.
type Dictionary struct {
	// Basis is A, n×r with unit columns. It is nil where the atoms are not a
	// learned basis.
	Basis *mat.Dense
	// Whitening is P, n×n. It is nil where Basis is, and for a basis
	// that was learned from fewer than n signals, or in a few of very many directions.
	Whitening *mat.Dense
	// Atoms is n×r, one atom a column, in the coordinates of the blocks.
	Atoms *mat.Dense
	// Filters is r×n, and gives the coefficients of a block. It may be nil.
	Filters *mat.Dense
	// Means holds the offset of each of the n samples, or is nil. Coding takes it off the
	// blocks first, and decoding adds it. Only signals that are no patches have one.
	Means *mat.VecDense
	// Convolution is nil unless the atoms may stand at any pixel.
	Convolution *Convolution
	// Motifs are the shapes that such atoms found to recur, the most common first. It is empty if
	// they found none, and nil if none were looked for.
	Motifs []Motif
	// Centered says that the basis was learned on blocks less their means, and that its last atom is flat.
	Centered bool
	// Coding is the way of coding that the atoms were learned for, or zero.
	Coding Coding
	// Memory is nil unless the atoms were learned by the lasso.
	Memory *Memory
	// Form says whether the atoms are patches of an image.
	Form Form
	// Channels names each sample of a signal, as the header of a table did, or is nil.
	Channels []string
	// Settings records how the dictionary was learned.
	Settings Settings
}

// Settings record how a dictionary was learned, under the names of the
// command's flags. They take no part in coding. The file holds Center and Keep only once, and so
// [Dictionary.Write] takes those two from the dictionary's Centered and Coding.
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
	Atoms      int     `json:"atoms,omitempty"`
	Refined    bool    `json:"refined,omitempty"`
	Keep       int     `json:"keep,omitempty"`
	Init       bool    `json:"init,omitempty"`
	// MATLAB tells that the atoms were imported from a .mat, as patches that run down their columns.
	MATLAB bool `json:"matlab,omitempty"`
}

// New returns the dictionary of a basis, given P and its inverse. It keeps
// basis and whitening without a copy, and fails if basis is singular.
func New(basis, whitening *mat.Dense, inverse mat.Matrix) (*Dictionary, error) {
	if kernel.IsEmpty(basis) || kernel.IsEmpty(whitening) || kernel.IsEmpty(inverse) {
		return nil, errors.New("dict: the basis, the whitening or its inverse is empty")
	}
	filters := new(mat.Dense)
	if err := filters.Solve(basis, whitening); err != nil {
		return nil, fmt.Errorf("dict: the atoms are not independent: %w", err)
	}
	atoms := kernel.Product(inverse, basis)
	return &Dictionary{Basis: basis, Whitening: whitening, Atoms: atoms, Filters: filters}, nil
}

// Orthonormal returns the dictionary of an orthonormal basis of the pixels
// themselves, whose P is the identity. It keeps basis without a copy.
func Orthonormal(basis *mat.Dense) *Dictionary {
	n, _ := kernel.Dims(basis)
	return &Dictionary{
		Basis:     basis,
		Whitening: kernel.Identity[float64](n).Dense(),
		Atoms:     basis,
		Filters:   kernel.View(basis).Transposed().Dense(),
	}
}

// orZero returns d, or the zero dictionary in place of nil.
func (d *Dictionary) orZero() *Dictionary { return cmp.Or(d, &Dictionary{}) }

// columns returns the basis if there is one, and otherwise the atoms. The two
// have the same size.
func (d *Dictionary) columns() *mat.Dense {
	d = d.orZero()
	return cmp.Or(d.Basis, d.Atoms, &mat.Dense{})
}

// Len returns r, the number of atoms.
func (d *Dictionary) Len() int { return d.columns().RawMatrix().Cols }

// Samples returns n, the length of an atom.
func (d *Dictionary) Samples() int { return d.columns().RawMatrix().Rows }

// Shape returns the shape of the blocks, if the atoms are patches of an image.
func (d *Dictionary) Shape() (shape patches.Shape, ok bool) {
	return d.orZero().Form.Shape(d.Samples())
}

// Encode returns the coefficients X of the blocks y, with every atom in use.
// Without filters they are the shortest that come nearest to y. [Pursuit] gives
// sparse ones.
func (d *Dictionary) Encode(y mat.Matrix) *mat.Dense {
	d = d.orZero()
	y = d.lessMeans(y)
	if d.Filters == nil && !kernel.IsEmpty(d.Atoms) {
		return kernel.Product(pseudoInverse(d.Atoms), y)
	}
	return kernel.Product(d.Filters, y)
}

// pseudoInverse returns the Moore–Penrose inverse of a finite matrix.
func pseudoInverse(a *mat.Dense) *mat.Dense {
	const negligible = 1e-12 // A singular value below this share of the largest is rounding error.
	n, r := a.Dims()
	inverse := mat.NewDense(r, n, nil)
	var svd mat.SVD
	if svd.Factorize(a, mat.SVDThin) && svd.Rank(negligible) > 0 {
		svd.SolveTo(inverse, kernel.Identity[float64](n), svd.Rank(negligible))
	}
	return inverse
}

// Decode returns the blocks whose coefficients are x.
func (d *Dictionary) Decode(x mat.Matrix) *mat.Dense {
	y := kernel.Product(d.orZero().Atoms, x)
	for i := 0; i < y.RawMatrix().Rows && d.Means != nil; i++ {
		floats.AddConst(d.Means.AtVec(i), y.RawRowView(i))
	}
	return y
}

// Coherence returns the largest |cos| between two columns of the basis, or
// without one between two atoms.
func (d *Dictionary) Coherence() float64 {
	const batch = 256 // Thousands of atoms have too many pairs to hold at once.
	atoms := kernel.View(d.columns()).Transposed()
	lengths := make([]float64, atoms.Rows)
	largest := 0.0
	for first := 0; first < atoms.Rows; first += batch {
		products := kernel.Product(atoms.RowRange(first, batch), atoms.RowRange(0, first+batch).Transposed())
		for k := first; k < min(first+batch, atoms.Rows); k++ {
			row := products.RawRowView(k - first)
			lengths[k] = math.Sqrt(row[k])
			for j, product := range row[:k] {
				if product != 0 {
					largest = max(largest, math.Abs(product)/(lengths[k]*lengths[j]))
				}
			}
		}
	}
	return largest
}
