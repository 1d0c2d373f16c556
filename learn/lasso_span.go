package learn

import (
	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/num/kernel"
)

// intoSpan replaces few long signals Y by their coordinates in their own span, where the best atoms lie too. With
// YYᵀ = LLᵀ, those are the rows of L. It returns what takes atoms, one a row, back to the samples. Atoms that
// are given or must be positive need the samples, and then it changes nothing.
func (f *fit) intoSpan(data *codable) (back func(atoms kernel.Matrix[float32]) kernel.Matrix[float32]) {
	const mostSignals = 1024 // For more, their inner products cost more than the steps save.
	const ridge = 1e-10      // This share of their mean square keeps dependent signals apart.
	unchanged := func(atoms kernel.Matrix[float32]) kernel.Matrix[float32] { return atoms }
	m, n := data.signals.Dims()
	if m <= f.Atoms || m > min(n/2, mostSignals) || f.Positive.Atoms() || f.Init != nil || f.Stream {
		return unchanged
	}
	y := data.signals.Dense()
	gram := mat.NewSymDense(m, kernel.Gram(y).RawMatrix().Data)
	least := ridge * gram.Trace() / float64(m)
	for i := range m {
		gram.SetSym(i, i, gram.At(i, i)+least)
	}
	var factor mat.Cholesky
	if !factor.Factorize(gram) {
		return unchanged
	}
	var upper mat.TriDense
	factor.UTo(&upper)
	data.signals = kernel.Single(mat.DenseCopyOf(&upper).T())
	return func(atoms kernel.Matrix[float32]) kernel.Matrix[float32] {
		weights := atoms.Dense()
		blas64.Trsm(blas.Right, blas.Trans, 1, upper.RawTriangular(), weights.RawMatrix())
		return kernel.Single(kernel.Product(weights, y))
	}
}
