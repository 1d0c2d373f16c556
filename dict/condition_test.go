package dict

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"
)

func TestConditionIsThatOfTheSingularValues(t *testing.T) {
	// The two rows are orthogonal, so their lengths of 10 and 2 are the singular values.
	wide := mat.NewDense(2, 3, []float64{6, 8, 0, 0, 0, 2})
	for _, scale := range []float64{1, 1e-161, 1e170} { // The squares of the last two leave the range of float64.
		for _, m := range []mat.Matrix{wide, wide.T()} {
			var atoms mat.Dense
			atoms.Scale(scale, m)
			if got := (&Dictionary{Atoms: &atoms}).Condition(); !(math.Abs(got-5) < 1e-13) { // This allows for rounding.
				t.Errorf("at the scale %g: got %v, want 5", scale, got)
			}
		}
	}
	if got := (&Dictionary{Atoms: mat.NewDense(2, 2, []float64{1, 1, 2, 2})}).Condition(); got < 1e15 {
		t.Errorf("equal atoms have the condition %v", got)
	}
}
