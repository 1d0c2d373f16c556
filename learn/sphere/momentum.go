package sphere

import (
	"cmp"
	"context"
	"errors"
	"math"

	"github.com/patchdict/patchdict/internal/kernel"
	"github.com/patchdict/patchdict/internal/minibatch"
)

// Momentum is heavy-ball subgradient descent, and the fastest solver here.
//
// It anneals: the steps shrink and the minibatches grow, both geometrically.
// It then polishes on large batches, with steps that go on shrinking. At first
// the starts see different batches, so that their luck is independent. Later
// all see the same, so that those in one basin soon coincide, and only one of
// them is carried on. A start has converged if it stayed in one basin from the
// last tenth of the annealing, and at least its last 20 steps, to the end.
type Momentum struct {
	// Iterations is the number of steps of annealing. 0 means 220.
	Iterations int
	// Batch is the size of the first minibatch. 0 means 2·max(n, 48), which suits
	// photos. A flat landscape needs more: there the noise of small batches herds
	// the starts into a few of the minima.
	Batch int
	// FinalStep is the step at which the polishing ends. 0 means 0.02. At a sharp
	// minimum, such as a planted atom, the distance that remains is a fraction of it.
	FinalStep float64
}

const (
	defaultMomentumIterations = 220
	defaultFinalStep          = 0.02

	// inertia is the share of the velocity that outlasts a step.
	inertia = 0.6
	// firstAnnealingStep and lastAnnealingStep multiply the velocity at the two
	// ends of the annealing.
	firstAnnealingStep = 0.7
	lastAnnealingStep  = 0.1
	// batchGrowth is the ratio of the last batch of the annealing to the first.
	batchGrowth = 5.5
	// separateShare is the share of the annealing in which each group of starts
	// has batches of its own.
	separateShare = 0.4
	// polishRatio is the ratio of each step of the polishing to the one before.
	polishRatio = 0.75
	// stageLength is the most steps between two searches for starts that have met.
	stageLength = 16
	// settlingSteps is the fewest steps in which a start that is still descending
	// leaves its place.
	settlingSteps = 20
)

// Validate reports a parameter that is out of range.
func (m Momentum) Validate() error {
	return errors.Join(
		notNegative("iterations", float64(m.Iterations)),
		notNegative("the batch", float64(m.Batch)),
		notNegative("the final step", m.FinalStep),
	)
}

// schedule says what each step of a Momentum does. The steps are numbered from 0.
type schedule struct {
	separate     int // separate counts the first steps, in which each group has batches of its own.
	annealing    int // annealing counts the steps before the polishing.
	total        int // total counts all steps.
	checkpoint   int // checkpoint is the step from which a converged start stays in one basin.
	firstBatch   int // firstBatch is the size of the batch of step 0.
	largestBatch int // largestBatch is the size of the batches of the polishing, and a limit to all.
}

// schedule returns the schedule for blocks of n samples, with the defaults filled in.
func (m Momentum) schedule(n int) schedule {
	annealing := cmp.Or(m.Iterations, defaultMomentumIterations)
	finalStep := cmp.Or(m.FinalStep, defaultFinalStep)
	polishing := max(0, int(math.Log(finalStep/lastAnnealingStep)/math.Log(polishRatio)))
	return schedule{
		separate:     int(separateShare * float64(annealing)),
		annealing:    annealing,
		total:        annealing + polishing,
		checkpoint:   annealing - max(annealing/10, settlingSteps),
		firstBatch:   cmp.Or(m.Batch, 2*max(n, 48)),
		largestBatch: minibatch.Largest(n),
	}
}

// step returns the multiple of the velocity that step k takes.
func (s schedule) step(k int) float64 {
	if k >= s.annealing {
		return lastAnnealingStep * math.Pow(polishRatio, float64(k+1-s.annealing))
	}
	return minibatch.Geometric(firstAnnealingStep, lastAnnealingStep, k, s.annealing)
}

// batchSize returns the number of blocks that step k sees.
func (s schedule) batchSize(k int) int {
	if k >= s.annealing {
		return s.largestBatch
	}
	size := minibatch.Geometric(1, batchGrowth, k, s.annealing) * float64(s.firstBatch)
	return int(min(size, float64(s.largestBatch)))
}

// stageBatches returns a batch for each step of the stage that begins at step
// first. The stage ends early where one more batch would overwrite the others.
func (s schedule) stageBatches(stream *minibatch.Stream, first int) []kernel.Matrix[float32] {
	var batches []kernel.Matrix[float32]
	for k := first; k < min(first+stageLength, s.total); k++ {
		size := s.batchSize(k)
		if k > first && stream.WouldOverwrite(size) {
			break
		}
		batches = append(batches, stream.Next(size))
	}
	return batches
}

func (m Momentum) descend(ctx context.Context, r *run) error {
	n := r.blocks.Cols
	plan := m.schedule(n)
	stream := minibatch.New(r.blocks, r.rng)
	velocities := kernel.New[float32](r.points.Rows, n)
	// With too few steps for a checkpoint these stay zero, and no start converges.
	pointsAtCheckpoint := kernel.New[float32](r.points.Rows, n)

	// Each pass is a stage: the steps from first to end, and then a merge.
	for first := 0; first < plan.total; {
		r.observe()
		batches := plan.stageBatches(stream, first)
		end := first + len(batches)
		progress := r.progress.Part(float64(first)/float64(plan.total), float64(end)/float64(plan.total))
		tick := progress.Counter(kernel.Groups(len(r.live)))
		err := r.eachGroup(ctx, func(starts []int, q kernel.Group) {
			velocity := gather(velocities, starts)
			g := kernel.NewGroup(n)
			for k := first; k < end && ctx.Err() == nil; k++ {
				if k == plan.checkpoint {
					scatter(pointsAtCheckpoint, starts, q)
				}
				batch := batches[k-first]
				if k < plan.separate {
					batch = stream.BatchFor(starts[0], k, plan.batchSize(k))
				}
				gradient(g, batch, q, kernel.Sign())
				velocity.Combine(kernel.All(inertia), velocity, kernel.All(1), g)
				retract(q, plan.step(k), velocity)
			}
			scatter(velocities, starts, velocity)
			tick()
		})
		if err != nil {
			return err
		}
		r.merge()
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
