package samples

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/num/kernel"
)

func TestPlantedIsBernoulliGaussian(t *testing.T) {
	const n, m, theta = 11, 20001, 0.3
	a := Orthogonal(n, 1)
	y := Planted(a, m, theta, 2)
	var x mat.Dense
	x.Mul(a.T(), y)
	var nonzero, squares float64
	for _, v := range x.RawMatrix().Data {
		if math.Abs(v) > 1e-5 { // Anything less is float32's rounding.
			nonzero++
			squares += v * v
		}
	}
	// Each tolerance is five standard errors.
	if share := nonzero / (n * m); math.Abs(share-theta) > 0.005 || math.Abs(squares/nonzero-1) > 0.03 {
		t.Errorf("a share of %.4f is not zero, with variance %.4f", share, squares/nonzero)
	}
	if !mat.Equal(y, Planted(a, m, theta, 2)) || mat.Equal(y, Planted(a, m, theta, 3)) {
		t.Error("the seed does not decide the data")
	}
}

func TestPlantedFillsEveryColumnAfresh(t *testing.T) {
	const m = plantedParts*plantedChunk + plantedChunk + 1 // The first two parts get a second chunk.
	y := Planted(Orthogonal(3, 1), m, 1, 1)
	seen := map[[3]float64]bool{{}: true} // A column of zeros counts as a repeat.
	for j := range m {
		column := [3]float64(mat.Col(nil, j, y))
		if seen[column] {
			t.Fatalf("column %d is zero or a repeat: %v", j, column)
		}
		seen[column] = true
	}
}

func TestOrthogonalIsOrthogonalAndSeeded(t *testing.T) {
	a := Orthogonal(11, 1)
	var gram mat.Dense
	gram.Mul(a.T(), a)
	if !mat.EqualApprox(&gram, kernel.Identity[float64](11), 2e-13) { // The iteration stops at half of this.
		t.Errorf("AᵀA is\n%v", mat.Formatted(&gram))
	}
	if !mat.Equal(a, Orthogonal(11, 1)) || mat.Equal(a, Orthogonal(11, 2)) {
		t.Error("the seed does not decide the matrix")
	}
}
