package kernel

import (
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
)

// Small integers make every sum exact, and give many ties and zeros.
func TestPursuitStepsMatchTheirPortableTwins(t *testing.T) {
	onEverySet(t, func(t *testing.T) {
		checkPursuitSteps[float32](t)
		checkPursuitSteps[float64](t)
	})
}

func checkPursuitSteps[T Float](t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	for trial := range 300 {
		k := trial % 5
		factor := NewPadded[T](k+2, 1+trial%97)
		copy(factor.Data, integers[T](rng, len(factor.Data)))
		gram, inner := integers[T](rng, factor.Cols), integers[T](rng, factor.Cols)
		outside := integers[T](rng, factor.Cols)
		if got, want := Largest(inner), largestPortable(inner); got != want {
			t.Fatalf("Largest(%v) = %d, want %d", inner, got, want)
		}
		pivot, scale := rng.IntN(factor.Cols), T(trial%3)/16
		wantFactor, wantInner, wantOutside := factor.Clone(), slices.Clone(inner), slices.Clone(outside)
		got := Eliminate(&factor, k, pivot, gram, inner, outside, scale, 2)
		want := eliminatePortable(&wantFactor, k, pivot, gram, wantInner, wantOutside, scale, 2)
		same := slices.Equal(inner, wantInner) && slices.Equal(outside, wantOutside)
		if got != want || !same || !slices.Equal(factor.Data, wantFactor.Data) {
			t.Fatalf("trial %d: got index %d, want %d, or the rows differ", trial, got, want)
		}
	}
}

func TestAddScaled(t *testing.T) {
	onEverySet(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(4, 4))
		for n := range 35 {
			got, from := integers[float32](rng, n+1), integers[float32](rng, n+1)
			want := slices.Clone(got)
			for i := range n {
				want[i] += 3 * from[i]
			}
			AddScaled(got[:n], 3, from)
			if !slices.Equal(got, want) {
				t.Errorf("got %v, want %v", got, want)
			}
		}
	})
}

func TestAnyNegativeSeesEveryEntry(t *testing.T) {
	row := NewPadded[float32](1, 64).Row(0)
	for i := range row {
		row[i] = -1
		seen := AnyNegative(row)
		row[i] = 1
		if !seen || AnyNegative(row) {
			t.Errorf("entry %d is misjudged", i)
		}
	}
}

func TestPackedProduct(t *testing.T) {
	onEverySet(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(5, 5))
		for _, cols := range []int{1, 16, 37} {
			a, b := integerMatrix[float32](rng, 7, 200), integerMatrix[float32](rng, 200, cols)
			got := NewPadded[float32](7, cols)
			Pack(b).Mul(got, a)
			want := mat.NewDense(7, got.Cols, nil)
			want.Slice(0, 7, 0, cols).(*mat.Dense).Mul(a, b)
			if !mat.Equal(got, want) {
				t.Errorf("the product with %d columns is wrong, or its padding is not zero", cols)
			}
		}
	})
}

// The assembly would read or write past the end of a row that is too short.
func TestShortRowsOfAPursuitPanic(t *testing.T) {
	onEverySet(t, func(t *testing.T) {
		factor := NewPadded[float32](1, 32)
		a, b, c := make([]float32, 32), make([]float32, 32), make([]float32, 32)
		for name, call := range map[string]func(){
			"Largest's x":         func() { Largest(a[:31]) },
			"Eliminate's factor":  func() { Eliminate(&factor, 2, 0, a, b, c, 1, 1) },
			"Eliminate's gram":    func() { Eliminate(&factor, 0, 0, a[:31], b, c, 1, 1) },
			"Eliminate's inner":   func() { Eliminate(&factor, 0, 0, a, b[:31], c, 1, 1) },
			"Eliminate's outside": func() { Eliminate(&factor, 0, 0, a, b, c[:31], 1, 1) },
			"AddScaled's from":    func() { AddScaled(a, 1, b[:31]) },
		} {
			if !panics(call) {
				t.Errorf("%s was too short, and was accepted", name)
			}
		}
	})
}
