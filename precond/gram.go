package precond

import (
	"context"
	"errors"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/sys/parallel"
)

// Gram returns YYᵀ, and fails if y is empty. For long columns it works out only one half,
// reports its progress and can be cancelled.
func Gram(ctx context.Context, y mat.Matrix, progress parallel.Progress) (*mat.Dense, error) {
	const (
		longestShort = 128
		run          = 576 // This many columns of y are added at a time.
		band         = 96  // One job adds to this many rows of the result.
	)
	n, m := kernel.Dims(y)
	if n == 0 || m == 0 {
		return nil, errors.New("precond: there are no blocks")
	}
	if n <= longestShort {
		return kernel.Gram(y), ctx.Err()
	}
	gram, buffer := mat.NewDense(n, n, nil), kernel.New[float64](min(run, m), n)
	products := make([]kernel.Matrix[float64], (n+band-1)/band)
	for job := range products {
		products[job] = kernel.New[float64](min(band, n-job*band), n-job*band)
	}
	for first := 0; first < m; first += run {
		columns := buffer.RowRange(0, m-first)
		parallel.Each((columns.Rows+band-1)/band, func(job int) {
			kernel.CopyRows(columns.RowRange(job*band, band), y.T(), first+job*band)
		})
		err := parallel.For(ctx, len(products), func(job int) {
			top, product := job*band, products[job]
			kernel.Mul(product, columns.ColRange(top, band).Transposed(), columns.ColRange(top, n))
			for i := range product.Rows {
				floats.Add(gram.RawRowView(top + i)[top:], product.Row(i))
			}
		})
		if err != nil {
			return nil, err
		}
		progress.Report(float64(first+columns.Rows) / float64(m))
	}
	for i := range n {
		for j := range i {
			gram.Set(i, j, gram.At(j, i))
		}
	}
	return gram, nil
}
