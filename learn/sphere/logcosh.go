package sphere

import (
	"cmp"
	"context"
	"errors"

	"github.com/patchdict/patchdict/internal/num/kernel"
)

// LogCosh is the method of Gilboa, Buchanan and Wright, "Efficient Dictionary
// Learning with Gradient Descent": Riemannian gradient descent, with a fixed
// step and the exponential map, on the mean of μ·log cosh(qᵀy/μ). With Y = I
// that is their separable objective, divided by n. A start has converged when
// its gradient is shorter than 10⁻⁴.
type LogCosh struct {
	// Mu is the width of the smoothing. 0 means 0.05.
	Mu float64
	// Iterations is the most steps that a start takes. 0 means 1500.
	Iterations int
}

const (
	defaultMu                = 0.05
	defaultLogCoshIterations = 1500
)

// Validate reports a parameter that is out of range.
func (l LogCosh) Validate() error {
	return errors.Join(
		notNegative("mu", l.Mu),
		notNegative("iterations", float64(l.Iterations)),
	)
}

func (l LogCosh) descend(ctx context.Context, r *run) error {
	mu := cmp.Or(l.Mu, defaultMu)
	iterations := cmp.Or(l.Iterations, defaultLogCoshIterations)
	step := 2 * mu // The curvature grows as 1/mu.
	tick := r.progress.Counter(kernel.Groups(len(r.live)) * iterations)
	return r.eachGroup(ctx, func(starts []int, q kernel.Group) {
		g := kernel.NewGroup(r.blocks.Cols)
		allConverged := false
		for k := 0; k < iterations && ctx.Err() == nil; k++ {
			if !allConverged {
				gradient(g, r.blocks, q, kernel.Tanh(float32(mu)))
				allConverged = r.setStops(starts, g)
				exponential(q, step, g)
			}
			tick()
		}
	})
}
