package sphere_test

import (
	"context"
	"fmt"
	"log"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/learn/sphere"
	"github.com/patchdict/patchdict/samples"
)

func Example() {
	truth := samples.Orthogonal(10, 1)
	y := samples.Planted(truth, 1000, 0.2, 1)
	solutions, err := sphere.Solve(context.Background(), y, sphere.Settings{Solver: sphere.BFGS{}, Starts: 1})
	if err != nil {
		log.Fatal(err)
	}
	var cosines mat.VecDense
	cosines.MulVec(truth.T(), mat.NewVecDense(10, solutions[0].Q))
	fmt.Printf("|cos| with the nearest planted atom: %.4f\n", cosines.Norm(math.Inf(1)))
	// Output: |cos| with the nearest planted atom: 1.0000
}
