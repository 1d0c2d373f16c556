package dict

import (
	"fmt"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/num/lasso"
	"github.com/patchdict/patchdict/internal/sys/parallel"
	"github.com/patchdict/patchdict/internal/warning"
)

// Lasso codes each block y with the coefficients x that minimise
//
//	½‖y − Atoms·x‖² + λ‖x‖₁.
//
// The atoms count as they are, so a longer atom is a cheaper one. The method is
// an active-set search that ends at the minimum, to within rounding. A Lasso is
// safe for concurrent use.
type Lasso struct {
	// units holds the atoms scaled to length 1, one a column. Zero atoms stay
	// zero, and more of them fill it up to the width that the solver needs.
	units kernel.Packed[float64]
	// samples is the length n of a block.
	samples int
	// means is nil, or is taken off each block.
	means []float64
	// lengths holds the lengths of the r atoms.
	lengths []float64
	// gram holds the inner products of the r unit atoms with all of units.
	gram kernel.Matrix[float64]
}

// NewLasso prepares d for the lasso. The result holds r² numbers for r atoms.
func NewLasso(d *Dictionary) *Lasso {
	n, r := kernel.Dims(d.orZero().Atoms)
	if r == 0 {
		return &Lasso{}
	}
	width := (r + kernel.ExcessWidth - 1) / kernel.ExcessWidth * kernel.ExcessWidth
	l := &Lasso{
		samples: n,
		means:   d.means(),
		lengths: kernel.ColumnNorms(d.Atoms),
		gram:    kernel.New[float64](r, width),
	}
	units := kernel.New[float64](n, width)
	for j, length := range l.lengths {
		if length == 0 {
			continue
		}
		for i := range n {
			units.Row(i)[j] = d.Atoms.At(i, j) / length
		}
	}
	kernel.Mul(l.gram, units.ColRange(0, r).Transposed(), units)
	l.units = kernel.Pack(units)
	return l
}

// Encode returns the coefficients X (r×m) of the blocks y (n×m), with exact
// zeros for the atoms that a block does not use. Where several codes are equally
// good, as with duplicate atoms, it returns one whose atoms are independent. A
// block that holds NaN or an infinity gets NaN for every coefficient. Encode
// panics if lambda is negative or NaN.
func (l *Lasso) Encode(y mat.Matrix, lambda float64) *mat.Dense {
	const blocksPerJob = 96
	n, m := kernel.Dims(y)
	if m == 0 || l == nil || l.samples == 0 {
		return new(mat.Dense)
	}
	if n != l.samples {
		panic(fmt.Sprintf("dict: blocks of %s do not fit atoms of %d", warning.Count(n, "value"), l.samples))
	}
	penalties := l.penalties(lambda)
	rows := kernel.Shift(y, l.means, nil).T()
	x := mat.NewDense(len(l.lengths), m, nil)
	workers := sync.Pool{New: func() any {
		return &lassoWorker{
			solver:   lasso.NewSolver(l.gram, n, penalties),
			blocks:   kernel.New[float64](min(blocksPerJob, m), n),
			products: kernel.NewPadded[float64](min(blocksPerJob, m), l.gram.Cols),
		}
	}}
	parallel.Each((m+blocksPerJob-1)/blocksPerJob, func(job int) {
		worker := workers.Get().(*lassoWorker)
		defer workers.Put(worker)
		first := job * blocksPerJob
		codes := kernel.View(x).ColRange(first, blocksPerJob)
		kernel.CopyRows(worker.blocks.RowRange(0, codes.Cols), rows, first)
		l.code(codes, worker)
	})
	return x
}

// penalties returns the weights that lambda gives to the coefficients of the unit atoms.
func (l *Lasso) penalties(lambda float64) []float64 {
	if lambda < 0 || math.IsNaN(lambda) {
		panic(fmt.Sprintf("dict: the lasso's lambda is %v, and must be 0 or more", lambda))
	}
	penalties := slices.Repeat([]float64{math.Inf(1)}, l.gram.Cols)
	for j, length := range l.lengths {
		if length > 0 {
			penalties[j] = lambda / length
		}
	}
	return penalties
}

// lassoWorker holds the buffers that one goroutine reuses from job to job.
type lassoWorker struct {
	solver *lasso.Solver
	// blocks holds the blocks of a job, one a row.
	blocks kernel.Matrix[float64]
	// products holds their inner products with the unit atoms, one block a row.
	products kernel.Matrix[float64]
}

// code fills the columns of codes, which are zero, from the worker's first blocks.
func (l *Lasso) code(codes kernel.Matrix[float64], worker *lassoWorker) {
	l.units.Mul(worker.products, worker.blocks.RowRange(0, codes.Cols))
	for block := range codes.Cols {
		products := worker.products.Row(block)[:l.gram.Cols]
		// One product that is not finite makes the sum so too.
		if sum := floats.Sum(products); math.IsNaN(sum) || math.IsInf(sum, 0) {
			for atom := range codes.Rows {
				codes.Row(atom)[block] = math.NaN()
			}
			continue
		}
		atoms, values := worker.solver.Solve(products, floats.Norm(worker.blocks.Row(block), 1))
		for i, atom := range atoms {
			codes.Row(atom)[block] = values[i] / l.lengths[atom]
		}
	}
}
