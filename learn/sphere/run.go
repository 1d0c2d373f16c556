package sphere

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/num/random"
	"github.com/patchdict/patchdict/internal/sys/parallel"
)

// run is the state of one call of Solve. The starts are numbered from 0.
type run struct {
	blocks   kernel.Matrix[float32] // blocks is Yᵀ, one block a row.
	points   kernel.Matrix[float32] // points holds where each start is now, one a row.
	stops    []Stop                 // stops holds why each start ended.
	leaders  []int                  // leaders holds the earlier start that each has merged with, or itself.
	live     []int                  // live lists the starts that have not merged, in ascending order.
	rng      *rand.Rand             // rng draws the starts, and then the minibatches.
	progress parallel.Progress
	observer func(points *mat.Dense)
}

// newRun returns a run whose starts point in uniformly random directions.
func newRun(y mat.Matrix, starts int, seed uint64, progress parallel.Progress) *run {
	n, _ := y.Dims()
	r := &run{
		blocks:   kernel.Single(y.T()),
		points:   kernel.New[float32](starts, n),
		stops:    make([]Stop, starts),
		leaders:  make([]int, starts),
		live:     make([]int, starts),
		rng:      random.New(seed, random.Starts),
		progress: progress,
	}
	for i := range r.points.Data {
		r.points.Data[i] = float32(r.rng.NormFloat64())
	}
	for start := range starts {
		r.live[start] = start
		r.leaders[start] = start
	}
	return r
}

// eachGroup calls job, in parallel, for each group of up to kernel.Lanes live
// starts. It gives job their points at unit length, and keeps what job makes of them.
func (r *run) eachGroup(ctx context.Context, job func(starts []int, q kernel.Group)) error {
	return parallel.For(ctx, kernel.Groups(len(r.live)), func(i int) {
		starts := r.live[i*kernel.Lanes : min((i+1)*kernel.Lanes, len(r.live))]
		q := kernel.NewGroup(r.points.Cols)
		gather(q, r.points, starts)
		q.Normalize()
		job(starts, q)
		scatter(r.points, starts, q)
	})
}

// observe shows the observer, if there is one, every start at unit length. One that
// has merged is where its leader is.
func (r *run) observe() {
	if r.observer == nil {
		return
	}
	points := r.points.Dense()
	for start, leader := range r.leaders {
		point := points.RawRowView(leader)
		floats.ScaleTo(points.RawRowView(start), 1/floats.Norm(point, 2), point)
	}
	r.observer(mat.DenseCopyOf(points.T()))
}

// restingGradient is the length below which a gradient counts as zero.
const restingGradient = 1e-4

// setStops sets the stops of starts from their last gradients g, and reports
// whether all have converged.
func (r *run) setStops(starts []int, g kernel.Group) (allConverged bool) {
	squares := kernel.Dots(g, g)
	allConverged = true
	for lane, start := range starts {
		r.stops[start] = Converged
		if squares[lane] > restingGradient*restingGradient {
			r.stops[start] = IterationLimit
			allConverged = false
		}
	}
	return allConverged
}

// solutions evaluates the live points, and gives each merged start the result of
// its leader.
func (r *run) solutions(ctx context.Context) ([]Solution, error) {
	out := make([]Solution, len(r.stops))
	err := r.eachGroup(ctx, func(starts []int, q kernel.Group) {
		sums := kernel.Magnitudes(r.blocks, q)
		for lane, start := range starts {
			point := mat.Row(nil, lane, q.Vectors())
			floats.Scale(1/floats.Norm(point, 2), point)
			out[start] = Solution{Q: point, Objective: sums[lane] / float64(r.blocks.Rows), Stop: r.stops[start]}
		}
	})
	if err != nil {
		return nil, err
	}
	// A leader may have merged in its turn, but it comes earlier, so it has its result by then.
	for start, leader := range r.leaders {
		if leader != start {
			out[start] = Solution{Q: out[leader].Q, Objective: out[leader].Objective, Stop: Merged}
		}
		if f := out[start].Objective; math.IsNaN(f) || math.IsInf(f, 0) {
			return nil, errors.New("sphere: the objective is not finite: Y or the steps are too large, or not numbers")
		}
	}
	return out, nil
}

// laneOf returns a view of one vector of g, as a matrix of one row.
func laneOf(g kernel.Group, lane int) kernel.Matrix[float32] { return g.Vectors().RowRange(lane, 1) }

// gather sets g to the given rows, at most kernel.Lanes of them, and its other vectors to zero.
func gather(g kernel.Group, from kernel.Matrix[float32], rows []int) {
	clear(g)
	for lane, row := range rows {
		for i, v := range from.Row(row) {
			g[i*kernel.Lanes+lane] = v
		}
	}
}

// scatter undoes gather.
func scatter(to kernel.Matrix[float32], rows []int, g kernel.Group) {
	for lane, row := range rows {
		vector := to.Row(row)
		for i := range vector {
			vector[i] = g[i*kernel.Lanes+lane]
		}
	}
}
