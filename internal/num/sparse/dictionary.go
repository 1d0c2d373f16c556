// Package sparse codes blocks with few atoms each, by a greedy pursuit, and measures
// how sparse codes are.
//
// The pursuit is orthogonal matching pursuit in its order-recursive form: each
// step takes the atom that lowers the least-squares residual most (Cotter, Adler,
// Rao and Kreutz-Delgado, "Forward Sequential Algorithms for Best Basis
// Selection"). It works on the inner products of the block and the atoms alone.
//
// In float64 it suits any atoms and blocks. float32 is twice as fast, but
// resolves a residual only down to a hundredth of the block's length, and passes
// over atoms that are that near to the span of those chosen. It is for blocks
// without their means, and for atoms that are not strongly correlated.
package sparse

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/sys/parallel"
)

// MostTabulated is the most atoms whose inner products with each other are
// stored, in 128 MiB. With more, each step works out those that it needs.
const MostTabulated = 4096

// Dictionary is a set of atoms that is prepared for the pursuit. Any number of
// coders may share it.
type Dictionary[T kernel.Float] struct {
	// atoms has one atom a row, of unit length or zero.
	atoms kernel.Matrix[T]
	// packed is the transpose of atoms.
	packed kernel.Packed[T]
	// lengths holds the atoms' lengths as they were given.
	lengths []float64
	// gram holds the inner products of the atoms with each other, or has no rows.
	gram kernel.Matrix[T]
	// outside is what Coder.outside begins with.
	outside []T
	// orthogonal says that no two atoms overlap, so that a pursuit simply keeps
	// the largest inner products.
	orthogonal bool
	precision
}

// precision holds the limits that rounding sets, as shares of a squared length.
type precision struct {
	// resolution is the least share that can be told from zero where it is found
	// by subtraction. It is about a thousand rounding errors.
	resolution float64
	// negligible is the share of a block that an atom may seem to remove by
	// rounding alone. It is the square of a few rounding errors.
	negligible float64
}

func precisionOf[T kernel.Float]() precision {
	const lostInFloat32 = 1e-10
	if T(1+lostInFloat32) == 1 {
		return precision{resolution: 1e-4, negligible: 1e-12}
	}
	return precision{resolution: 1e-13, negligible: 1e-29}
}

// NewDictionary prepares the rows of atoms, which may have any length. Those
// that are zero or not finite are never chosen.
func NewDictionary[T, S kernel.Float](atoms kernel.Matrix[S]) *Dictionary[T] {
	r, n := atoms.Dims()
	d := &Dictionary[T]{
		atoms:     kernel.New[T](r, n),
		lengths:   make([]float64, r),
		outside:   kernel.NewPadded[T](1, r).Row(0),
		precision: precisionOf[T](),
	}
	for k := range d.outside {
		d.outside[k] = T(1 - d.resolution)
	}
	if r <= MostTabulated {
		d.gram = kernel.NewPadded[T](r, r)
	}
	Reset(d, atoms)
	return d
}

// Reset gives d other atoms of the same number and size. Its coders stay valid,
// but none may be at work.
func Reset[T, S kernel.Float](d *Dictionary[T], atoms kernel.Matrix[S]) {
	atom := kernel.New[float64](1, atoms.Cols)
	for k := range atoms.Rows {
		kernel.Copy(atom, atoms.RowRange(k, 1))
		if energy := floats.Dot(atom.Data, atom.Data); moderate(energy) {
			d.lengths[k] = math.Sqrt(energy)
		} else {
			d.lengths[k] = floats.Norm(atom.Data, 2) // This is slow, and neither overflows nor underflows.
		}
		unit := d.atoms.Row(k)
		if !(d.lengths[k] > 0) || math.IsInf(d.lengths[k], 0) {
			clear(unit)
			continue
		}
		for i, v := range atom.Data {
			unit[i] = T(v / d.lengths[k])
		}
	}
	d.packed = kernel.Pack(d.atoms.Transposed())
	if d.gram.Rows > 0 {
		const band = 96
		parallel.Each((atoms.Rows+band-1)/band, func(job int) {
			d.packed.Mul(d.gram.RowRange(job*band, band), d.atoms.RowRange(job*band, band))
		})
		d.orthogonal = isDiagonal(d.gram)
	}
}

// Cosines returns the cosines of atom k with all atoms, and then some zeros. d has
// at most [MostTabulated] atoms, and the caller must not change the result.
func (d *Dictionary[T]) Cosines(k int) []T { return d.gram.Data[k*d.gram.RowStep:][:d.gram.Cols] }

// orthogonalCosine is an inner product of unit atoms that is far below what a result would show.
const orthogonalCosine = 1e-12

// isDiagonal reports whether the atoms with these inner products are orthogonal.
func isDiagonal[T kernel.Float](gram kernel.Matrix[T]) bool {
	for k := range gram.Rows {
		for _, product := range gram.Row(k)[:k] {
			if math.Abs(float64(product)) > orthogonalCosine {
				return false
			}
		}
	}
	return true
}
