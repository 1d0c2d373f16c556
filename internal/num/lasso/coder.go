package lasso

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/num/kernel"
)

// Dictionary holds atoms as the lasso needs them. Coders may share it.
type Dictionary struct {
	// units holds the atoms scaled to length 1, one a column. Zero atoms stay
	// zero, and more of them fill it up to the width that the solver needs.
	units  kernel.Matrix[float64]
	packed kernel.Packed[float64]
	// lengths holds the lengths of the r atoms.
	lengths []float64
	// gram holds the inner products of the r unit atoms with all of units.
	gram kernel.Matrix[float64]
}

// NewDictionary prepares atoms, one a column. It holds r² numbers for r of them.
func NewDictionary[T kernel.Float](atoms kernel.Matrix[T]) *Dictionary {
	n, r := atoms.Dims()
	width := (r + kernel.ExcessWidth - 1) / kernel.ExcessWidth * kernel.ExcessWidth
	d := &Dictionary{units: kernel.New[float64](n, width), gram: kernel.New[float64](r, width)}
	kernel.Copy(d.units, atoms)
	d.lengths = kernel.ColumnNorms(d.units.ColRange(0, r))
	for i := range n {
		for j, length := range d.lengths {
			d.units.Row(i)[j] /= cmp.Or(length, 1)
		}
	}
	d.multiply()
	return d
}

// Move gives d other atoms of the lengths that it has, which are 1. No coder may be at work.
func (d *Dictionary) Move(units kernel.Matrix[float32]) {
	kernel.Copy(d.units, units)
	d.multiply()
}

func (d *Dictionary) multiply() {
	kernel.Mul(d.gram, d.units.ColRange(0, d.gram.Rows).Transposed(), d.units)
	d.packed = kernel.Pack(d.units)
}

// Cosines returns those of atom k with all atoms.
func (d *Dictionary) Cosines(k int) []float64 { return d.gram.Row(k)[:d.gram.Rows] }

// Coder codes blocks with one λ. It is not safe for concurrent use.
type Coder struct {
	*Dictionary
	solver *Solver
	// blocks holds a run of blocks, and products their inner products with the unit atoms, one block a row.
	blocks, products kernel.Matrix[float64]
	values           []float64
}

// NewCoder returns a coder for the weight lambda, which is not negative. With positive set, no coefficient is negative.
func (d *Dictionary) NewCoder(lambda float64, positive bool) *Coder {
	const run = 48 // The products of this many blocks stay in the cache.
	penalties := slices.Repeat([]float64{math.Inf(1)}, d.gram.Cols)
	for j, length := range d.lengths {
		if length > 0 {
			penalties[j] = lambda / length
		}
	}
	return &Coder{Dictionary: d, solver: NewSolver(d.gram, d.units.Rows, penalties, positive),
		blocks: kernel.New[float64](run, d.units.Rows), products: kernel.NewPadded[float64](run, d.gram.Cols)}
}

// Each calls use with the code of each row of blocks from first up to end: the atoms in use, and their coefficients.
// Both are valid until it returns. A block that is not finite gets every atom, with NaN.
func (c *Coder) Each(blocks mat.Matrix, first, end int, use func(row int, atoms []int, values []float64)) {
	for ; first < end; first += c.blocks.Rows {
		run := c.blocks.RowRange(0, end-first)
		kernel.CopyRows(run, blocks, first)
		c.packed.Mul(c.products, run)
		for i := range run.Rows {
			atoms, values := c.solve(run.Row(i), c.products.Row(i)[:c.gram.Cols])
			use(first+i, atoms, values)
		}
	}
}

func (c *Coder) solve(block, products []float64) (atoms []int, values []float64) {
	// One product that is not finite makes the sum so too.
	if sum := floats.Sum(products); math.IsNaN(sum) || math.IsInf(sum, 0) {
		for atom := range c.lengths {
			atoms, values = append(atoms, atom), append(values, math.NaN())
		}
		return atoms, values
	}
	atoms, values = c.solver.Solve(products, floats.Norm(block, 1))
	c.values = c.values[:0]
	for i, atom := range atoms {
		c.values = append(c.values, values[i]/c.lengths[atom])
	}
	return atoms, c.values
}
