package report

import (
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/dict"
)

func TestACellSumsTheUsageOfAllItsBlocks(t *testing.T) {
	const cells = 4 // There are two rows of two.
	d := dict.Orthonormal(mat.NewDense(2, 2, []float64{1, 0, 0, 1}))
	zeros := func(count int) []float64 { return make([]float64, count) }
	sums := cellSums{usage: zeros(2 * cells), ratios: zeros(cells), blocks: zeros(cells), nonZero: zeros(cells)}
	x := mat.NewDense(2, 3, []float64{1, -2, 4, -8, 16, 32})
	sums.add(d, x, x, 2, 2)
	if !slices.Equal(sums.usage, []float64{0, 0, 3, 4, 0, 0, 24, 32}) {
		t.Errorf("got %v", sums.usage)
	}
}
