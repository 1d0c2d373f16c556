package sphere

import (
	"cmp"
	"context"
	"errors"
	"math"

	"gonum.org/v1/gonum/blas/blas32"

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
	Iterations int // of annealing; 0 means 220
	// Batch is the size of the first minibatch; 0 means 2·max(n, 48), which suits
	// photos. A flat landscape needs more: there the noise of small batches herds
	// the starts into a few of the minima.
	Batch int
	// FinalStep ends the polishing; 0 means 0.02. At a sharp minimum, such as a
	// planted atom, the distance that remains is a fraction of it.
	FinalStep float64
}

const (
	inertia             = 0.6
	firstStep, lastStep = 0.7, 0.1
	batchGrowth         = 5.5
	apart               = 0.4 // the part of the annealing in which each group has its own batches
	polishRate          = 0.75
	stageLength         = 16   // steps between two searches for starts that have met
	settling            = 20   // the fewest steps in which a start that is still descending leaves its place
	sameBasin           = 0.98 // |cos|
)

// Validate reports a parameter that is out of range.
func (m Momentum) Validate() error {
	return errors.Join(notNegative("iterations", float64(m.Iterations)), notNegative("the batch", float64(m.Batch)), notNegative("the final step", m.FinalStep))
}

// schedule returns the length of step k and the size of its batch.
func (m Momentum) schedule(k, n int) (step float64, batch int) {
	if k >= m.Iterations {
		return lastStep * math.Pow(polishRate, float64(k+1-m.Iterations)), minibatch.Largest(n)
	}
	size := minibatch.Geometric(1, batchGrowth, k, m.Iterations) * float64(cmp.Or(m.Batch, 2*max(n, 48)))
	return minibatch.Geometric(firstStep, lastStep, k, m.Iterations), int(min(size, float64(minibatch.Largest(n))))
}

func (m Momentum) descend(ctx context.Context, r *run) error {
	m.Iterations = cmp.Or(m.Iterations, 220)
	polish := max(0, int(math.Log(cmp.Or(m.FinalStep, 0.02)/lastStep)/math.Log(polishRate)))
	n, total, late := r.blocks.Cols, m.Iterations+polish, m.Iterations-max(m.Iterations/10, settling)
	stream := minibatch.New(r.blocks, r.rng)
	velocities, latePoints := kernel.New[float32](r.points.Rows, n), kernel.New[float32](r.points.Rows, n)

	for k := 0; k < total; {
		var batches []kernel.Matrix[float32]
		for len(batches) < min(stageLength, total-k) {
			_, size := m.schedule(k+len(batches), n)
			if len(batches) > 0 && stream.Overwrites(size) {
				break
			}
			batches = append(batches, stream.Next(size))
		}
		tick := r.progress.Part(float64(k)/float64(total), float64(k+len(batches))/float64(total)).Counter(kernel.Groups(len(r.live)))
		err := r.eachGroup(ctx, func(starts []int, q kernel.Group) {
			v, g := gather(velocities, starts), kernel.NewGroup(n)
			for i := 0; i < len(batches) && ctx.Err() == nil; i++ {
				if k+i == late {
					scatter(latePoints, starts, q)
				}
				step, size := m.schedule(k+i, n)
				batch := batches[i]
				if k+i < int(apart*float64(m.Iterations)) {
					batch = stream.Own(starts[0], k+i, size)
				}
				gradient(g, batch, q, kernel.Sign())
				v.Combine(kernel.All(inertia), v, kernel.All(1), g)
				retract(q, step, v)
			}
			scatter(velocities, starts, v)
			tick()
		})
		if err != nil {
			return err
		}
		k += len(batches)
		r.merge()
	}
	for _, start := range r.live {
		if !together(r.points.Row(start), latePoints.Row(start)) {
			r.stops[start] = IterationLimit
		}
	}
	return nil
}

// merge retires each live start that has met an earlier one. It compares only
// points whose largest entries lie in the same place: a meeting that it misses
// costs time and nothing else.
func (r *run) merge() {
	buckets := make([][]int, r.points.Cols)
	live := r.live[:0]
next:
	for _, start := range r.live {
		point := r.points.Row(start)
		bucket := &buckets[peak(point)]
		for _, leader := range *bucket {
			if together(point, r.points.Row(leader)) {
				r.leaders[start] = leader
				continue next
			}
		}
		*bucket, live = append(*bucket, start), append(live, start)
	}
	r.live = live
}

// peak returns the index of the entry of largest magnitude.
func peak(point []float32) (index int) {
	var largest float32
	for i, v := range point {
		if v*v > largest {
			index, largest = i, v*v
		}
	}
	return index
}

func together(p, q []float32) bool {
	cos := blas32.Dot(vector(p), vector(q))
	return max(cos, -cos) >= sameBasin
}

func vector(x []float32) blas32.Vector { return blas32.Vector{N: len(x), Inc: 1, Data: x} }
