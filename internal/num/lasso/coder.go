package lasso

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/patchdict/patchdict/internal/num/kernel"
)

// run is the number of blocks whose products with the atoms are taken at once. They stay in the cache.
const run = 24

// Coder codes blocks with one λ. It is not safe for concurrent use.
type Coder struct {
	*Dictionary
	lambda   float64
	positive bool
	// The solvers are made when they are first needed, each with the products of a run of blocks, one block a row.
	exact          *Solver
	products       kernel.Matrix[float64]
	quick          *singleSolver
	singleProducts kernel.Matrix[float32]
	// widened is a block on which quick gave up.
	widened kernel.Matrix[float64]
	values  []float64
}

// Use takes the code of one row: the atoms in use, and their coefficients. Both are valid until it returns.
type Use func(row int, atoms []int, values []float64)

// NewCoder returns a coder for the weight lambda, which is not negative. With positive set, no coefficient is negative.
func (d *Dictionary) NewCoder(lambda float64, positive bool) *Coder {
	return &Coder{Dictionary: d, lambda: lambda, positive: positive, widened: kernel.New[float64](1, d.samples)}
}

// SetLambda gives c another weight.
func (c *Coder) SetLambda(lambda float64) {
	if lambda == c.lambda {
		return
	}
	c.lambda, c.exact = lambda, nil
	if c.quick != nil {
		c.quick.penalties = penaltiesOf[float32](c)
	}
}

// penaltiesOf returns the weight of each unit atom of a table.
func penaltiesOf[T kernel.Float](c *Coder) []T {
	penalties := slices.Repeat([]T{T(math.Inf(1))}, widthOf[T](len(c.lengths)))
	for j, length := range c.lengths {
		if length > 0 {
			penalties[j] = T(c.lambda / length)
		}
	}
	return penalties
}

// Each codes the rows of blocks, whose ColStep is 1. A block that is not finite gets every atom, with NaN.
func (c *Coder) Each(blocks kernel.Matrix[float64], use Use) {
	t := c.double()
	if c.exact == nil {
		c.exact = NewSolver(t.gram, c.samples, penaltiesOf[float64](c), c.positive)
		c.products = kernel.NewPadded[float64](run, t.gram.Cols)
	}
	c.exact.gram = t.gram // The atoms may have moved.
	for first := 0; first < blocks.Rows; first += run {
		some := blocks.RowRange(first, run)
		t.packed.Mul(c.products, some)
		for i := range some.Rows {
			atoms := c.solve(some.Row(i), c.products.Row(i))
			use(first+i, atoms, c.values)
		}
	}
}

// solve returns the atoms of a block's code, and sets c.values.
func (c *Coder) solve(block, products []float64) (atoms []int) {
	c.values = c.values[:0]
	// One product that is not finite makes the sum so too.
	if sum := floats.Sum(products); math.IsNaN(sum) || math.IsInf(sum, 0) {
		for atom := range c.lengths {
			atoms, c.values = append(atoms, atom), append(c.values, math.NaN())
		}
		return atoms
	}
	atoms, values := c.exact.Solve(products, floats.Norm(block, 1))
	for i, atom := range atoms {
		c.values = append(c.values, values[i]/c.lengths[atom])
	}
	return atoms
}

// EachSingle is [Coder.Each] in float32. The conditions of the minimum then hold to within the share
// tolerance of a block's length, and to within a hundredth of λ. A block that float32 cannot bring
// so far is coded in float64.
func (c *Coder) EachSingle(blocks kernel.Matrix[float32], tolerance float64, use Use) {
	const rounding = 1e-6 // The correlations are good to about this share of a block's length.
	t, leastPenalty := c.single(), c.lambda/slices.Max(c.lengths)
	if c.quick == nil {
		c.quick = &singleSolver{gram: &t.gram, penalties: penaltiesOf[float32](c), positive: c.positive,
			correlations: kernel.NewPadded[float32](1, t.gram.Cols).Row(0)}
		c.singleProducts = kernel.NewPadded[float32](run, t.gram.Cols)
	}
	for i := range blocks.Rows {
		if i%run == 0 {
			t.packed.Mul(c.singleProducts, blocks.RowRange(i, run))
		}
		length := math.Sqrt(float64(kernel.Dot(blocks.Row(i), blocks.Row(i))))
		slack := min(tolerance*length, leastPenalty/100)
		// No square of a moderate length overflows or underflows.
		if length > 1e-15 && length < 1e15 && slack >= rounding*length && t.gram.Cols <= kernel.MostExcesses[float32]() {
			if atoms, values, solved := c.quick.solve(c.singleProducts.Row(i%run), float32(slack)); solved {
				c.values = c.values[:0]
				for k, atom := range atoms {
					c.values = append(c.values, float64(values[k])/c.lengths[atom])
				}
				use(i, atoms, c.values)
				continue
			}
		}
		kernel.Copy(c.widened, blocks.RowRange(i, 1))
		c.Each(c.widened, func(_ int, atoms []int, values []float64) { use(i, atoms, values) })
	}
}
