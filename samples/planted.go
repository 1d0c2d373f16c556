package samples

import (
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/num/random"
	"github.com/patchdict/patchdict/internal/sys/parallel"
)

// Orthogonal returns an n×n orthogonal matrix, drawn uniformly.
func Orthogonal(n int, seed uint64) *mat.Dense {
	if n < 1 {
		return new(mat.Dense)
	}
	// The polar factor of a Gaussian matrix is uniform.
	rng := random.New(seed, random.Orthogonal)
	a := kernel.New[float64](n, n)
	for i := range a.Data {
		a.Data[i] = rng.NormFloat64()
	}
	const tolerance = 1e-13              // This is a little above float64's rounding in AᵀA.
	leastSingularValue := 1 / float64(n) // A guess is enough.
	kernel.NewPolar[float64](n).Orthogonalize(a, leastSingularValue, tolerance)
	return a.Dense()
}

// The columns of a planted problem are drawn in chunks, which are dealt in turn
// to a fixed number of parts. Each part has a random stream and one buffer, so a
// large Y leaves no garbage. Both numbers decide what a seed gives.
const (
	plantedChunk = 192
	plantedParts = 64
)

// Planted returns Y = AX with m columns, where each entry of X is standard
// normal with probability theta and zero otherwise: Bernoulli-Gaussian.
//
// Y is held in float32, in the layout that the solvers use without a copy, so
// that it takes 4 bytes an entry. [mat.DenseCopyOf] makes it a dense matrix.
func Planted(a mat.Matrix, m int, theta float64, seed uint64) mat.Matrix {
	if kernel.IsEmpty(a) {
		return new(mat.Dense)
	}
	atoms := kernel.Single(a.T())
	blocks := kernel.New[float32](m, atoms.Cols)
	chunks := (m + plantedChunk - 1) / plantedChunk
	parallel.Each(min(plantedParts, chunks), func(part int) {
		rng := random.New(seed, random.Planted(part))
		x := kernel.New[float32](plantedChunk, atoms.Rows)
		for chunk := part; chunk < chunks; chunk += plantedParts {
			clear(x.Data)
			for i := range x.Data {
				draw := rng.Float64()
				if draw < theta {
					x.Data[i] = float32(rng.NormFloat64())
				}
			}
			y := blocks.RowRange(chunk*plantedChunk, plantedChunk)
			kernel.Mul(y, x.RowRange(0, y.Rows), atoms)
		}
	})
	return blocks.Transposed()
}
