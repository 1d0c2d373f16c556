// Package precond whitens blocks.
//
// For an n×m matrix Y the preconditioner is the symmetric P = √m·(YYᵀ)^(−1/2),
// so that Ȳ = PY has ȲȲᵀ = mI and qᵀȲ has mean square 1 for every unit q. Where
// Y has rank r < n the inverse root is taken inside its range and is zero
// outside, and ȲȲᵀ is m times the projector on that range.
package precond

import (
	"errors"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/kernel"
)

// rankThreshold is the least ratio of an eigenvalue of YYᵀ to the largest that
// counts as signal. Ordinary JPEGs reach 10⁻⁸ and bare 16-bit rounding 10⁻¹²,
// while the arithmetic's own errors lie near 10⁻¹⁶.
const rankThreshold = 1e-13

// Whitening is the preconditioner of one matrix Y.
type Whitening struct {
	P       *mat.Dense // n×n
	Inverse *mat.Dense // n×n, the pseudo-inverse of P
	Range   *mat.Dense // n×r, orthonormal columns that span Y, strongest first
}

// New returns the preconditioner of y. It fails if y is zero or not finite.
func New(y mat.Matrix) (*Whitening, error) {
	n, m := y.Dims()
	if n == 0 || m == 0 {
		return nil, errors.New("precond: there are no blocks")
	}
	gram := kernel.Product(y, y.T())
	if trace := mat.Trace(gram); trace == 0 {
		return nil, errors.New("precond: all blocks are zero")
	} else if math.IsNaN(trace) || math.IsInf(trace, 0) {
		return nil, errors.New("precond: the blocks are not finite")
	}
	var eigen mat.EigenSym
	if !eigen.Factorize(mat.NewSymDense(n, gram.RawMatrix().Data), true) {
		return nil, errors.New("precond: the eigenvalues of YYᵀ did not converge")
	}
	values := eigen.Values(nil) // ascending
	var vectors mat.Dense
	eigen.VectorsTo(&vectors)
	rank := 1
	for rank < n && values[n-1-rank] > rankThreshold*values[n-1] {
		rank++
	}
	span := mat.NewDense(n, rank, nil)
	span.Apply(func(i, k int, _ float64) float64 { return vectors.At(i, n-1-k) }, span)
	power := func(exponent float64) *mat.Dense {
		half := mat.DenseCopyOf(span.T())
		for k := range rank {
			row := half.RowView(k).(*mat.VecDense)
			row.ScaleVec(math.Pow(values[n-1-k]/float64(m), exponent/2), row)
		}
		return kernel.Product(half.T(), half)
	}
	return &Whitening{P: power(-0.5), Inverse: power(0.5), Range: span}, nil
}

// Rank returns r, the number of independent directions in Y.
func (w *Whitening) Rank() int { return w.Range.RawMatrix().Cols }

// Apply returns Py.
func (w *Whitening) Apply(y mat.Matrix) *mat.Dense { return kernel.Product(w.P, y) }
