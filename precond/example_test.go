package precond_test

import (
	"fmt"
	"log"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/precond"
)

func Example() {
	y := mat.NewDense(2, 4, []float64{
		3, -3, 3, -3,
		1, 1, -1, -1,
	})
	white, err := precond.New(y)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("rank %d, first row %.1f\n", white.Rank(), white.Apply(y).RawRowView(0))
	// Output: rank 2, first row [1.0 -1.0 1.0 -1.0]
}
