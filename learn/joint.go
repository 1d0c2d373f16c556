package learn

import (
	"cmp"
	"context"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/kernel"
	"github.com/patchdict/patchdict/internal/minibatch"
	"github.com/patchdict/patchdict/internal/parallel"
)

// joint minimises the mean of |AᵀȲ| over orthogonal A, and returns Aᵀ. It is
// heavy-ball descent on the skew part of the subgradient, with the polar factor
// as retraction, annealed like sphere.Momentum.
//
// It starts at the identity. Whitened pixels are local and sparse already, and
// on photos they lead to a lower minimum than a random start or the DCT.
func (f *fit) joint(ctx context.Context, blocks kernel.Matrix[float32]) (*mat.Dense, error) {
	const (
		inertia                        = 0.6
		firstStep, lastStep, finalStep = 3, 0.7, 0.05
		firstBatch, lastBatch          = 16, 24 // times r
		polish                         = 8      // steps on all blocks, from lastStep to finalStep
	)
	r, iterations := blocks.Cols, cmp.Or(f.Iterations, 140)
	stream := minibatch.New(blocks, rand.New(rand.NewPCG(f.Seed, 3)))
	a, polar := kernel.Identity[float32](r), kernel.NewPolar[float32](r)
	g, work, velocity := kernel.New[float32](r, r), kernel.New[float32](r, r), kernel.New[float32](r, r)
	tick := parallel.Progress(f.Progress).Counter(iterations + polish)
	for k := range iterations + polish {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		step, batch := minibatch.Geometric(lastStep, finalStep, k+1-iterations, polish+1), blocks
		if k < iterations {
			step = minibatch.Geometric(firstStep, lastStep, k, iterations)
			batch = stream.Next(int(minibatch.Geometric(firstBatch, lastBatch, k, iterations) * float64(max(r, kernel.Lanes))))
		}
		kernel.CorrelateAll(g, batch, a, kernel.Sign())
		kernel.Mul(work, a.Transposed(), g)
		half := 0.5 / float32(batch.Rows)
		for i := range r {
			for j := range i {
				v := inertia*velocity.Data[i*r+j] + half*(work.Data[i*r+j]-work.Data[j*r+i])
				velocity.Data[i*r+j], velocity.Data[j*r+i] = v, -v
			}
		}
		kernel.Mul(work, a, velocity)
		for i, v := range work.Data {
			a.Data[i] -= float32(step) * v
		}
		polar.Orthogonalize(a, 1, 5e-3) // what is left of the error, the next step removes
		tick()
	}
	return exactlyOrthogonal(a.Transposed()), nil
}

// exactlyOrthogonal returns the polar factor of a, which is nearly orthogonal,
// to the precision of float64.
func exactlyOrthogonal(a kernel.Matrix[float32]) *mat.Dense {
	out := a.Dense()
	kernel.NewPolar[float64](a.Rows).Orthogonalize(kernel.View(out), 0.9, 1e-13)
	return out
}
