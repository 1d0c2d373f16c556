package dict

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack/gonum"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/kernel"
)

// Condition returns the ratio of the largest singular value to the smallest: 1
// for orthonormal columns. It is that of the basis, or without one of the atoms,
// 0 if there are none, and NaN if they are not finite.
func (d *Dictionary) Condition() float64 {
	if d.Len() == 0 {
		return 0
	}
	if !isFinite(mat.Sum(d.columns())) {
		return math.NaN()
	}
	// The squares of the singular values are found far sooner, but lose twice the digits.
	const mostFromSquares = 100
	tall := kernel.View(d.columns())
	if tall.Rows < tall.Cols {
		tall = tall.Transposed()
	}
	least, largest := extremeEigenvalues(kernel.Product(tall.T(), tall))
	const leastSquare = 1e-100 // Far below this, products begin to underflow.
	if condition := math.Sqrt(largest / least); condition <= mostFromSquares && least > leastSquare {
		return condition
	}
	return mat.Cond(d.columns(), 2)
}

// extremeEigenvalues returns the least and the largest eigenvalue of a positive semidefinite
// matrix, by the Lanczos iteration with full reorthogonalisation. It returns NaN if that fails.
func extremeEigenvalues(gram *mat.Dense) (least, largest float64) {
	const stepsBetweenChecks, settled = 16, 1e-13 // settled is a share of the largest.
	n, _ := gram.Dims()
	rng := rand.New(rand.NewPCG(0, 0))
	next := make([]float64, n)
	for i := range next {
		next[i] = rng.NormFloat64()
	}
	var vectors [][]float64
	var diagonal, beside []float64 // These make the tridiagonal matrix of gram in those vectors.
	for length := floats.Norm(next, 2); ; {
		vector := floats.ScaleTo(make([]float64, n), 1/length, next)
		vectors = append(vectors, vector)
		for i := range next {
			next[i] = floats.Dot(gram.RawRowView(i), vector)
		}
		diagonal = append(diagonal, floats.Dot(next, vector))
		for range 2 { // The second pass removes the rounding errors of the first.
			for _, earlier := range vectors {
				floats.AddScaled(next, -floats.Dot(next, earlier), earlier)
			}
		}
		length = floats.Norm(next, 2)
		beside = append(beside, length)
		if !isFinite(length) {
			return math.NaN(), math.NaN()
		}
		exhausted := len(vectors) == n || length <= settled*floats.Max(diagonal)
		if !exhausted && len(vectors)%stepsBetweenChecks != 0 {
			continue
		}
		values := slices.Clone(diagonal)
		if !(gonum.Implementation{}).Dsterf(len(values), values, slices.Clone(beside)) {
			return math.NaN(), math.NaN()
		}
		change := math.Abs(values[0]-least) + math.Abs(values[len(values)-1]-largest)
		least, largest = values[0], values[len(values)-1]
		if exhausted || change <= settled*largest {
			return least, largest
		}
	}
}
