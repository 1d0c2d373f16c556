package measure

import (
	"math"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/lapack/lapack64"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/num/random"
	"github.com/patchdict/patchdict/internal/sys/parallel"
)

// covariance returns Σ yyᵀ over the rows y of blocks, each channel less its mean.
func covariance(blocks kernel.Matrix[float32], channels int) *mat.Dense {
	n := blocks.Cols
	sums := mat.NewDense(n, n, nil)
	width := kernel.Groups(n/8+1) * kernel.Lanes
	parallel.Each((n+width-1)/width, func(job int) {
		left := job * width
		addProducts(kernel.View(sums).RowRange(left, n).ColRange(left, width), blocks.ColRange(left, n))
	})
	for i := range n {
		for j := range i {
			sums.Set(j, i, sums.At(i, j))
		}
	}
	centerColumns(kernel.View(sums), channels)
	centerColumns(kernel.View(sums).Transposed(), channels)
	return sums
}

// addProducts adds to sums the inner products of all columns of blocks with the first few.
func addProducts(sums kernel.Matrix[float64], blocks kernel.Matrix[float32]) {
	const chunk = 576 // Each chunk is summed in float32, and the chunks in float64.
	product := kernel.New[float32](sums.Dims())
	for first := 0; first < blocks.Rows; first += chunk {
		part := blocks.RowRange(first, chunk)
		kernel.Mul(product, part.Transposed(), part.ColRange(0, sums.Cols))
		for i := range sums.Rows {
			row := sums.Row(i)
			for j, v := range product.Row(i) {
				row[j] += float64(v)
			}
		}
	}
}

// centerColumns takes from each channel of each column of m its mean.
func centerColumns(m kernel.Matrix[float64], channels int) {
	for j := range m.Cols {
		for c := range channels {
			mean := 0.0
			for i := c; i < m.Rows; i += channels {
				mean += m.At(i, j) / float64(m.Rows/channels)
			}
			for i := c; i < m.Rows; i += channels {
				m.Data[i*m.RowStep+j*m.ColStep] -= mean
			}
		}
	}
}

// strongestDirections returns the rank strongest eigenvectors as columns, each
// divided by the root of its eigenvalue. It fails if one of them is too faint.
func strongestDirections(covariance *mat.Dense, channels, rank int) (whitening kernel.Matrix[float32], ok bool) {
	span, ok := strongSpan(covariance, channels, rank)
	if !ok {
		return whitening, false
	}
	values, vectors, ok := principalAxes(kernel.Product(span.T(), kernel.Product(covariance, span)))
	if !ok {
		return whitening, false
	}
	weakest := len(values) - rank
	if !(values[weakest] > faintest*values[len(values)-1]) {
		return whitening, false
	}
	vectors.Apply(func(_, k int, v float64) float64 { return v / math.Sqrt(values[max(k, weakest)]) }, vectors)
	return kernel.Single(kernel.Product(span, kernel.View(vectors).ColRange(weakest, rank))), true
}

// principalAxes returns the eigenvalues of a covariance, the strongest last, and their vectors as columns.
func principalAxes(covariance *mat.Dense) (values []float64, vectors *mat.Dense, ok bool) {
	var eigen mat.EigenSym
	raw := covariance.RawMatrix()
	if !eigen.Factorize(mat.NewSymDense(raw.Rows, raw.Data), true) {
		return nil, nil, false
	}
	vectors = &mat.Dense{}
	eigen.VectorsTo(vectors)
	return eigen.Values(nil), vectors, true
}

// strongSpan returns orthonormal columns whose span holds the rank strongest eigenvectors.
// For long blocks it is found by subspace iteration, in a small part of the time that all
// eigenvectors take. The weakest may stay mixed with others that are nearly as strong,
// as the sample's chance mixes them anyway.
func strongSpan(covariance *mat.Dense, channels, rank int) (span *mat.Dense, ok bool) {
	const longestShort, rounds = 64, 12
	n, _ := covariance.Dims()
	if n <= longestShort {
		return kernel.Identity[float64](n).Dense(), true
	}
	// The shift keeps the columns far enough apart for a Cholesky factor.
	shifted, shift := mat.DenseCopyOf(covariance), faintest*mat.Trace(covariance)
	for i := range n {
		shifted.Set(i, i, shifted.At(i, i)+shift)
	}
	width := rank + max(rank/4, kernel.Lanes)
	rng := random.New(0, random.Survey)
	span = mat.NewDense(n, width, nil)
	span.Apply(func(int, int, float64) float64 { return rng.NormFloat64() }, span)
	centerColumns(kernel.View(span), channels)
	for range rounds {
		span = kernel.Product(shifted, span)
		gram := kernel.Product(span.T(), span).RawMatrix()
		factor, ok := lapack64.Potrf(blas64.Symmetric{Uplo: blas.Upper, N: width, Data: gram.Data, Stride: width})
		if !ok || !lapack64.Trtri(factor) {
			return nil, false
		}
		span = kernel.Product(span, mat.NewTriDense(width, mat.Upper, factor.Data))
	}
	return span, true
}
