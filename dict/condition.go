package dict

import (
	"math"

	"gonum.org/v1/gonum/mat"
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
	return mat.Cond(d.columns(), 2)
}
