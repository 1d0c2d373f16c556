// Package precond whitens blocks.
//
// For an n×m matrix Y the preconditioner is the symmetric P = √m·(YYᵀ)^(−1/2),
// so that Ȳ = PY has ȲȲᵀ = mI and qᵀȲ has mean square 1 for every unit q. Where
// Y has rank r < n the inverse root is taken inside its range and is zero
// outside, and ȲȲᵀ is m times the projector on that range.
package precond

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack"
	"gonum.org/v1/gonum/lapack/lapack64"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/num/kernel"
)

// rankThreshold is the least ratio of an eigenvalue of YYᵀ to the largest that
// counts as signal. Ordinary JPEGs reach 10⁻⁸ and bare 16-bit rounding 10⁻¹²,
// while the arithmetic's own errors lie near 10⁻¹⁶.
const rankThreshold = 1e-13

// Whitening is the preconditioner of one matrix Y.
type Whitening struct {
	// P is the n×n preconditioner.
	P *mat.Dense
	// Inverse is the pseudo-inverse of P.
	Inverse *mat.Dense
	// Range is n×r. Its orthonormal columns span Y, the strongest direction first.
	Range *mat.Dense
}

// New returns the preconditioner of y. It fails if y is zero or not finite.
func New(y mat.Matrix) (*Whitening, error) {
	n, m := kernel.Dims(y)
	if n == 0 || m == 0 {
		return nil, errors.New("precond: there are no blocks")
	}
	return FromGram(kernel.Gram(y), m)
}

// FromGram is [New], given YYᵀ and the number m of the columns of Y.
func FromGram(gram *mat.Dense, m int) (*Whitening, error) {
	if m <= 0 {
		return nil, errors.New("precond: there are no blocks")
	}
	meanSquares, directions, err := Eigen(gram)
	if err != nil {
		return nil, err
	}
	for k := range meanSquares {
		meanSquares[k] /= float64(m)
	}
	return &Whitening{
		P:       symmetricPower(directions, meanSquares, -0.5),
		Inverse: symmetricPower(directions, meanSquares, 0.5),
		Range:   directions,
	}, nil
}

// Eigen returns the eigenvalues of YYᵀ that are more than rounding errors, the largest first, and their
// vectors as columns. It fails if Y is zero or not finite.
func Eigen(gram *mat.Dense) (values []float64, directions *mat.Dense, err error) {
	if kernel.IsEmpty(gram) {
		return nil, nil, errors.New("precond: there are no blocks")
	}
	trace := mat.Trace(gram)
	if trace == 0 {
		return nil, nil, errors.New("precond: all blocks are zero")
	}
	if math.IsNaN(trace) || math.IsInf(trace, 0) {
		return nil, nil, errors.New("precond: the blocks are not finite")
	}
	values, vectors, converged := eigenvectors(gram)
	if !converged {
		return nil, nil, errors.New("precond: the eigenvalues of YYᵀ did not converge")
	}
	slices.Reverse(values)
	n, rank := len(values), 1
	for rank < n && values[rank] > rankThreshold*values[0] {
		rank++
	}
	directions = mat.NewDense(n, rank, nil)
	for k := range rank {
		directions.SetCol(k, mat.Col(nil, n-1-k, vectors))
	}
	return values[:rank], directions, nil
}

// eigenvectors returns the eigenvalues of a symmetric matrix from the weakest up, and their
// vectors as columns. It is mat.EigenSym on padded rows: LAPACK runs down the columns, and
// takes several times as long where their entries are a power of two apart.
func eigenvectors(symmetric *mat.Dense) (values []float64, vectors kernel.Matrix[float64], converged bool) {
	n, _ := symmetric.Dims()
	vectors = kernel.NewPadded[float64](n, n).ColRange(0, n)
	kernel.Copy(vectors, kernel.View(symmetric))
	a := blas64.Symmetric{Uplo: blas.Upper, N: n, Stride: vectors.RowStep, Data: vectors.Data}
	values = make([]float64, n)
	workSize := []float64{0}
	lapack64.Syev(lapack.EVCompute, a, values, workSize, -1)
	work := make([]float64, int(workSize[0]))
	return values, vectors, lapack64.Syev(lapack.EVCompute, a, values, work, len(work))
}

// symmetricPower returns V·diag(values)^exponent·Vᵀ, with V the vectors. It forms
// that as the product of one factor with its transpose, which is exactly symmetric.
func symmetricPower(vectors *mat.Dense, values []float64, exponent float64) *mat.Dense {
	factor := mat.DenseCopyOf(vectors.T())
	for k, value := range values {
		floats.Scale(math.Pow(value, exponent/2), factor.RawRowView(k))
	}
	return kernel.Product(factor.T(), factor)
}

// Rank returns r, the number of independent directions in Y.
func (w *Whitening) Rank() int {
	_, rank := kernel.Dims(cmp.Or(w, &Whitening{}).Range)
	return rank
}

// Apply returns Py, which is empty if P or y is.
func (w *Whitening) Apply(y mat.Matrix) *mat.Dense {
	return kernel.Product(cmp.Or(w, &Whitening{}).P, y)
}
