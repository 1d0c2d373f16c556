package oriented

import (
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/num/kernel"
)

// Gram returns Σ xxᵀ over count vectors x of length n, which fill writes one by
// one. It holds only a batch of them at a time, so that they stay in the cache.
func Gram[T kernel.Float](count, n int, fill func(x []T, i int)) *mat.Dense {
	const batchLength = 96
	batch, part := kernel.New[T](batchLength, n), kernel.New[T](n, n)
	sum := make([]float64, n*n)
	for first := 0; first < count; first += batchLength {
		vectors := batch.RowRange(0, count-first)
		for i := range vectors.Rows {
			fill(vectors.Row(i), first+i)
		}
		kernel.Mul(part, vectors.Transposed(), vectors)
		for i, v := range part.Data[:len(sum)] {
			sum[i] += float64(v)
		}
	}
	return mat.NewDense(n, n, sum)
}
