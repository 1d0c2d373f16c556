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
	dictionary  *Dictionary
	gram        *mat.Dense // of the atoms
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

// run returns, one block a row, the coefficients and the energy that each
// successive atom took out of the residual.
func (p *Pursuit) run(y mat.Matrix, keep int) (x, gains *mat.Dense) {
	const chunk = 64
	x = kernel.Product(y.T(), p.dictionary.Atoms)
	m, r := x.Dims()
	gains = mat.NewDense(m, keep+1, nil)
	parallel.Each((m+chunk-1)/chunk, func(i int) {
		w := workspace{make([]int, r), make([]float64, r), make([]float64, keep), kernel.Matrix[float64]{}}
		code := w.largest
		if !p.orthonormal {
			w.factor = kernel.New[float64](keep, r)
			code = func(x, gains []float64) { w.pursue(p.gram, x, gains) }
		}
		for j := i * chunk; j < min((i+1)*chunk, m); j++ {
			code(x.RawRowView(j), gains.RawRowView(j)[:keep])
		}
	})
	return x, gains
}

// workspace codes one block at a time. Its methods turn x from the block's
// inner products with the atoms into len(gains) coefficients.
type workspace struct {
	chosen  []int
	outside []float64              // the square of each atom's part outside the span of the chosen
	along   []float64              // the block, in the orthonormal basis made of the chosen
	factor  kernel.Matrix[float64] // every atom in that basis: rows of a pivoted Cholesky factor
}

func (w *workspace) largest(x, gains []float64) {
	for i := range w.chosen {
		w.chosen[i] = i
	}
	slices.SortFunc(w.chosen, func(i, j int) int { return cmp.Compare(x[j]*x[j], x[i]*x[i]) })
	for k, i := range w.chosen {
		if k < len(gains) {
			gains[k] = x[i] * x[i]
		} else {
			x[i] = 0
		}
	}
}

func (w *workspace) pursue(gram *mat.Dense, x, gains []float64) {
	const dependent = 1e-13 // of an atom's square, below which its outside part is rounding error
	for i := range w.outside {
		w.outside[i] = gram.At(i, i) * (1 - dependent)
	}
	count := 0
	for ; count < len(gains); count++ {
		best := -1
		for i, c := range x {
			if w.outside[i] > 0 && c*c > gains[count]*w.outside[i] {
				best, gains[count] = i, c*c/w.outside[i]
			}
		}
		if best < 0 {
			break
		}
		row := w.factor.Row(count)
		copy(row, gram.RawRowView(best))
		for k := range count {
			floats.AddScaled(row, -w.factor.At(k, best), w.factor.Row(k))
		}
		length := math.Sqrt(row[best])
		floats.Scale(1/length, row)
		w.chosen[count], w.along[count] = best, x[best]/length
		gains[count] = w.along[count] * w.along[count]
		floats.AddScaled(x, -w.along[count], row)
		for i, v := range row {
			w.outside[i] -= v * v
		}
		w.outside[best] = 0
	}
	clear(x)
	for k := count - 1; k >= 0; k-- {
		x[w.chosen[k]] = (w.along[k] - floats.Dot(w.factor.Row(k), x)) / w.factor.At(k, w.chosen[k])
	}
}
