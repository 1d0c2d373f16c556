package learn

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/mat"
)

func TestFewDirectionsOfManySignalsAreTheStrongest(t *testing.T) {
	// Each signal lies on an axis of its own, so the singular values are their lengths. These fall slowly.
	const n, m, count = 700, 600, 4
	y, axes := mat.NewDense(n, m, nil), rand.New(rand.NewPCG(1, 2)).Perm(n)
	for j := range m {
		y.Set(axes[j], j, 1/math.Sqrt(float64(j+1)))
	}
	got, err := fewPrincipalOf(t.Context(), y, count)
	if err != nil || len(got.values) != count {
		t.Fatal(got.values, err)
	}
	for k, value := range got.values {
		cosine := math.Abs(got.directions.At(axes[k], k))
		if math.Abs(value-y.At(axes[k], k)) > 1e-6 || cosine < 1-1e-6 {
			t.Errorf("direction %d has the value %g, and the cosine %g with its axis", k, value, cosine)
		}
	}
}
