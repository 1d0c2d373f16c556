package orthogonal

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/kernel"
)

// heavyTailed returns blocks whose energy lies in the first rank samples.
func heavyTailed(rng *rand.Rand, m, n, rank int) kernel.Matrix[float32] {
	blocks := kernel.New[float32](m, n)
	for i := range m {
		shared := rng.NormFloat64()
		for j := range rank {
			blocks.Row(i)[j] = float32(rng.NormFloat64()*rng.ExpFloat64() + shared)
		}
	}
	return blocks
}

func TestAStepIsThePolarFactorOfAPlainOne(t *testing.T) {
	const n, m, length = 19, 60, 0.05
	blocks := heavyTailed(rand.New(rand.NewPCG(1, 1)), m, n, n)
	descent := NewDescent(kernel.Identity[float32](n))
	basis, velocity := kernel.Identity[float64](n).Dense(), mat.NewDense(n, n, nil)
	for range 2 {
		descent.Step(blocks, length)

		var z, signs, product, moved, u, v mat.Dense
		z.Mul(blocks, basis)
		signs.Apply(func(_, _ int, v float64) float64 { return math.Copysign(1, v) }, &z)
		product.Mul(z.T(), &signs)
		velocity.Apply(func(i, j int, v float64) float64 {
			return inertia*v + (product.At(i, j)-product.At(j, i))/(2*m)
		}, velocity)
		moved.Mul(basis, velocity)
		moved.Apply(func(i, j int, v float64) float64 { return basis.At(i, j) - length*v }, &moved)
		var svd mat.SVD
		svd.Factorize(&moved, mat.SVDFull)
		svd.UTo(&u)
		svd.VTo(&v)
		basis.Mul(&u, v.T())
	}
	// The steps move entries by up to 0.04. A retraction that is put off is wrong by the square of that.
	if got := Exact(descent.Basis); !mat.EqualApprox(got, basis, 1e-3) {
		t.Errorf("got\n%.4f\nwant\n%.4f", mat.Formatted(got), mat.Formatted(basis))
	}
}

// A step of low rank stretches one direction, which the power iteration must not miss.
func TestStepsOfAnyLengthAndRankLeaveTheBasisNearlyOrthogonal(t *testing.T) {
	const n = 70
	rng := rand.New(rand.NewPCG(2, 2))
	for _, rank := range []int{0, 2, n} {
		descent := NewDescent(kernel.Identity[float32](n))
		for _, length := range []float64{300, 3, 3, 1, 0.3, 0.3, 0.3, 0.3, 30, 1, 1e-3, 1e-7} {
			descent.Step(heavyTailed(rng, 200, n, rank), length)
			// The singular values lie within 0.2, but for the error of the estimate.
			limit := min(1.3, 1.001+3*length)
			if condition := mat.Cond(descent.Basis, 2); !(condition < limit) {
				t.Errorf("rank %d, length %v: the condition number is %v", rank, length, condition)
			}
		}
	}
}
