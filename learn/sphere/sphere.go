// Package sphere minimises
//
//	f(q) = mean |qᵀy| over the columns y of Y,  subject to ‖q‖ = 1,
//
// from many random starts at once. Y is n×m and should be whitened, as the
// solvers' steps assume that qᵀy has a mean square near 1. The package knows
// nothing of images. It computes in float32 on all cores, and its results do
// not depend on how many there are.
package sphere

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/kernel"
	"github.com/patchdict/patchdict/internal/parallel"
)

// Settings control [Solve]. The zero value works.
type Settings struct {
	Solver Solver // nil means Momentum{}
	Starts int    // 0 means DefaultStarts(n)
	Seed   uint64 // of the starts and the minibatches
	// Progress, if not nil, is told the fraction done, by one goroutine at a time.
	Progress func(done float64)
}

// Solver is one of [Momentum], [Subgradient], [BFGS] and [LogCosh].
type Solver interface {
	// Validate reports a parameter that is out of range.
	Validate() error
	// descend moves the points of r to minima, and sets their stops.
	descend(ctx context.Context, r *run) error
}

// Stop is the reason why a solve ended.
type Stop int

// The reasons for stopping.
const (
	Converged      Stop = iota // the point came to rest
	Merged                     // it met another start, whose result it shares
	Stalled                    // a line search found no descent
	IterationLimit             // it was still moving at the last iteration
)

func (s Stop) String() string {
	return [...]string{"converged", "merged", "stalled", "iteration limit"}[s]
}

// Solution is where one start ended.
type Solution struct {
	Q         []float64 // a unit vector; merged starts share its memory
	Objective float64   // f(Q) on all columns, whatever the solver minimised
	Stop      Stop
}

// DefaultStarts returns round(5·n·ln n), enough by the coupon collector's
// argument to reach each of n equally likely minima: 1331 for n = 64.
func DefaultStarts(n int) int {
	return max(1, int(math.Round(5*float64(n)*math.Log(float64(n)))))
}

// Solve returns one solution for each start, in the order of the starts.
func Solve(ctx context.Context, y mat.Matrix, settings Settings) ([]Solution, error) {
	n, m := y.Dims()
	if n == 0 || m == 0 {
		return nil, errors.New("sphere: there are no columns")
	}
	solver, starts := settings.Solver, settings.Starts
	if solver == nil {
		solver = Momentum{}
	}
	if starts == 0 {
		starts = DefaultStarts(n)
	}
	if err := errors.Join(solver.Validate(), notNegative("starts", float64(starts))); err != nil {
		return nil, err
	}
	r := &run{
		blocks:   kernel.Single(y.T()),
		points:   kernel.New[float32](starts, n),
		stops:    make([]Stop, starts),
		leaders:  make([]int, starts),
		live:     make([]int, starts),
		rng:      rand.New(rand.NewPCG(settings.Seed, 1)),
		progress: settings.Progress,
	}
	for i := range r.points.Data {
		r.points.Data[i] = float32(r.rng.NormFloat64())
	}
	for i := range starts {
		r.live[i], r.leaders[i] = i, i
	}
	if err := solver.descend(ctx, r); err != nil {
		return nil, err
	}
	return r.solutions(ctx)
}

func notNegative(name string, value float64) error {
	if !(value >= 0) || math.IsInf(value, 0) {
		return fmt.Errorf("sphere: %s is %v, and must be finite and not negative", name, value)
	}
	return nil
}

// run is the state of one call of Solve.
type run struct {
	blocks   kernel.Matrix[float32] // Yᵀ
	points   kernel.Matrix[float32] // one start a row
	stops    []Stop
	leaders  []int // the earlier start that each has merged with, or itself
	live     []int // the starts that have not merged, ascending
	rng      *rand.Rand
	progress parallel.Progress
}

// eachGroup calls job, in parallel, for every 16 live starts. It gives job
// their points at unit length, and keeps what job makes of them.
func (r *run) eachGroup(ctx context.Context, job func(starts []int, q kernel.Group)) error {
	return parallel.For(ctx, kernel.Groups(len(r.live)), func(i int) {
		starts := r.live[i*kernel.Lanes : min((i+1)*kernel.Lanes, len(r.live))]
		q := gather(r.points, starts)
		q.Normalize()
		job(starts, q)
		scatter(r.points, starts, q)
	})
}

// solutions evaluates the live points, and hands them to their followers.
func (r *run) solutions(ctx context.Context) ([]Solution, error) {
	out := make([]Solution, len(r.stops))
	err := r.eachGroup(ctx, func(starts []int, q kernel.Group) {
		values := gradient(kernel.NewGroup(r.blocks.Cols), r.blocks, q, kernel.Sign())
		for lane, start := range starts {
			point := mat.Row(nil, lane, q.Vectors())
			floats.Scale(1/floats.Norm(point, 2), point)
			out[start] = Solution{point, float64(values[lane]), r.stops[start]}
		}
	})
	if err != nil {
		return nil, err
	}
	for start, leader := range r.leaders {
		if leader != start {
			out[start] = Solution{out[leader].Q, out[leader].Objective, Merged}
		}
		if f := out[start].Objective; math.IsNaN(f) || math.IsInf(f, 0) {
			return nil, errors.New("sphere: the objective is not finite: Y or the steps are too large, or not numbers")
		}
	}
	return out, nil
}
