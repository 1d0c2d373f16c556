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

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/num/kernel"
)

// Settings control [Solve]. The zero value works.
type Settings struct {
	// Solver is the method of descent. nil means Momentum{}.
	Solver Solver
	// Starts is the number of random starts. 0 means DefaultStarts(n).
	Starts int
	// Seed decides the starts and the minibatches.
	Seed uint64
	// Progress, if not nil, is told the fraction done, by one goroutine at a time.
	Progress func(done float64)
	// Observe, if not nil, is given a new matrix of where the starts are, one a column.
	// Momentum calls it every few steps, and the other solvers when they end.
	Observe func(points *mat.Dense)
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
	Converged      Stop = iota // Converged means that the point came to rest.
	Merged                     // Merged means that it met another start, whose result it shares.
	Stalled                    // Stalled means that a line search found no descent.
	IterationLimit             // IterationLimit means that it was still moving at the last iteration.
)

// String returns the reason in lower-case words.
func (s Stop) String() string {
	return [...]string{"converged", "merged", "stalled", "iteration limit"}[s]
}

// Solution is where one start ended.
type Solution struct {
	// Q is a unit vector. Merged starts share its memory.
	Q []float64
	// Objective is f(Q) on all columns, whatever the solver minimised.
	Objective float64
	// Stop says why the start ended here.
	Stop Stop
}

// DefaultStarts returns round(5·n·ln n), enough by the coupon collector's
// argument to reach each of n equally likely minima: 1331 for n = 64.
func DefaultStarts(n int) int {
	n = max(n, 1)
	return max(1, int(math.Round(5*float64(n)*math.Log(float64(n)))))
}

// Solve returns one solution for each start, in the order of the starts.
func Solve(ctx context.Context, y mat.Matrix, settings Settings) ([]Solution, error) {
	n, m := kernel.Dims(y)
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
	r := newRun(y, starts, settings.Seed, settings.Progress)
	r.observer = settings.Observe
	if err := solver.descend(ctx, r); err != nil {
		return nil, err
	}
	r.observe()
	return r.solutions(ctx)
}

// notNegative returns an error that names the parameter, unless its value is
// finite and at least 0.
func notNegative(name string, value float64) error {
	if value < 0 || math.IsNaN(value) || math.IsInf(value, 0) {
		return fmt.Errorf("sphere: %s is %v, and must be finite and not negative", name, value)
	}
	return nil
}
