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
	const tolerance = 1e-14 // Each reflection adds a few rounding errors of 10⁻¹⁶.
	span, atoms := NewSpan(n), randomUnits(n, n)
	for kept, q := range atoms[:n-1] {
		taken := span.Offer(q, 1e-6)
		if !taken {
			t.Fatalf("independent atom %d was dropped", kept)
		}
		rest := span.Complement()
		var gram mat.Dense
		gram.Mul(rest, rest.T())
		identity := mat.NewDiagDense(n-1-kept, slices.Repeat([]float64{1}, n-1-kept))
		if !mat.EqualApprox(&gram, identity, tolerance) {
			t.Errorf("after %d atoms the complement is not orthonormal", kept+1)
		}
		for _, atom := range atoms[:kept+1] {
			var outside mat.VecDense
			outside.MulVec(rest, mat.NewVecDense(n, atom))
			if outside.Norm(2) > tolerance {
				t.Errorf("after %d atoms one has %g outside the span", kept+1, outside.Norm(2))
			}
		}
	}
	tookLast := span.Offer(atoms[n-1], 1e-6)
	tookMore := span.Offer(atoms[0], 0)
	if !tookLast || tookMore || span.Complement() != nil {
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
	var want []int
	for i := range candidates {
		want = append(want, i)
	}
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

func TestOfferComparesTheLengthOutsideWithNovelty(t *testing.T) {
	for novelty, want := range map[float64]bool{0.79: true, 0.81: false} {
		span := NewSpan(3)
		span.Offer([]float64{0, 1, 0}, novelty)
		got := span.Offer([]float64{0, 0.6, 0.8}, novelty)
		if got != want {
			t.Errorf("with 0.8 outside and novelty %v: got %v", novelty, got)
		}
	}
}

func TestDistinctComparesWithDistinctCandidatesOnly(t *testing.T) {
	// Each is within 0.15 of the one before, but the third is not within 0.15 of the first.
	var candidates [][]float64
	for _, angle := range []float64{0, 0.1, 0.2, 0.3} {
		candidates = append(candidates, []float64{math.Cos(angle), math.Sin(angle)})
	}
	if got, want := Distinct(candidates, math.Cos(0.15)), []int{0, 0, 2, 2}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestDecorrelateKeepsAtLeastOneAndAtMostAll(t *testing.T) {
	for keep, want := range map[int][]int{0: {0}, 3: {0, 1, 2}, 9: {0, 1, 2}} {
		if got := Decorrelate(randomUnits(3, 2), keep); !slices.Equal(got, want) {
			t.Errorf("keep = %d: got %v, want %v", keep, got, want)
		}
	}
}

func TestSpanTakesNoCandidateThatIsNotFinite(t *testing.T) {
	span := NewSpan(1)
	if span.Offer([]float64{math.NaN()}, 0.5) || span.Offer([]float64{math.Inf(1)}, 0.5) {
		t.Error("it was taken")
	}
}
