package orthogonal

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/num/kernel"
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

// roundedFrom returns blocks from heavyTailed as bytes.
func roundedFrom(blocks kernel.Matrix[float32]) kernel.Rounded {
	rounded := kernel.NewRounded(blocks.Rows, blocks.Cols, 10)
	rounded.Fill(func(i int, block []float32) float32 {
		copy(block, blocks.Row(i))
		return float32(math.Sqrt(float64(kernel.Dot(block, block))))
	})
	return rounded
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
		exact, rounded := NewDescent(kernel.Identity[float32](n)), NewDescent(kernel.Identity[float32](n))
		for _, length := range []float64{300, 3, 3, 1, 0.3, 0.3, 0.3, 0.3, 30, 1, 1e-3, 1e-7} {
			blocks := heavyTailed(rng, 200, n, rank)
			exact.Step(blocks, length)
			rounded.StepRounded(roundedFrom(blocks), length)
			// An atom moves by less than the length. The singular values lie within 0.4 in any
			// case, but for the error of the estimate.
			tight, loose := mat.Cond(exact.Basis, 2), mat.Cond(rounded.Basis, 2)
			if !(tight < min(1.6, 1.0001+0.1*length) && loose < min(1.6, 1.0001+2*length)) {
				t.Errorf("rank %d, length %v: the condition numbers are %v and %v", rank, length, tight, loose)
			}
		}
	}
}

func TestARoundedStepGoesWhereAnExactOneDoes(t *testing.T) {
	const n, m, length = 19, 400, 0.05
	rng := rand.New(rand.NewPCG(3, 3))
	blocks := heavyTailed(rng, m, n, n)
	start := kernel.Single(Exact(heavyTailed(rng, n, n, n)))
	exact, rounded := NewDescent(start), NewDescent(start)
	exact.Step(blocks, length)
	rounded.StepRounded(roundedFrom(blocks), length)
	want := Exact(exact.Basis)
	var miss, way mat.Dense
	miss.Sub(Exact(rounded.Basis), want)
	way.Sub(start, want)
	// Rounding changes one sign in two hundred, and the step by about twice the root of that.
	if miss.Norm(2) > way.Norm(2)/4 {
		t.Errorf("it ended %v from the exact end, which is %v from the start", miss.Norm(2), way.Norm(2))
	}
}

func TestAStepOnBlocksThatAreHugeOrNotFiniteReturns(t *testing.T) {
	for _, bad := range []float64{math.NaN(), math.Inf(1), math.MaxFloat32, 1e15, 1e8} {
		blocks := heavyTailed(rand.New(rand.NewPCG(4, 4)), 8, 5, 5)
		blocks.Row(0)[0] = float32(bad)
		descent := NewDescent(kernel.Identity[float32](5))
		for range 3 { // If the retraction never ends, the test times out.
			descent.Step(blocks, 1)
		}
	}
}
