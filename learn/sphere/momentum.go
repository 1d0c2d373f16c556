package sphere

import (
	"context"
	"errors"
	"sync"

	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/num/minibatch"
)

// Momentum is heavy-ball subgradient descent, and the fastest solver here.
//
// It anneals: the steps shrink and the minibatches grow, both geometrically.
// For speed, it does so on blocks and points that are rounded to bytes. It then
// polishes on large batches, the last in floats, with steps that go on shrinking. At first
// the starts see different batches, so that their luck is independent. Later
// all see the same, so that those in one basin soon coincide, and only one of
// them is carried on. A start has converged if it stayed in one basin from the
// last tenth of the annealing, and at least its last 20 steps, to the end.
type Momentum struct {
	// Iterations is the number of steps of annealing. 0 means 150.
	Iterations int
	// Batch is the size of the first minibatch. 0 means 2·max(n, 48), which suits
	// photos. A flat landscape needs more: there the noise of small batches herds
	// the starts into a few of the minima.
	Batch int
	// FirstStep is the first step of the annealing. 0 means 0.7. Longer steps lead to
	// deeper minima, and shorter ones to more of them.
	FirstStep float64
	// FinalStep is the least step of the polishing. 0 means 0.02, and above 0.11 there is
	// no polishing. At a sharp minimum, such as a planted atom, the distance that remains
	// is a fraction of it.
	FinalStep float64
}

// inertia is the share of the velocity that outlasts a step.
const inertia = 0.6

// Validate reports a parameter that is out of range.
func (m Momentum) Validate() error {
	return errors.Join(
		notNegative("iterations", float64(m.Iterations)),
		notNegative("the batch", float64(m.Batch)),
		notNegative("the first step", m.FirstStep),
		notNegative("the final step", m.FinalStep),
	)
}

// workspace holds the buffers with which a group of starts goes through a stage.
type workspace struct {
	gradient, velocity kernel.Group
	correlator         *kernel.Correlator
}

func (m Momentum) descend(ctx context.Context, r *run) error {
	n := r.blocks.Cols
	plan := m.schedule(n, r.points.Rows)
	stream := minibatch.New(r.blocks, r.rng)
	velocities := kernel.New[float32](r.points.Rows, n)
	// With too few steps for a checkpoint these stay zero, and no start converges.
	pointsAtCheckpoint := kernel.New[float32](r.points.Rows, n)
	workspaces := sync.Pool{New: func() any {
		return &workspace{kernel.NewGroup(n), kernel.NewGroup(n), kernel.NewCorrelator(n)}
	}}

	// Each pass is a stage: the steps from first to end, and then a merge.
	for first := 0; first < plan.total; {
		r.observe()
		moves := plan.stage(stream, first, len(r.live))
		end := first + len(moves)
		progress := r.progress.Part(float64(first)/float64(plan.total), float64(end)/float64(plan.total))
		tick := progress.Counter(kernel.Groups(len(r.live)))
		err := r.eachGroup(ctx, func(starts []int, q kernel.Group) {
			w := workspaces.Get().(*workspace)
			defer workspaces.Put(w)
			g, velocity, correlator := w.gradient, w.velocity, w.correlator
			gather(velocity, velocities, starts)
			for k := first; k < end && ctx.Err() == nil; k++ {
				if k == plan.checkpoint {
					scatter(pointsAtCheckpoint, starts, q)
				}
				move := moves[k-first]
				switch {
				case k >= plan.rounded:
					gradient(g, move.exact, q, kernel.Sign())
				case k < plan.separate:
					roundedGradient(g, correlator, stream.BatchFor(starts[0], k, move.rounded.Rows), q)
				default:
					roundedGradient(g, correlator, move.rounded, q)
				}
				velocity.Combine(kernel.All(inertia), velocity, kernel.All(1), g)
				retract(q, move.length, velocity)
			}
			scatter(velocities, starts, velocity)
			tick()
		})
		if err != nil {
			return err
		}
		if end > plan.separate {
			r.merge(plan.meetingCosine(end - 1))
		}
		first = end
	}
	for _, start := range r.live {
		r.stops[start] = IterationLimit
		if inSameBasin(r.points.Row(start), pointsAtCheckpoint.Row(start)) {
			r.stops[start] = Converged
		}
	}
	return nil
}
