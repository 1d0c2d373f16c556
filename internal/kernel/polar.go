package kernel

import "math"

// Polar finds the orthogonal polar factor of n×n matrices by Newton–Schulz
// iteration, X ← X(3I − XᵀX)/2, which unlike the SVD is all products.
type Polar[T Float] struct{ gram, next Matrix[T] }

// NewPolar returns the workspace for n×n matrices.
func NewPolar[T Float](n int) Polar[T] {
	return Polar[T]{New[T](n, n), New[T](n, n)}
}

// Orthogonalize replaces x, which is from New and not singular, by the nearest
// orthogonal matrix, until no entry of xᵀx is further than tolerance from I.
// smallest is a guess at x's least singular value; a bad one only costs time.
func (p Polar[T]) Orthogonalize(x Matrix[T], smallest, tolerance float64) {
	const limit = 100 // each step gains a factor 1.5 at least: more than float64 holds
	n := x.Rows
	for step := range limit {
		Mul(p.gram, x.Transposed(), x)
		deviation, bound := p.survey()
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
		low := max(smallest, 0.1) // a full stretch would fold the largest values back to 0
		stretch := math.Sqrt(3 / (1 + low + low*low))
		smallest *= stretch * (3 - stretch*stretch*smallest*smallest) / 2
		scale *= stretch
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

// survey returns the largest entry of |gram − I|, and Gershgorin's bound on
// gram's eigenvalues.
func (p Polar[T]) survey() (deviation, bound float64) {
	for i := range p.gram.Rows {
		sum := 0.0
		for j, v := range p.gram.Row(i) {
			entry := math.Abs(float64(v))
			sum += entry
			if j == i {
				entry = math.Abs(entry - 1)
			}
			if entry > deviation {
				deviation = entry
			}
		}
		bound = max(bound, sum)
	}
	return deviation, bound
}
