package samples

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"
)

func TestPlantedIsBernoulliGaussian(t *testing.T) {
	const n, m, theta = 11, 20001, 0.3
	a := Orthogonal(n, 1)
	y := Planted(a, m, theta, 2)
	var x mat.Dense
	x.Mul(a.T(), y)
	var live, squares float64
	for _, v := range x.RawMatrix().Data {
		if math.Abs(v) > 1e-5 { // float32's rounding
			live, squares = live+1, squares+v*v
		}
	}
	// Five standard errors each.
	if share := live / (n * m); math.Abs(share-theta) > 0.005 || math.Abs(squares/live-1) > 0.03 {
		t.Errorf("a share of %.4f is not zero, with variance %.4f", share, squares/live)
	}
	if !mat.Equal(y, Planted(a, m, theta, 2)) || mat.Equal(y, Planted(a, m, theta, 3)) {
		t.Error("the seed does not decide the data")
	}
}
