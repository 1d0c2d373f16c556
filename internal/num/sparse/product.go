package sparse

import (
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/sys/parallel"
)

// productColumns is the number of columns of a product that a goroutine holds at a time.
const productColumns = 112

// NormsOfProduct returns the norms of the columns of filters·y. It never holds the whole product.
func NormsOfProduct(filters, y mat.Matrix) Norms {
	const jobs = 8
	a, b := kernel.View(filters), kernel.View(y)
	norms := newNorms(b.Cols)
	parallel.Each(min(jobs, b.Cols/productColumns+1), func(job int) {
		buffer := kernel.New[float64](a.Rows, productColumns)
		// The jobs take turns at the runs of columns.
		for first := job * productColumns; first < b.Cols; first += jobs * productColumns {
			blocks := b.ColRange(first, productColumns)
			product := buffer.ColRange(0, blocks.Cols)
			kernel.Mul(product, a, blocks)
			addColumns(norms.part(first, blocks.Cols), product)
		}
	})
	return norms
}
