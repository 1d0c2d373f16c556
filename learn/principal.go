package learn

import (
	"context"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/num/random"
	"github.com/patchdict/patchdict/precond"
)

// principal holds the strongest directions in the columns of a matrix, the strongest first.
type principal struct {
	// directions has orthonormal columns.
	directions *mat.Dense
	// values holds the singular value of each.
	values []float64
}

// principalOf returns the count strongest directions of a y with few columns, or as many as its rank if that is less.
func principalOf(y mat.Matrix, count int) (principal, error) {
	n, m := y.Dims()
	// If v is an eigenvector of the small YᵀY, then Yv is one of the large YYᵀ.
	small, err := precond.New(y.T())
	if err != nil {
		return principal{}, err
	}
	directions := kernel.Product(y, small.Range.Slice(0, m, 0, min(count, small.Rank())))
	values := kernel.ColumnNorms(directions)
	for i := range n {
		floats.Div(directions.RawRowView(i), values)
	}
	return principal{directions: directions, values: values}, nil
}

// fewPrincipalOf is [principalOf] for any number of columns, whose cube is the cost of that. It iterates on a
// somewhat wider subspace, after Halko, Martinsson and Tropp, "Finding Structure with Randomness". Directions that
// have not settled by the last round are nearly as strong as many others, so that any of those would serve.
func fewPrincipalOf(ctx context.Context, y mat.Matrix, count int) (principal, error) {
	const fewColumns, mostRounds, settled = 512, 30, 1e-7
	n, m := y.Dims()
	width := 2*count + 16
	if m <= max(fewColumns, 4*width) {
		return principalOf(y, count)
	}
	y = kernel.View(y)
	weights, rng := mat.NewDense(m, width, nil), random.New(0, random.Signals)
	weights.Apply(func(int, int, float64) float64 { return rng.NormFloat64() }, weights)
	for round, before := 0, 0.0; ctx.Err() == nil; round++ {
		left, err := principalOf(kernel.Product(y, weights), width)
		if err != nil {
			return principal{}, err
		}
		found := min(count, len(left.values))
		weakest := left.values[found-1]
		if round == mostRounds || round > 1 && weakest-before < settled*weakest {
			directions := mat.DenseCopyOf(left.directions.Slice(0, n, 0, found))
			return principal{directions: directions, values: left.values[:found]}, nil
		}
		right, err := principalOf(kernel.Product(y.T(), left.directions), width)
		if err != nil {
			return principal{}, err
		}
		weights, before = right.directions, weakest
	}
	return principal{}, ctx.Err()
}
