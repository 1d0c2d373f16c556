package sphere

import (
	"math"

	"github.com/patchdict/patchdict/internal/num/kernel"
)

// gradient sets g to the Riemannian gradient at q of the mean of h(qᵀy), where
// phi = h′: the part of the Euclidean gradient that is tangent to the sphere.
// It returns the radial part, which is f(q) when phi is the sign.
func gradient(g kernel.Group, blocks kernel.Matrix[float32], q kernel.Group, phi kernel.Response) kernel.Scalars {
	g.Correlate(blocks, q, phi)
	return takeTangent(g, blocks.Rows, q)
}

// roundedGradient is gradient for the sign, on rounded blocks.
func roundedGradient(g kernel.Group, c *kernel.Correlator, blocks kernel.Rounded, q kernel.Group) {
	c.Correlate(g, blocks, q)
	takeTangent(g, blocks.Rows, q)
}

// takeTangent turns g from a sum over that many blocks into the tangent part of their
// mean, and returns the radial part.
func takeTangent(g kernel.Group, blocks int, q kernel.Group) kernel.Scalars {
	perBlock := 1 / float32(blocks)
	radial := kernel.Dots(g, q).Times(perBlock)
	g.Combine(kernel.All(perBlock), g, radial.Times(-1), q)
	return radial
}

// retract moves q by −step·v and projects it back on the sphere.
func retract(q kernel.Group, step float64, v kernel.Group) {
	q.Combine(kernel.All(1), q, kernel.All(float32(-step)), v)
	q.Normalize()
}

// exponential moves q along the great circle of the tangent −step·v.
func exponential(q kernel.Group, step float64, v kernel.Group) {
	weightOfQ, weightOfV := kernel.All(1), kernel.Scalars{}
	for lane, square := range kernel.Dots(v, v) {
		if length := math.Sqrt(float64(square)); length > 0 {
			sin, cos := math.Sincos(step * length)
			weightOfQ[lane] = float32(cos)
			weightOfV[lane] = float32(-sin / length)
		}
	}
	q.Combine(weightOfQ, q, weightOfV, v)
	q.Normalize() // Off the sphere the map would amplify its own rounding errors, and shrink q.
}
