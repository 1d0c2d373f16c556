package sphere

import (
	"cmp"
	"context"
	"errors"

	"github.com/patchdict/patchdict/internal/kernel"
)

// LogCosh is the method of Gilboa, Buchanan and Wright, "Efficient Dictionary
// Learning with Gradient Descent": Riemannian gradient descent, with a fixed
// step and the exponential map, on the mean of μ·log cosh(qᵀy/μ). With Y = I
// that is their separable objective, divided by n. A start has converged when
// its gradient is shorter than 10⁻⁴.
type LogCosh struct {
	Mu         float64 // the width of the smoothing; 0 means 0.05
	Step       float64 // 0 means 2·Mu: the curvature grows as 1/Mu
	Iterations int     // 0 means 1500
}

// Validate reports a parameter that is out of range.
func (l LogCosh) Validate() error {
	return errors.Join(notNegative("mu", l.Mu), notNegative("the step", l.Step), notNegative("iterations", float64(l.Iterations)))
}

func (l LogCosh) descend(ctx context.Context, r *run) error {
	mu, iterations := cmp.Or(l.Mu, 0.05), cmp.Or(l.Iterations, 1500)
	step := cmp.Or(l.Step, 2*mu)
	tick := r.progress.Counter(kernel.Groups(len(r.live)) * iterations)
	return r.eachGroup(ctx, func(starts []int, q kernel.Group) {
		g, resting := kernel.NewGroup(r.blocks.Cols), false
		for k := 0; k < iterations && ctx.Err() == nil; k++ {
			if !resting {
				gradient(g, r.blocks, q, kernel.Tanh(float32(mu)))
				resting = r.judge(starts, g)
				exponential(q, step, g)
			}
			tick()
		}
	})
}
