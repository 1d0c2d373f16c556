package learn

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/precond"
	"github.com/patchdict/patchdict/prune"
)

func flatAtom(n int) *mat.VecDense {
	return mat.NewVecDense(n, slices.Repeat([]float64{1 / math.Sqrt(float64(n))}, n))
}

// zeroMeanFrame returns n−1 orthonormal columns without a mean, each close to
// a single pixel.
func zeroMeanFrame(n int) *mat.Dense {
	span := prune.NewSpan(n)
	span.Offer(flatAtom(n).RawVector().Data, 0)
	return mat.DenseCopyOf(span.Complement().T())
}

// addAtom returns basis with one more column, and gives f.Solved the same.
func (f *fit) addAtom(basis *mat.Dense, last *mat.VecDense) *mat.Dense {
	extended := func(columns *mat.Dense) *mat.Dense {
		var out mat.Dense
		out.Augment(columns, last)
		return &out
	}
	if f.Solved != nil {
		f.Solved = extended(f.Solved)
	}
	return extended(basis)
}

// passMeans extends the whitening of the centred blocks to the flat direction,
// where it is zero, so that the dictionary codes blocks with their means too.
// The flat atom's coefficient on y gets mean square 1, like the others.
func passMeans(white *precond.Whitening, y mat.Matrix) {
	n, m := y.Dims()
	flat := flatAtom(n)
	var means mat.VecDense
	means.MulVec(y.T(), flat)
	// Data that came without means must not get a huge gain there.
	spread := max(means.Norm(2)/math.Sqrt(float64(m)), 1/mat.Norm(white.P, 2))
	white.P.RankOne(white.P, 1/spread, flat, flat)
	white.Inverse.RankOne(white.Inverse, spread, flat, flat)
}
