package ica

import (
	"cmp"
	"math"

	"gonum.org/v1/gonum/floats"
)

// Flatness returns the mean size of a component over its root mean square. That is 0.80 for
// Gaussian noise, and lower for a sparser component.
func Flatness(x []float64) float64 {
	return floats.Norm(x, 1) / cmp.Or(floats.Norm(x, 2), 1) / math.Sqrt(float64(len(x)))
}
