package prune

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

func randomUnits(count, n int) [][]float64 {
	rng := rand.New(rand.NewPCG(1, 1))
	out := make([][]float64, count)
	for i := range out {
		for range n {
			out[i] = append(out[i], rng.NormFloat64())
		}
		floats.Scale(1/floats.Norm(out[i], 2), out[i])
	}
	return out
}

func TestComplementIsOrthonormalAndOrthogonalToTheAtoms(t *testing.T) {
	const n = 9
	span, atoms := NewSpan(n), randomUnits(n, n)
	for kept, q := range atoms[:n-1] {
		if !span.Offer(q, 1e-6) {
			t.Fatalf("independent atom %d was dropped", kept)
		}
		rest := span.Complement()
		var gram mat.Dense
		gram.Mul(rest, rest.T())
		if !mat.EqualApprox(&gram, mat.NewDiagDense(n-1-kept, slices.Repeat([]float64{1}, n-1-kept)), 1e-14) {
			t.Errorf("after %d atoms the complement is not orthonormal", kept+1)
		}
		for _, atom := range atoms[:kept+1] {
			var outside mat.VecDense
			if outside.MulVec(rest, mat.NewVecDense(n, atom)); outside.Norm(2) > 1e-14 {
				t.Errorf("after %d atoms one has %g outside the span", kept+1, outside.Norm(2))
			}
		}
	}
	if !span.Offer(atoms[n-1], 1e-6) || span.Complement() != nil || span.Offer(atoms[0], 0) {
		t.Error("a complete span must take nothing more")
	}
}

func TestDistinctJoinsNegatives(t *testing.T) {
	got := Distinct([][]float64{{1, 0}, {0, 1}, {-1, 0}, {math.Sin(0.1), math.Cos(0.1)}, {0.6, 0.8}}, 0.99)
	if want := []int{0, 1, 0, 1, 4}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestDecorrelateIsTheLiteralRule(t *testing.T) {
	candidates := randomUnits(40, 5)
	want := Decorrelate(candidates, len(candidates))
	for len(want) > 5 {
		worst, largest := 0, 0.0
		for later := range want {
			for _, earlier := range want[:later] {
				if c := correlation(candidates[want[later]], candidates[earlier]); c > largest {
					worst, largest = later, c
				}
			}
		}
		want = slices.Delete(want, worst, worst+1)
	}
	if got := Decorrelate(candidates, 5); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
