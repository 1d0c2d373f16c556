package sparse

import (
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

func TestRatiosOfAProductAreThoseOfItsColumns(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	gaussian := func(rows, cols int) *mat.Dense {
		m := mat.NewDense(rows, cols, nil)
		m.Apply(func(int, int, float64) float64 { return rng.NormFloat64() }, m)
		return m
	}
	for _, blocks := range []int{1, productColumns, productColumns + 1, 1001} { // The last gives a job several chunks.
		filters, y := gaussian(11, 6), gaussian(6, blocks)
		var x mat.Dense
		x.Mul(filters, y)
		want := make([]float64, blocks)
		for j := range want {
			want[j] = mat.Norm(x.ColView(j), 1) / mat.Norm(x.ColView(j), 2)
		}
		for _, norms := range []Norms{NormsOfProduct(filters, y), NormsOf(mat.DenseCopyOf(x.T()).T())} {
			if !floats.EqualApprox(norms.Ratios(), want, 1e-12) {
				t.Errorf("the ratios of %d blocks differ", blocks)
			}
		}
	}
}
