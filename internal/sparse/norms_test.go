package sparse

import (
	"math/rand/v2"
	"slices"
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

func TestLongBlocksKeepTheirRatiosWhateverFloat32WouldLose(t *testing.T) {
	const n, m = longBlock, 5
	rng := rand.New(rand.NewPCG(1, 1))
	differences := mat.NewDense(n-1, n, nil) // These are blind to a block's mean.
	for i := range n - 1 {
		differences.Set(i, i, 1)
		differences.Set(i, i+1, -1)
	}
	var curvatures mat.Dense // These are blind to its slope too.
	curvatures.Mul(differences.Slice(0, n-2, 0, n-1), differences)
	means := mat.DenseCopyOf(differences) // The first of these sees the mean.
	means.SetRow(0, slices.Repeat([]float64{1.0 / n}, n))
	for name, c := range map[string]struct {
		filters            *mat.Dense
		mean, slope, noise float64
	}{
		"ordinary": {differences, 0.5, 0, 0.1},
		"mean":     {means, 0.5, 0, 0.1},
		"bright":   {differences, 1, 0, 1e-3},
		"steep":    {&curvatures, 0, 1, 1e-5},
		"tiny":     {differences, 0, 0, 1e-44},
		"huge":     {differences, 0, 0, 1e44},
		"zero":     {differences, 0, 0, 0},
	} {
		y := mat.NewDense(n, m, nil)
		y.Apply(func(i, _ int, _ float64) float64 { return c.mean + c.slope*float64(i) + c.noise*rng.NormFloat64() }, y)
		var x mat.Dense
		x.Mul(c.filters, y)
		got, want := NormsOfProduct(c.filters, y).Ratios(), NormsOf(&x).Ratios()
		if !floats.EqualApprox(got, want, 1e-7) {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
}
