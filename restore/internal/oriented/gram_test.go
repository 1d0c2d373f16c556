package oriented

import (
	"testing"

	"gonum.org/v1/gonum/mat"
)

func TestGramSumsEveryVector(t *testing.T) {
	for _, count := range []int{1, 96, 97, 250} {
		got := Gram(count, 2, func(x []float32, i int) { x[0], x[1] = 1, float32(i) })
		n := float64(count)
		sum, squares := n*(n-1)/2, (n-1)*n*(2*n-1)/6
		if want := mat.NewDense(2, 2, []float64{n, sum, sum, squares}); !mat.Equal(got, want) {
			t.Errorf("%d vectors: got %v, want %v", count, got, want)
		}
	}
}
