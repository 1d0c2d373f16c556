package kernel

import (
	"math/rand/v2"
	"testing"
)

// Small whole numbers make every sum exact.
func TestASquareOfOneVectorMultipliesAsThatVectorTwice(t *testing.T) {
	onEverySet(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(4, 4))
		for count := 1; count <= SquareSide; count++ {
			var s Square
			var x, y, got Side
			copy(x[:], integers[float32](rng, count))
			copy(y[:], integers[float32](rng, SquareSide))
			s.AddSquare(5, &x, count)
			s.AddSquare(-2, &x, count)
			s.Times(&got, &y, count)
			product := float32(0)
			for i := range count {
				product += x[i] * y[i]
			}
			for i := range got {
				if got[i] != 3*product*x[i] {
					t.Fatalf("entry %d of %d is %v, want %v", i, count, got[i], 3*product*x[i])
				}
			}
		}
	})
}
