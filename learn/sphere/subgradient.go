package sphere

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/patchdict/patchdict/internal/num/kernel"
)

// Subgradient is the Riemannian subgradient descent of Bai, Jiang and Sun,
// "Subgradient Descent Learns Orthogonal Dictionaries", eq. 3.16: a step
// against the tangent part of a subgradient on all columns, then a projection
// on the sphere. The best iterate is kept. As published it has no test of
// convergence, so it ends at [IterationLimit] unless the subgradient vanishes.
type Subgradient struct {
	// Iterations is the number of steps. 0 means 1000.
	Iterations int
	// Step returns the multiple of the subgradient that step k takes, for
	// k = 1, 2 and so on. nil means 1/√k, as in their experiments.
	Step func(k int) float64
}

const defaultSubgradientIterations = 1000

// Validate reports a parameter that is out of range.
func (s Subgradient) Validate() error { return notNegative("iterations", float64(s.Iterations)) }

func (s Subgradient) descend(ctx context.Context, r *run) error {
	iterations := cmp.Or(s.Iterations, defaultSubgradientIterations)
	step := s.Step
	if step == nil {
		step = func(k int) float64 { return 1 / math.Sqrt(float64(k)) }
	}
	tick := r.progress.Counter(kernel.Groups(len(r.live)) * iterations)
	return r.eachGroup(ctx, func(starts []int, best kernel.Group) {
		q := slices.Clone(best)
		g := kernel.NewGroup(r.blocks.Cols)
		lowest := kernel.All(math.MaxFloat32)
		// The loop runs once more than there are steps, to evaluate the last iterate.
		for k := 1; ctx.Err() == nil; k++ {
			values := gradient(g, r.blocks, q, kernel.Sign())
			var take, keep kernel.Scalars // In each lane, one of these is 1 and the other 0.
			for lane, value := range values {
				if value < lowest[lane] {
					lowest[lane] = value
					take[lane] = 1
				} else {
					keep[lane] = 1
				}
			}
			best.Combine(keep, best, take, q)
			if k > iterations {
				break
			}
			retract(q, step(k), g)
			tick()
		}
		r.setStops(starts, g)
	})
}
