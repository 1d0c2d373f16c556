package dict

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/mat"
)

func TestConditionIsThatOfTheSingularValues(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	// The atoms are those of the identity times diagonal, plus Gaussian noise.
	for _, c := range []struct {
		n, r            int
		diagonal, noise float64
	}{
		{1, 1, 1, 0}, {40, 40, 1, 0}, {40, 40, 1, 1e-9}, {150, 150, 1, 0.03}, {90, 30, 0, 1}, {30, 90, 0, 1},
		{100, 100, 0, 1}, {20, 20, 1e-161, 1e-162}, {20, 20, 1e170, 1e169},
	} {
		atoms := mat.NewDense(c.n, c.r, nil)
		atoms.Apply(func(int, int, float64) float64 { return c.noise * rng.NormFloat64() }, atoms)
		for i := range min(c.n, c.r) {
			atoms.Set(i, i, atoms.At(i, i)+c.diagonal)
		}
		got, want := (&Dictionary{Atoms: atoms}).Condition(), mat.Cond(atoms, 2)
		if !(math.Abs(got/want-1) < 1e-11) { // Squaring leaves a condition of 100 about this exact.
			t.Errorf("%+v: got %v, want %v", c, got, want)
		}
	}
	if got := (&Dictionary{Atoms: mat.NewDense(2, 2, []float64{1, 1, 2, 2})}).Condition(); got < 1e15 {
		t.Errorf("equal atoms have the condition %v", got)
	}
}
