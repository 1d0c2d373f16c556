package measure

import (
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/kernel"
	"github.com/patchdict/patchdict/internal/parallel"
)

// covariance returns Σ yyᵀ over the rows y of blocks, each channel less its mean.
func covariance(blocks kernel.Matrix[float32], channels int) *mat.SymDense {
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
	return mat.NewSymDense(n, sums.RawMatrix().Data)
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
func strongestDirections(covariance *mat.SymDense, rank int) (whitening kernel.Matrix[float32], ok bool) {
	var eigen mat.EigenSym
	if !eigen.Factorize(covariance, true) {
		return whitening, false
	}
	values := eigen.Values(nil) // The strongest come last.
	n := len(values)
	if !(values[n-rank] > faintest*values[n-1]) {
		return whitening, false
	}
	var vectors mat.Dense
	eigen.VectorsTo(&vectors)
	whitening = kernel.New[float32](n, rank)
	for i := range n {
		for k := range rank {
			whitening.Row(i)[k] = float32(vectors.At(i, n-rank+k) / math.Sqrt(values[n-rank+k]))
		}
	}
	return whitening, true
}
