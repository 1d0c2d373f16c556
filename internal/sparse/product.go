package sparse

import (
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/kernel"
	"github.com/patchdict/patchdict/internal/parallel"
)

const (
	// productColumns is the number of columns of a product that a goroutine holds at a time.
	productColumns = 112
	// longBlock is the number of samples from which a product is tried in float32.
	longBlock = 256
)

// NormsOfProduct returns the norms of filters·y, of which it never holds more than a few
// columns. For long blocks it works in float32 wherever that moves a block's coefficients
// by less than a thousandth of their length, which moves its norms by far less.
func NormsOfProduct(filters, y mat.Matrix) Norms {
	const jobs = 8
	a, b := kernel.View(filters), kernel.View(y)
	norms := newNorms(b.Cols)
	var rounded *roundedFilters
	if a.Cols >= longBlock {
		rounded = roundFilters(a)
	}
	parallel.Each(min(jobs, b.Cols/productColumns+1), func(job int) {
		buffer := kernel.New[float64](a.Rows, productColumns)
		measureRounded := rounded.newMeasurer()
		for first := job * productColumns; first < b.Cols; first += jobs * productColumns {
			blocks := b.ColRange(first, productColumns)
			part := norms.part(first, blocks.Cols)
			if measureRounded(part, blocks) {
				continue
			}
			clear(part.L1)
			clear(part.squares)
			product := buffer.ColRange(0, blocks.Cols)
			kernel.Mul(product, a, blocks)
			addColumns(part, product)
		}
	})
	return norms
}

// roundedFilters are filters in float32 for blocks in which every sample but the first is
// given less the first. A bright, flat block would otherwise lose its detail to rounding.
type roundedFilters struct {
	// weights has one filter a row. The first weight is the sum of all the original ones.
	weights kernel.Matrix[float32]
	// gain is the mean square of a column's length.
	gain float64
}

func roundFilters(filters kernel.Matrix[float64]) *roundedFilters {
	r := &roundedFilters{weights: kernel.NewPadded[float32](filters.Dims()).ColRange(0, filters.Cols)}
	kernel.Copy(r.weights, filters)
	for i := range filters.Rows {
		sum := 0.0
		for j := range filters.Cols {
			sum += filters.At(i, j)
		}
		r.weights.Row(i)[0] = float32(sum)
		r.gain += sumOfSquares(r.weights.Row(i)) / float64(filters.Cols)
	}
	return r
}

// newMeasurer returns a function for one goroutine. That adds the norms of the blocks'
// coefficients to zero norms, and reports whether they can be trusted. Without filters it never does.
func (r *roundedFilters) newMeasurer() func(norms Norms, blocks kernel.Matrix[float64]) bool {
	if r == nil {
		return func(Norms, kernel.Matrix[float64]) bool { return false }
	}
	// slip is the typical error of a sum in float32, as a share of its terms' length.
	const slip, trusted = 4e-7, 1e-3
	steps := kernel.New[float32](r.weights.Cols, productColumns)
	products := kernel.New[float32](r.weights.Rows, productColumns)
	return func(norms Norms, blocks kernel.Matrix[float64]) bool {
		var firsts, energies [productColumns]float64
		for i := range blocks.Rows {
			row := steps.Row(i)[:blocks.Cols]
			for j := range row {
				step := blocks.At(i, j) - firsts[j]
				row[j] = float32(step)
				energies[j] += step * step
				if i == 0 {
					firsts[j] = step
				}
			}
		}
		product := products.ColRange(0, blocks.Cols)
		kernel.Mul(product, r.weights, steps.ColRange(0, blocks.Cols))
		addColumns(norms, product)
		for j, square := range norms.squares {
			inRange := moderate(energies[j]) && moderate(square)
			exact := energies[j] == 0 && square == 0
			if !exact && !(inRange && slip*slip*r.gain*energies[j] < trusted*trusted*square) {
				return false
			}
		}
		return true
	}
}
