package lasso

import (
	"cmp"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/sys/parallel"
)

// Dictionary holds atoms as the lasso needs them. Coders may share it.
type Dictionary struct {
	// samples is the length of an atom, and lengths holds the length of each as it was given.
	samples int
	lengths []float64
	// double and single return the atoms in that precision, which they prepare when they are first called.
	double func() *table[float64]
	single func() *table[float32]
}

// table holds unit atoms, and zero atoms after them up to the width that the solvers need.
type table[T kernel.Float] struct {
	// packed has one atom a column.
	packed kernel.Packed[T]
	// gram holds the inner products of the given atoms with all.
	gram kernel.Matrix[T]
}

// NewDictionary takes atoms, one a row. Once it is used it holds r² numbers for r of them.
func NewDictionary[T kernel.Float](atoms kernel.Matrix[T]) *Dictionary {
	d := &Dictionary{samples: atoms.Cols}
	units := kernel.New[float64](atoms.Dims())
	kernel.Copy(units, atoms)
	for k := range units.Rows {
		unit := units.Row(k)
		length := floats.Norm(unit, 2)
		for i := range unit {
			unit[i] /= cmp.Or(length, 1)
		}
		d.lengths = append(d.lengths, length)
	}
	d.double = sync.OnceValue(func() *table[float64] { return new(table[float64]).set(units) })
	d.single = sync.OnceValue(func() *table[float32] { return new(table[float32]).set(kernel.Single(units)) })
	return d
}

// Move gives d other atoms of the lengths that it has, which are 1. No coder may be at work,
// and the atoms must stay as they are while one is.
func (d *Dictionary) Move(units kernel.Matrix[float32]) {
	d.single().set(units)
	d.double = sync.OnceValue(func() *table[float64] { return NewDictionary(units).double() })
}

// widthOf returns the number of atoms in a table of r given ones.
func widthOf[T kernel.Float](r int) int {
	unit := kernel.ExcessWidth[T]()
	return (r + unit - 1) / unit * unit
}

// set fills t with units, one a row, and returns it.
func (t *table[T]) set(units kernel.Matrix[T]) *table[T] {
	const rowsAJob = 72
	if t.gram.Rows == 0 {
		t.gram = kernel.NewPadded[T](units.Rows, widthOf[T](units.Rows))
	}
	t.packed = kernel.Pack(units.Transposed())
	parallel.Each((units.Rows+rowsAJob-1)/rowsAJob, func(job int) {
		t.packed.Mul(t.gram.RowRange(job*rowsAJob, rowsAJob), units.RowRange(job*rowsAJob, rowsAJob))
	})
	return t
}
