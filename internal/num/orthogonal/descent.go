// Package orthogonal minimises the mean of |AᵀY| over orthogonal matrices A.
package orthogonal

import (
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/num/kernel"
)

// inertia is the share of its velocity that the heavy ball keeps at each step.
const inertia = 0.6

// Descent is heavy-ball descent on the skew part of the subgradient, with the
// polar factor as its retraction. The caller chooses the batches and the steps.
type Descent struct {
	// Basis is A, one atom a column. It is the more nearly orthogonal, the shorter the last step was.
	Basis kernel.Matrix[float32]
	// velocity is the running sum of AᵀG. A times its skew part is the direction of the last step.
	velocity kernel.Matrix[float32]
	// subgradient holds G = Y·sign(YᵀA).
	subgradient kernel.Matrix[float32]
	// product is a buffer.
	product     kernel.Matrix[float32]
	correlators kernel.Correlators
	retraction  *retraction
}

// NewDescent starts at a copy of an orthogonal matrix.
func NewDescent(start kernel.Matrix[float32]) *Descent {
	r := start.Rows
	d := &Descent{
		Basis:       newSquare(r),
		velocity:    newSquare(r),
		subgradient: newSquare(r),
		product:     newSquare(r),
		correlators: kernel.NewCorrelators(r, r),
		retraction:  newRetraction(r),
	}
	kernel.Copy(d.Basis, start)
	return d
}

// newSquare returns a zero matrix whose rows do not compete for places in the cache.
func newSquare(n int) kernel.Matrix[float32] { return kernel.NewPadded[float32](n, n).ColRange(0, n) }

// Step takes one step of the given length on batch, which has one block a row.
func (d *Descent) Step(batch kernel.Matrix[float32], length float64) {
	const slack = 0.1
	kernel.CorrelateAll(d.subgradient, batch, d.Basis, kernel.Sign())
	d.move(batch.Rows, length, slack)
}

// StepRounded is Step on rounded blocks. It also retracts less often, so Step must follow
// wherever an atom has to be exact.
func (d *Descent) StepRounded(batch kernel.Rounded, length float64) {
	const slack = 2
	d.correlators.Correlate(d.subgradient, batch, d.Basis)
	d.move(batch.Rows, length, slack)
}

// move takes a step with the subgradient, which is a sum over that many blocks. The singular
// values may then differ by slack times the distance that an atom has moved.
func (d *Descent) move(blocks int, length, slack float64) {
	kernel.Mul(d.product, d.Basis.Transposed(), d.subgradient)
	for i := range d.velocity.Rows {
		row := d.velocity.Row(i)
		kernel.Scale(row, inertia)
		kernel.AddScaled(row, 1/float32(blocks), d.product.Row(i))
	}
	turn, moved := d.product, d.subgradient
	angle := setTurn(turn, d.velocity, float32(length))
	kernel.Mul(moved, d.Basis, turn)
	const leastError, largestError = 1e-5, 0.4 // float32 can do no better than the least.
	d.Basis, d.subgradient = d.retraction.apply(moved, d.Basis, min(max(slack*angle, leastError), largestError))
}

// setTurn sets turn to I − length·(V − Vᵀ)/2, where both have one RowStep. It returns the
// root mean square of the distances by which that moves the atoms.
func setTurn(turn, v kernel.Matrix[float32], length float32) float64 {
	const band = 16 // That many columns share a cache line.
	n, step := v.Rows, v.RowStep
	half := length / 2
	squares := 0.0
	for first := 0; first < n; first += band {
		for i := first; i < n; i++ {
			var sum float32
			for j := first; j < min(first+band, i); j++ {
				skew := half * (v.Data[i*step+j] - v.Data[j*step+i])
				turn.Data[i*step+j] = -skew
				turn.Data[j*step+i] = skew
				sum += skew * skew
			}
			squares += 2 * float64(sum)
		}
	}
	for i := range n {
		turn.Data[i*step+i] = 1
	}
	return math.Sqrt(squares / float64(n))
}

// Exact returns the polar factor of a, to the precision of float64. It is
// soonest found where a is nearly orthogonal.
func Exact(a kernel.Matrix[float32]) *mat.Dense {
	const smallestSingularValue, tolerance = 0.9, 1e-13
	out := a.Dense()
	kernel.NewPolar[float64](a.Rows).Orthogonalize(kernel.View(out), smallestSingularValue, tolerance)
	return out
}
