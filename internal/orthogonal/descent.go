// Package orthogonal minimises the mean of |AᵀY| over orthogonal matrices A.
package orthogonal

import (
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/kernel"
)

// inertia is the share of its velocity that the heavy ball keeps at each step.
const inertia = 0.6

// Descent is heavy-ball descent on the skew part of the subgradient, with the
// polar factor as its retraction. The caller chooses the batches and the steps.
type Descent struct {
	// Basis is A, one atom a column. It is orthogonal to within 0.005.
	Basis kernel.Matrix[float32]
	// velocity is skew-symmetric: A·velocity is the direction of the last step.
	velocity kernel.Matrix[float32]
	// subgradient holds Y·sign(YᵀA).
	subgradient kernel.Matrix[float32]
	// product is a buffer.
	product kernel.Matrix[float32]
	polar   kernel.Polar[float32]
}

// NewDescent starts at an orthogonal matrix from kernel.New, and changes it in place.
func NewDescent(start kernel.Matrix[float32]) *Descent {
	r := start.Rows
	return &Descent{
		Basis:       start,
		velocity:    kernel.New[float32](r, r),
		subgradient: kernel.New[float32](r, r),
		product:     kernel.New[float32](r, r),
		polar:       kernel.NewPolar[float32](r),
	}
}

// Step takes one step of the given length on batch, which has one block a row.
func (d *Descent) Step(batch kernel.Matrix[float32], length float64) {
	const tolerance = 5e-3 // The next step removes what is left of the error.
	r := d.Basis.Rows
	kernel.CorrelateAll(d.subgradient, batch, d.Basis, kernel.Sign())
	kernel.Mul(d.product, d.Basis.Transposed(), d.subgradient)
	half := 0.5 / float32(batch.Rows)
	for i := range r {
		for j := range i {
			v := inertia*d.velocity.Data[i*r+j] + half*(d.product.Data[i*r+j]-d.product.Data[j*r+i])
			d.velocity.Data[i*r+j] = v
			d.velocity.Data[j*r+i] = -v
		}
	}
	kernel.Mul(d.product, d.Basis, d.velocity)
	for i, v := range d.product.Data {
		d.Basis.Data[i] -= float32(length) * v
	}
	d.polar.Orthogonalize(d.Basis, 1, tolerance)
}

// Exact returns the polar factor of a, to the precision of float64. It is
// soonest found where a is nearly orthogonal.
func Exact(a kernel.Matrix[float32]) *mat.Dense {
	const smallestSingularValue, tolerance = 0.9, 1e-13
	out := a.Dense()
	kernel.NewPolar[float64](a.Rows).Orthogonalize(kernel.View(out), smallestSingularValue, tolerance)
	return out
}
