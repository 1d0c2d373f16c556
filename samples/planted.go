package samples

import (
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/kernel"
	"github.com/patchdict/patchdict/internal/parallel"
)

// Orthogonal returns an n×n orthogonal matrix, drawn uniformly.
func Orthogonal(n int, seed uint64) *mat.Dense {
	rng := rand.New(rand.NewPCG(seed, 2))
	a := kernel.New[float64](n, n)
	for i := range a.Data {
		a.Data[i] = rng.NormFloat64()
	}
	kernel.NewPolar[float64](n).Orthogonalize(a, 1/float64(n), 1e-13)
	return a.Dense()
}

// Planted returns Y = AX with m columns, where each entry of X is standard
// normal with probability theta and zero otherwise: Bernoulli-Gaussian.
//
// Y is held in float32, in the layout that the solvers use without a copy, so
// that it takes 4 bytes an entry. [mat.DenseCopyOf] makes it a dense matrix.
func Planted(a mat.Matrix, m int, theta float64, seed uint64) mat.Matrix {
	const chunk = 192
	atoms := kernel.Single(a.T())
	blocks := kernel.New[float32](m, atoms.Cols)
	const lanes = 64 // of chunks; each reuses one buffer, so there is no garbage beside a large Y
	parallel.Each(min(lanes, (m+chunk-1)/chunk), func(lane int) {
		rng := rand.New(rand.NewPCG(seed, uint64(1+lane)<<32))
		x := kernel.New[float32](chunk, atoms.Rows)
		for first := lane * chunk; first < m; first += lanes * chunk {
			for i := range x.Data {
				x.Data[i] = 0
				if rng.Float64() < theta {
					x.Data[i] = float32(rng.NormFloat64())
				}
			}
			y := blocks.RowRange(first, chunk)
			kernel.Mul(y, x.RowRange(0, y.Rows), atoms)
		}
	})
	return blocks.Transposed()
}
