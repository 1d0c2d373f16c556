package kernel

import "math"

// Polar finds the orthogonal polar factor of n×n matrices by Newton–Schulz
// iteration, X ← X(3I − XᵀX)/2, which unlike the SVD is all products.
type Polar[T Float] struct {
	gram Matrix[T] // gram holds XᵀX, and then the factor that multiplies X.
	next Matrix[T] // next holds the next iterate.
}

const (
	// maxPolarSteps is enough for any matrix that float64 can tell from a singular
	// one, since each step raises the small singular values by a factor 1.5 at least.
	maxPolarSteps = 100
	// leastStretched is the least singular value that a step is tuned for. A step
	// tuned for less would fold the largest values back towards 0.
	leastStretched = 0.1
)

// NewPolar returns the workspace for n×n matrices.
func NewPolar[T Float](n int) Polar[T] {
	return Polar[T]{gram: New[T](n, n), next: New[T](n, n)}
}

// Orthogonalize replaces x, which is from New and not singular, by the nearest
// orthogonal matrix, until no entry of xᵀx is further than tolerance from I.
// smallest is a guess at x's least singular value; a bad one only costs time.
func (p Polar[T]) Orthogonalize(x Matrix[T], smallest, tolerance float64) {
	n := x.Rows
	for step := range maxPolarSteps {
		Mul(p.gram, x.Transposed(), x)
		deviation, bound := p.measureGram()
		if deviation <= tolerance {
			return
		}
		// Singular values are first brought below 1, then stretched as far as
		// the cubic allows (Chen and Chow, "A Stable Scaling of Newton-Schulz
		// for Improving the Sign Function Computation of a Hermitian Matrix").
		scale := 1.0
		if step == 0 {
			scale = 1 / math.Sqrt(bound)
			smallest = min(1, smallest*scale)
		}
		low := max(smallest, leastStretched)
		stretch := math.Sqrt(3 / (1 + low + low*low))
		smallest *= stretch * (3 - stretch*stretch*smallest*smallest) / 2
		scale *= stretch
		// With s the scale, the step is X ← X·(3s/2·I − s³/2·XᵀX).
		for i := range p.gram.Data {
			p.gram.Data[i] *= T(-scale * scale * scale / 2)
		}
		for i := range n {
			p.gram.Data[i*n+i] += T(1.5 * scale)
		}
		Mul(p.next, x, p.gram)
		copy(x.Data, p.next.Data)
	}
}

// measureGram returns the largest entry of |gram − I|, and Gershgorin's bound on
// gram's eigenvalues.
func (p Polar[T]) measureGram() (deviation, bound float64) {
	for i := range p.gram.Rows {
		rowSum := 0.0
		for j, v := range p.gram.Row(i) {
			entry := math.Abs(float64(v))
			rowSum += entry
			if j == i {
				entry = math.Abs(entry - 1)
			}
			if entry > deviation {
				deviation = entry
			}
		}
		bound = max(bound, rowSum)
	}
	return deviation, bound
}
