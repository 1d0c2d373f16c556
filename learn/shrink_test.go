package learn

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/patches"
)

func TestOnlyARulingBlockIsShrunkAndKeepsItsDirection(t *testing.T) {
	const n, m, pedestal, long = 9, 1000, 5000, 7
	rng, plain := rand.New(rand.NewPCG(1, 2)), mat.NewDense(n, m, nil)
	plain.Apply(func(int, int, float64) float64 { return pedestal + rng.NormFloat64() }, plain)
	y := mat.DenseCopyOf(plain)
	y.Set(0, long, pedestal+800)
	y.Set(1, long, pedestal-400)
	for _, settings := range []Settings{
		{Method: Joint, Center: true},
		{Method: Orthonormal, Form: dict.PatchForm(patches.Shape{Side: 3})},
	} {
		settings.Iterations = 2
		shrunk := func(y *mat.Dense) *mat.Dense {
			r, err := Fit(t.Context(), y, settings)
			if err != nil {
				t.Fatal(err)
			}
			return r.Shrunk
		}
		got := shrunk(y)
		if got == nil || shrunk(plain) != nil {
			t.Fatalf("%v: the long block was not shrunk, or an ordinary one was", settings.Method)
		}
		// The 99th percentile of χ with 9 degrees of freedom is 4.65, and the sample's strays by 2%.
		first, second := got.At(0, long)-pedestal, got.At(1, long)-pedestal
		if math.Abs(math.Hypot(first, second)/(3*4.65)-1) > 0.15 || math.Abs(first/second+2) > 0.05 {
			t.Errorf("%v: the block became %v, %v", settings.Method, first, second)
		}
		got.SetCol(long, mat.Col(nil, long, y))
		if !mat.Equal(got, y) {
			t.Errorf("%v: other blocks were changed", settings.Method)
		}
		if settings.KeepOutliers = true; shrunk(y) != nil {
			t.Errorf("%v: the block was not kept", settings.Method)
		}
	}
}

func TestOtherDirectionsCountAsTheWeakestOfTheFew(t *testing.T) {
	// The three axes have the root mean squares 8, 2 and 1.
	y := mat.NewDense(3, 4, []float64{8, 8, -8, -8, 2, -2, 2, -2, 1, -1, -1, 1})
	white, err := metricOf(t.Context(), y, 2)
	if err != nil {
		t.Fatal(err)
	}
	got := (&limit{metric: white}).lengths(t.Context(), mat.NewDiagDense(3, []float64{16, 16, 16}), nil)
	if !floats.EqualApprox(got, []float64{2, 8, 8}, 1e-12) {
		t.Errorf("16 along each axis has the lengths %v", got)
	}
}
