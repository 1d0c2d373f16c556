package learn

import (
	"context"
	"errors"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/lapack/lapack64"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/precond"
)

// signalSpan gives m long signals m coordinates each, with the same inner products. The best atoms
// lie in the span of the signals, so they can be learned from those.
//
// With the signals as the rows of Y, and YYᵀ = UᵀU, the coordinates are the rows of Uᵀ.
type signalSpan struct {
	signals kernel.Matrix[float32]
	// factor is U.
	factor blas64.Triangular
}

// worthTheSpan reports whether learning for a pursuit saves more time in the span of the rows of signals than
// that takes to find.
func worthTheSpan(signals kernel.Matrix[float32]) bool {
	const mostSignals, leastSamples = 2048, 256
	return signals.Rows <= mostSignals && signals.Cols >= max(2*signals.Rows, leastSamples)
}

// newSignalSpan returns the span of the rows of signals, and their coordinates.
func newSignalSpan(ctx context.Context, signals kernel.Matrix[float32]) (*signalSpan, kernel.Matrix[float32], error) {
	const ridge = 1e-10 // This share of their mean square keeps dependent signals apart.
	gram, err := precond.Gram(ctx, signals, nil)
	if err != nil {
		return nil, signals, err
	}
	m := signals.Rows
	least := ridge * mat.Trace(gram) / float64(m)
	for i := range m {
		gram.Set(i, i, gram.At(i, i)+least)
	}
	factor, ok := lapack64.Potrf(blas64.Symmetric{Uplo: blas.Upper, N: m, Data: gram.RawMatrix().Data, Stride: m})
	if !ok {
		return nil, signals, errors.New("learn: the span of the signals could not be found")
	}
	coordinates := kernel.Single(mat.DenseCopyOf(mat.NewTriDense(m, mat.Upper, factor.Data)).T())
	return &signalSpan{signals: signals, factor: factor}, coordinates, nil
}

// inSamples returns the vectors whose coordinates are the columns of a, which is YᵀU⁻¹a.
func (s *signalSpan) inSamples(a mat.Matrix) *mat.Dense {
	weights := mat.DenseCopyOf(a)
	blas64.Trsm(blas.Left, blas.NoTrans, 1, s.factor, weights.RawMatrix())
	return kernel.View(kernel.Product(weights.T(), s.signals)).Transposed().Dense()
}
