package learn

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/precond"
)

// strongest returns white cut down to its count strongest principal directions.
// It is zero in all others.
func strongest(white *precond.Whitening, count int) *precond.Whitening {
	n, _ := white.Range.Dims()
	directions := mat.DenseCopyOf(white.Range.Slice(0, n, 0, count))
	gains := kernel.Product(directions.T(), kernel.Product(white.P, directions)) // This is diagonal.
	power := func(exponent float64) *mat.Dense {
		var half mat.Dense
		half.Apply(func(_, k int, v float64) float64 { return v * math.Pow(gains.At(k, k), exponent/2) }, directions)
		return kernel.Product(&half, half.T())
	}
	return &precond.Whitening{P: power(1), Inverse: power(-1), Range: directions}
}

// localFrame returns orthonormal columns with the span of directions, each as
// near to a single sample as that span allows. Principal directions themselves
// cover the whole block, and are a poor start for atoms that will be local.
//
// It projects every sample on the span, picks the most independent projections
// by pivoting, and takes their polar factor.
func localFrame(directions *mat.Dense) *mat.Dense {
	n, count := directions.Dims()
	outside := mat.DenseCopyOf(directions) // Row i is what the picks leave of sample i.
	picks := kernel.New[float64](count, count)
	lengths := make([]float64, n)
	for k := range count {
		for i := range lengths {
			lengths[i] = floats.Dot(outside.RawRowView(i), outside.RawRowView(i))
		}
		best := floats.MaxIdx(lengths)
		copy(picks.Row(k), directions.RawRowView(best))
		pivot := mat.Row(nil, best, outside)
		for i := range n {
			row := outside.RawRowView(i)
			floats.AddScaled(row, -floats.Dot(row, pivot)/lengths[best], pivot)
		}
	}
	const smallestSingularValue, tolerance = 0.1, 1e-13
	kernel.NewPolar[float64](count).Orthogonalize(picks, smallestSingularValue, tolerance)
	return kernel.Product(directions, picks.T())
}
