// Package procrustes adapts an orthonormal basis A to blocks Y by alternating
// two exact minimisations: X = threshold(AᵀY), and A = polar(YXᵀ), the
// orthogonal matrix that brings AX nearest to Y.
package procrustes

import (
	"gonum.org/v1/gonum/blas/blas32"

	"github.com/patchdict/patchdict/internal/kernel"
)

// Basis is an orthonormal basis that is being adapted.
type Basis struct {
	A     kernel.Matrix[float32] // one atom a column
	sums  kernel.Matrix[float32]
	polar kernel.Polar[float32]
}

// New begins at a, which is square and from kernel.New, and will change it.
func New(a kernel.Matrix[float32]) Basis {
	return Basis{a, kernel.New[float32](a.Rows, a.Rows), kernel.NewPolar[float32](a.Rows)}
}

// Step alternates once on blocks, which has one block a row.
func (b Basis) Step(blocks kernel.Matrix[float32], threshold kernel.Response) {
	// An atom that no block uses would make YXᵀ singular. A little of A, just
	// above the rounding errors, holds it where it is.
	const anchor = 1e-5
	kernel.CorrelateAll(b.sums, blocks, b.A, threshold)
	norm := blas32.Nrm2(blas32.Vector{N: len(b.sums.Data), Inc: 1, Data: b.sums.Data})
	if norm == 0 {
		return
	}
	for i, v := range b.sums.Data {
		b.A.Data[i] = v/norm + anchor*b.A.Data[i]
	}
	b.polar.Orthogonalize(b.A, anchor, 1e-4)
}
