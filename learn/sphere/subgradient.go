package sphere

import (
	"cmp"
	"context"
	"math"

	"github.com/patchdict/patchdict/internal/kernel"
)

// Subgradient is the Riemannian subgradient descent of Bai, Jiang and Sun,
// "Subgradient Descent Learns Orthogonal Dictionaries", eq. 3.16: a step
// against the tangent part of a subgradient on all columns, then a projection
// on the sphere. The best iterate is kept. As published it has no test of
// convergence, so it ends at [IterationLimit] unless the subgradient vanishes.
type Subgradient struct {
	Iterations int                 // 0 means 1000
	Step       func(k int) float64 // for k = 1, 2, …; nil means 1/√k, as in their experiments
}

// TheoremStep returns the steps k^(−alpha)/(100√n) of their Theorem 3.8, which
// holds for 0 < alpha < 1/2.
func TheoremStep(n int, alpha float64) func(k int) float64 {
	return func(k int) float64 { return math.Pow(float64(k), -alpha) / (100 * math.Sqrt(float64(n))) }
}

// Validate reports a parameter that is out of range.
func (s Subgradient) Validate() error { return notNegative("iterations", float64(s.Iterations)) }

func (s Subgradient) descend(ctx context.Context, r *run) error {
	iterations, step := cmp.Or(s.Iterations, 1000), s.Step
	if step == nil {
		step = func(k int) float64 { return 1 / math.Sqrt(float64(k)) }
	}
	tick := r.progress.Counter(kernel.Groups(len(r.live)) * iterations)
	return r.eachGroup(ctx, func(starts []int, best kernel.Group) {
		q, g := append(kernel.Group(nil), best...), kernel.NewGroup(r.blocks.Cols)
		lowest := kernel.All(math.MaxFloat32)
		for k := 1; ctx.Err() == nil; k++ {
			var take, keep kernel.Scalars
			for lane, f := range gradient(g, r.blocks, q, kernel.Sign()) {
				if f < lowest[lane] {
					lowest[lane], take[lane] = f, 1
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
		r.judge(starts, g)
	})
}

// restingGradient is the length below which a gradient counts as zero.
const restingGradient = 1e-4

// judge sets the stops of starts from their last gradients, and reports
// whether all have converged.
func (r *run) judge(starts []int, g kernel.Group) (all bool) {
	squares := kernel.Dots(g, g)
	all = true
	for lane, start := range starts {
		r.stops[start] = Converged
		if squares[lane] > restingGradient*restingGradient {
			r.stops[start], all = IterationLimit, false
		}
	}
	return all
}
