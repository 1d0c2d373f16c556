package dict

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/kernel"
	"github.com/patchdict/patchdict/internal/parallel"
)

// Pursuit codes blocks with few atoms each, for the least error in pixels that
// a greedy choice reaches. It is safe for concurrent use.
//
// With orthonormal atoms it keeps the largest coefficients, which is optimal.
// Otherwise it is orthogonal matching pursuit in its order-recursive form: each
// step takes the atom that lowers the least-squares residual most. Whitened
// dictionaries need that, since their pixel atoms are strongly correlated.
type Pursuit struct {
	dictionary *Dictionary
	// gram holds the inner products of the atoms with each other.
	gram        *mat.Dense
	orthonormal bool
}

// NewPursuit prepares d for sparse coding.
func NewPursuit(d *Dictionary) *Pursuit {
	gram := kernel.Product(d.Atoms.T(), d.Atoms)
	return &Pursuit{d, gram, offIdentity(gram) < 1e-9}
}

// Encode returns coefficients of the blocks y with at most keep in each column
// that are not zero.
func (p *Pursuit) Encode(y mat.Matrix, keep int) *mat.Dense {
	if keep >= p.dictionary.Len() {
		return p.dictionary.Encode(y)
	}
	x, _ := p.run(y, max(keep, 0))
	return mat.DenseCopyOf(x.T())
}

// Errors returns, at index k, the mean square error of a sample of y when each
// block is made of k atoms, for k from 0 to all.
func (p *Pursuit) Errors(y mat.Matrix) []float64 {
	n, m := y.Dims()
	_, gains := p.run(y, p.dictionary.Len())
	left := math.Pow(mat.Norm(y, 2), 2)
	errors := []float64{left}
	for k := range p.dictionary.Len() {
		left -= mat.Sum(gains.ColView(k))
		errors = append(errors, max(left, 0))
	}
	floats.Scale(1/float64(n*m), errors)
	return errors
}

// ErrorsUpTo is Errors for k from 0 to keep.
func (p *Pursuit) ErrorsUpTo(y mat.Matrix, keep int) []float64 {
	n, m := y.Dims()
	_, gains := p.run(y, keep)
	left := math.Pow(mat.Norm(y, 2), 2)
	errors := []float64{left}
	for k := range keep {
		left -= mat.Sum(gains.ColView(k))
		errors = append(errors, max(left, 0))
	}
	floats.Scale(1/float64(n*m), errors)
	return errors
}

// EncodeWithin is Encode that gives a block no further atom once its residual
// is at most tolerance long.
func (p *Pursuit) EncodeWithin(y mat.Matrix, tolerance float64, keep int) *mat.Dense {
	_, m := y.Dims()
	x := mat.NewDense(p.dictionary.Len(), m, nil)
	for j := range m {
		block := mat.NewDense(p.dictionary.Atoms.RawMatrix().Rows, 1, mat.Col(nil, j, y))
		errors := p.ErrorsUpTo(block, keep)
		count := 0
		for count < keep && errors[count]*float64(block.RawMatrix().Rows) > tolerance*tolerance {
			count++
		}
		code, _ := p.run(block, count)
		x.SetCol(j, code.RawRowView(0))
	}
	return x
}

// run returns, one block a row, the coefficients and the energy that each
// successive atom took out of the residual.
func (p *Pursuit) run(y mat.Matrix, keep int) (x, gains *mat.Dense) {
	const blocksPerJob = 64
	x = kernel.Product(y.T(), p.dictionary.Atoms)
	m, r := x.Dims()
	gains = mat.NewDense(m, keep+1, nil)
	parallel.Each((m+blocksPerJob-1)/blocksPerJob, func(job int) {
		c := coder{chosen: make([]int, r), outside: make([]float64, r), along: make([]float64, keep)}
		code := c.keepLargest
		if !p.orthonormal {
			c.factor = kernel.New[float64](keep, r)
			code = func(x, gains []float64) { c.pursue(p.gram, x, gains) }
		}
		for j := job * blocksPerJob; j < min((job+1)*blocksPerJob, m); j++ {
			code(x.RawRowView(j), gains.RawRowView(j)[:keep])
		}
	})
	return x, gains
}

// coder holds the buffers with which one block at a time is coded. Its methods
// turn x from the block's inner products with the atoms into len(gains)
// coefficients.
type coder struct {
	// chosen lists the atoms in use, in the order of their choice.
	chosen []int
	// outside holds the square of each atom's part outside the span of the chosen.
	outside []float64
	// along holds the block in the orthonormal basis that is made of the chosen.
	along []float64
	// factor holds every atom in that basis: the rows of a pivoted Cholesky factor.
	factor kernel.Matrix[float64]
}

func (c *coder) keepLargest(x, gains []float64) {
	for i := range c.chosen {
		c.chosen[i] = i
	}
	slices.SortFunc(c.chosen, func(i, j int) int { return cmp.Compare(x[j]*x[j], x[i]*x[i]) })
	for k, i := range c.chosen {
		if k < len(gains) {
			gains[k] = x[i] * x[i]
		} else {
			x[i] = 0
		}
	}
}

func (c *coder) pursue(gram *mat.Dense, x, gains []float64) {
	const dependent = 1e-13 // Below this share of an atom's square, its outside part is rounding error.
	for i := range c.outside {
		c.outside[i] = gram.At(i, i) * (1 - dependent)
	}
	count := 0
	for ; count < len(gains); count++ {
		best := -1
		for i, product := range x {
			if c.outside[i] > 0 && product*product > gains[count]*c.outside[i] {
				best = i
				gains[count] = product * product / c.outside[i]
			}
		}
		if best < 0 {
			break
		}
		row := c.factor.Row(count)
		copy(row, gram.RawRowView(best))
		for k := range count {
			floats.AddScaled(row, -c.factor.At(k, best), c.factor.Row(k))
		}
		length := math.Sqrt(row[best])
		floats.Scale(1/length, row)
		c.chosen[count] = best
		c.along[count] = x[best] / length
		gains[count] = c.along[count] * c.along[count]
		floats.AddScaled(x, -c.along[count], row)
		for i, v := range row {
			c.outside[i] -= v * v
		}
		c.outside[best] = 0
	}
	clear(x)
	for k := count - 1; k >= 0; k-- {
		x[c.chosen[k]] = (c.along[k] - floats.Dot(c.factor.Row(k), x)) / c.factor.At(k, c.chosen[k])
	}
}
