package precond

import (
	"flag"
	"math"
	"os"
	"testing"

	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/patchdict/patchdict/samples"
)

func TestMain(m *testing.M) {
	flag.Set("rapid.seed", "1") // The command line is parsed later, and may give another.
	os.Exit(m.Run())
}

func product(factors ...mat.Matrix) *mat.Dense {
	var out mat.Dense
	out.Product(factors...)
	return &out
}

func TestIdentitiesAtAnyRank(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(1, 24).Draw(t, "n")
		r := rapid.IntRange(1, n).Draw(t, "rank")
		m, seed := rapid.IntRange(r, 60).Draw(t, "m"), rapid.Uint64().Draw(t, "seed")
		gain := math.Pow(10, rapid.Float64Range(-6, 6).Draw(t, "log gain"))
		// Singular values down to 10⁻⁴ give a JPEG's eigenvalue ratio of 10⁻⁸.
		values := mat.NewDiagDense(r, nil)
		for k := range r {
			values.SetDiag(k, gain*math.Pow(10, rapid.Float64Range(-4, 0).Draw(t, "log value")))
		}
		span := samples.Orthogonal(n, seed).Slice(0, n, 0, r)
		y := product(span, values, samples.Orthogonal(m, seed+1).Slice(0, r, 0, m))

		w, err := New(y)
		if err != nil || w.Rank() != r {
			t.Fatalf("got %+v, %v", w, err)
		}
		white, projector := w.Apply(y), product(span, span.T())
		covariance := product(white, white.T())
		covariance.Scale(1/float64(m), covariance)
		back := product(w.Inverse, white)
		back.Sub(back, y)
		const tolerance = 1e-6 // This is 10⁻¹⁶ divided by that ratio, with room to spare.
		for fact, holds := range map[string]bool{
			"P is symmetric":          mat.Equal(w.P, w.P.T()),
			"PYYᵀP is m·projector":    mat.EqualApprox(covariance, projector, tolerance),
			"P⁻¹P is the projector":   mat.EqualApprox(product(w.Inverse, w.P), projector, tolerance),
			"Range spans Y":           mat.EqualApprox(product(w.Range, w.Range.T()), projector, tolerance),
			"P⁻¹ gives the data back": mat.Norm(back, 2) < tolerance*mat.Norm(y, 2),
		} {
			if !holds {
				t.Errorf("does not hold: %s", fact)
			}
		}
	})
}

func TestRefusesZeroAndNaN(t *testing.T) {
	for _, v := range []float64{0, math.NaN(), math.Inf(1)} {
		if _, err := New(mat.NewDense(2, 2, []float64{v, 0, 0, 0})); err == nil {
			t.Errorf("accepted %v", v)
		}
	}
}

func TestRangeIsStrongestFirstAndEndsAtTheThreshold(t *testing.T) {
	// The eigenvalues are the squares. 10⁻¹² is 16-bit rounding and counts, while 10⁻¹⁴ does not.
	w, err := New(mat.NewDiagDense(4, []float64{1e-6, 1, 1e-7, 0.5}))
	if err != nil {
		t.Fatal(err)
	}
	if w.Rank() != 3 {
		t.Fatalf("the rank is %d, want 3", w.Rank())
	}
	for k, axis := range []int{1, 3, 0} {
		if math.Abs(w.Range.At(axis, k)) != 1 {
			t.Errorf("direction %d is %v, want axis %d", k, mat.Col(nil, k, w.Range), axis)
		}
	}
}

func TestGramOfLongColumnsIsThePlainProduct(t *testing.T) {
	y := mat.NewDense(205, 700, nil) // Neither side is a whole number of the parts that it is cut into.
	y.Apply(func(i, j int, _ float64) float64 { return math.Sin(float64(i*i + 3*i*j + j)) }, y)
	done := 0.0
	got, err := Gram(t.Context(), y, func(now float64) { done = now })
	if err != nil || done != 1 || !mat.EqualApprox(got, product(y, y.T()), 1e-10) {
		t.Errorf("the product is wrong, or the progress ends at %g: %v", done, err)
	}
}
