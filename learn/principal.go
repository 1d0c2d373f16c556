package learn

import (
	"context"
	"errors"
	"math"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack/lapack64"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/num/random"
	"github.com/patchdict/patchdict/internal/sys/parallel"
	"github.com/patchdict/patchdict/precond"
)

// AreFew reports whether a basis of that many atoms is learned in the strongest directions of signals of n samples,
// without a whitening of all n.
func AreFew(atoms, n int) bool { return n > manyChannels && 0 < atoms && 8*atoms <= n }

// manyChannels is the number of channels above which their covariance takes longer to factor than a basis to learn.
const manyChannels = 128

// principal holds the strongest directions in the columns of a matrix Y, the strongest first.
type principal struct {
	// directions has orthonormal columns.
	directions *mat.Dense
	// energies holds the eigenvalue of YYᵀ for each.
	energies []float64
}

// These are the most rounds of [iterateSubspace]: for the directions that atoms lie in, and for those of a statistic.
const exactRounds, roughRounds = 60, 3

// principalOf returns the count strongest directions of y, or as many as its rank if that is less. Where they are few
// beside both sides of y, it takes up to that many rounds to find only them.
func principalOf(ctx context.Context, y mat.Matrix, count, rounds int, progress parallel.Progress) (principal, error) {
	n, m := y.Dims()
	if m < n {
		return principalOfFewSignals(ctx, kernel.View(y.T()), count, rounds, progress)
	}
	if width := kernel.Groups(count+max(count/4, 8)) * kernel.Lanes; 4*width < n {
		return iterateSubspace(ctx, &covariance{y: y}, count, width, rounds, progress)
	}
	gram, err := precond.Gram(ctx, y, progress)
	if err != nil {
		return principal{}, err
	}
	energies, directions, err := precond.Eigen(gram)
	if err != nil {
		return principal{}, err
	}
	count = min(count, len(energies))
	return principal{directions: kernel.View(directions).ColRange(0, count).Dense(), energies: energies[:count]}, nil
}

// principalOfFewSignals is [principalOf] for the rows of signals, which are fewer than they are long.
func principalOfFewSignals(ctx context.Context, signals kernel.Matrix[float64], count, rounds int,
	progress parallel.Progress) (principal, error) {
	// If v is an eigenvector of the small YᵀY, then Yv is one of the large YYᵀ.
	small, err := principalOf(ctx, signals, count, rounds, progress)
	if err != nil {
		return principal{}, err
	}
	rows := kernel.Product(small.directions.T(), signals)
	for k, energy := range small.energies {
		floats.Scale(1/math.Sqrt(energy), rows.RawRowView(k))
	}
	directions, err := orthonormalized(kernel.View(rows).Transposed().Dense())
	return principal{directions: directions, energies: small.energies}, err
}

// iterateSubspace is [principalOf] by multiplying width > count directions by the covariance again and again, after
// Halko, Martinsson and Tropp, "Finding Structure with Randomness". Directions that have not settled by the last
// round are nearly as strong as many others, so that any of those would serve.
func iterateSubspace(ctx context.Context, c *covariance, count, width, mostRounds int,
	progress parallel.Progress) (principal, error) {
	const settled = 1e-4 // This is the angle by which a direction may be off.
	n, _ := c.y.Dims()
	span, rng := mat.NewDense(n, width, nil), random.New(0, random.Signals)
	span.Apply(func(int, int, float64) float64 { return rng.NormFloat64() }, span)
	span, err := orthonormalized(span)
	for round := 1; err == nil; round++ {
		var images *mat.Dense
		images, err = c.times(ctx, span, progress.Part(1-2/float64(round+1), 1-2/float64(round+2)))
		if err != nil {
			break
		}
		var energies, turns []float64
		if span, energies, turns, err = nextSpan(span, images, round > 1 && round%2 == 1); err != nil {
			break
		}
		// A direction is now off by its last turn, times the factor by which a round shrinks its error.
		found, largestError := min(count, len(energies)), 0.0
		for k, turn := range turns[:found] {
			largestError = max(largestError, turn*max(energies[len(energies)-1]/energies[k], turn))
			if len(energies) <= count { // The span holds all of y.
				largestError = turn
			}
		}
		if round == mostRounds || round > 1 && largestError < settled {
			progress.Report(1)
			return principal{directions: kernel.View(span).ColRange(0, found).Dense(), energies: energies[:found]}, nil
		}
	}
	return principal{}, err
}

// nextSpan is a round of [iterateSubspace], given the images of the orthonormal columns of span under the covariance.
// It finds the principal directions within span, with their energies, and turns each towards its image. turns holds
// the tangents of those angles.
//
// The directions that are not wanted have energies from 0 to about the weakest within span. A plain round damps
// those near 0. A shifted one damps those near the top, which would otherwise take twice the rounds to die away.
func nextSpan(span, images *mat.Dense, shifted bool) (next *mat.Dense, energies, turns []float64, err error) {
	energies, vectors, err := precond.Eigen(kernel.Product(span.T(), images))
	if err != nil {
		return nil, nil, nil, err
	}
	shift := 0.0
	if shifted {
		shift = 0.8 * energies[len(energies)-1]
	}
	next, outside := kernel.Product(span, vectors), kernel.Product(images, vectors)
	outside.Apply(func(i, k int, v float64) float64 {
		return (v - energies[k]*next.At(i, k)) / (energies[k] - shift)
	}, outside)
	next.Add(next, outside)
	next, err = orthonormalized(next)
	return next, energies, kernel.ColumnNorms(outside), err
}

// orthonormalized returns what Gram and Schmidt make of the columns of a, which are far from dependent.
func orthonormalized(a *mat.Dense) (*mat.Dense, error) {
	gram := kernel.Product(a.T(), a).RawMatrix()
	factor, ok := lapack64.Potrf(blas64.Symmetric{Uplo: blas.Upper, N: gram.Rows, Data: gram.Data, Stride: gram.Stride})
	if !ok || !lapack64.Trtri(factor) || math.IsNaN(factor.Data[0]) {
		return nil, errors.New("learn: the strongest directions of the signals could not be told apart")
	}
	return kernel.Product(a, mat.NewTriDense(gram.Rows, mat.Upper, factor.Data)), nil
}

// covariance multiplies by YYᵀ. It passes over the signals each time, until the passes have cost as much as
// forming YYᵀ does. It then forms it. Y has no more rows than columns.
type covariance struct {
	y mat.Matrix
	// spent counts the multiplications of the passes, for each entry of Y.
	spent  int
	formed *mat.Dense
}

func (c *covariance) times(ctx context.Context, q *mat.Dense, progress parallel.Progress) (_ *mat.Dense, err error) {
	const reading = 32 // To read an entry takes as long as this many multiplications.
	n, _ := c.y.Dims()
	if c.formed == nil && c.spent > n/2+reading {
		if c.formed, err = precond.Gram(ctx, c.y, progress); err != nil {
			return nil, err
		}
	}
	if c.formed != nil {
		return kernel.Product(c.formed, q), ctx.Err()
	}
	_, width := q.Dims()
	c.spent += 2*width + reading
	if y, isDense := c.y.(kernel.Matrix[float64]); isDense && y.ColStep == 1 {
		return kernel.Product(y, kernel.Product(q.T(), y).T()), ctx.Err()
	}
	var sums, products, weights [kernel.ColumnJobs]kernel.Matrix[float64]
	err = kernel.ForColumns(ctx, c.y, progress, func(job, _ int, run kernel.Matrix[float64]) {
		if sums[job].Data == nil {
			sums[job], products[job] = kernel.New[float64](width, n), kernel.New[float64](width, n)
			weights[job] = kernel.New[float64](run.Rows, width)
		}
		kernel.Mul(weights[job].RowRange(0, run.Rows), run, kernel.View(q))
		kernel.Mul(products[job], weights[job].RowRange(0, run.Rows).Transposed(), run)
		floats.Add(sums[job].Data, products[job].Data)
	})
	if err != nil {
		return nil, err
	}
	for _, sum := range sums[1:] {
		if sum.Data != nil {
			floats.Add(sums[0].Data, sum.Data)
		}
	}
	return sums[0].Transposed().Dense(), nil
}

// coordinatesOf returns Yᵀ·frame, which has a row for each column of y. It makes no copy of y.
func coordinatesOf(ctx context.Context, y mat.Matrix, frame *mat.Dense, progress parallel.Progress) (*mat.Dense, error) {
	if dense, ok := y.(*mat.Dense); ok {
		return kernel.Product(dense.T(), frame), ctx.Err()
	}
	_, m := y.Dims()
	_, count := frame.Dims()
	rows := mat.NewDense(m, count, nil)
	return rows, kernel.ForColumns(ctx, y, progress, func(_, first int, run kernel.Matrix[float64]) {
		kernel.Mul(kernel.View(rows).RowRange(first, run.Rows), run, kernel.View(frame))
	})
}
