package sphere

import (
	"context"
	"errors"
	"math"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/patches"
	"github.com/patchdict/patchdict/precond"
	"github.com/patchdict/patchdict/samples"
)

var solvers = []Solver{Momentum{}, Subgradient{}, BFGS{}, LogCosh{}}

func solve(t *testing.T, y mat.Matrix, settings Settings) []Solution {
	t.Helper()
	solutions, err := Solve(t.Context(), y, settings)
	if err != nil {
		t.Fatal(err)
	}
	return solutions
}

// mean returns the mean of h(qᵀy) in float64.
func mean(y mat.Matrix, q []float64, h func(float64) float64) (sum float64) {
	var z mat.VecDense
	z.MulVec(y.T(), mat.NewVecDense(len(q), q))
	for _, v := range z.RawVector().Data {
		sum += h(v)
	}
	return sum / float64(z.Len())
}

// offAxis returns the distance from q to the nearest signed basis vector.
func offAxis(q []float64) float64 { return math.Sqrt(max(0, 2-2*floats.Norm(q, math.Inf(1)))) }

func TestEverySolverReachesTheBestObjectiveOnCamera(t *testing.T) {
	if testing.Short() {
		t.Skip("400 GFLOP")
	}
	photo, _ := samples.Image("camera")
	y, _ := patches.Cut(photo, patches.Grid{})
	white, _ := precond.New(y)
	y = white.Apply(y)
	for _, solver := range solvers {
		best := math.Inf(1)
		for _, s := range solve(t, y, Settings{Solver: solver, Starts: 128, Seed: 1}) {
			best = min(best, s.Objective)
			// The objective is summed in float32, and Q is normalised in float64.
			f, length := mean(y, s.Q, math.Abs), floats.Norm(s.Q, 2)
			if math.Abs(f-s.Objective) > 1e-5 || math.Abs(length-1) > 1e-12 {
				t.Fatalf("%T: objective %v is really %v, at length %v", solver, s.Objective, f, length)
			}
		}
		const reference = 0.3641 // An independent NumPy solver found this from 1331 starts.
		if math.Abs(best/reference-1) > 0.01 {
			t.Errorf("%T: best objective %.4f", solver, best)
		}
	}
}

func TestSolversFindPlantedAtoms(t *testing.T) {
	y := samples.Planted(kernel.Identity[float64](13), 1690, 0.3, 1)
	for _, c := range []struct {
		solver Solver
		within float64
	}{
		{Momentum{FinalStep: 1e-3}, 1e-3},
		{BFGS{}, 1e-3},
		{Subgradient{}, 0.045}, // This is the authors' threshold: the distance falls only as 1/√k.
		{LogCosh{}, 0.045},     // The smoothing moves the minimum.
	} {
		for _, s := range solve(t, y, Settings{Solver: c.solver, Starts: 19}) {
			if offAxis(s.Q) > c.within {
				t.Errorf("%T ended %g from an atom: %v", c.solver, offAxis(s.Q), s.Stop)
			}
		}
	}
}

func TestLogCoshGradientPassesTheTaylorTest(t *testing.T) {
	const n, mu = 12, 0.2
	y := samples.Planted(samples.Orthogonal(n, 1), 500, 0.5, 1)
	frame := samples.Orthogonal(n, 2)
	point, tangent := frame.RawRowView(0), frame.RawRowView(1)
	q, g := kernel.NewGroup(n), kernel.NewGroup(n)
	kernel.Copy(laneOf(q, 0), kernel.AsRow(point))
	gradient(g, kernel.Single(y.T()), q, kernel.Tanh(mu))
	slope := floats.Dot(mat.Row(nil, 0, g.Vectors()), tangent)

	along := func(step float64) float64 {
		moved := make([]float64, n)
		floats.AddScaled(moved, math.Cos(step), point)
		floats.AddScaled(moved, math.Sin(step), tangent)
		return mean(y, moved, func(z float64) float64 { return mu * math.Log(math.Cosh(z/mu)) })
	}
	remainder := func(step float64) float64 { return math.Abs(along(step) - along(0) - step*slope) }
	// A right gradient leaves a remainder of order 2, and a wrong one of order 1.
	if order := math.Log10(remainder(1e-2) / remainder(1e-3)); math.Abs(order-2) > 0.1 {
		t.Errorf("the remainder has order %.2f", order)
	}
}

func TestSeparableObjectiveEndsAtABasisVector(t *testing.T) {
	for _, s := range solve(t, kernel.Identity[float64](20), Settings{Solver: LogCosh{}, Starts: 32}) {
		if s.Stop != Converged || offAxis(s.Q) > 1e-3 {
			t.Errorf("%v, %g from a signed basis vector", s.Stop, offAxis(s.Q))
		}
	}
}

func TestSubgradientKeepsItsBestIterate(t *testing.T) {
	y := samples.Planted(samples.Orthogonal(8, 1), 300, 0.3, 1)
	careful := func(k int) float64 { return 0.003 / math.Sqrt(float64(k)) }
	wild := func(k int) float64 { return careful(k) + 1e3*float64(k/21) }
	before := solve(t, y, Settings{Solver: Subgradient{Iterations: 20, Step: careful}, Starts: 16})
	for i, s := range solve(t, y, Settings{Solver: Subgradient{Iterations: 40, Step: wild}, Starts: 16}) {
		if s.Objective > before[i].Objective+1e-6 {
			t.Errorf("20 wild steps raised the objective from %v to %v", before[i].Objective, s.Objective)
		}
	}
}

func TestFewIterationsAreReported(t *testing.T) {
	y := samples.Planted(kernel.Identity[float64](20), 2000, 0.3, 1)
	for _, solver := range []Solver{
		Momentum{Iterations: 2},
		Subgradient{Iterations: 2},
		BFGS{Evaluations: 2},
		LogCosh{Iterations: 2},
	} {
		// A lucky start may really have arrived, so it is judged by where it is.
		cutOff := 0
		for _, s := range solve(t, y, Settings{Solver: solver, Starts: 16}) {
			if s.Stop == IterationLimit {
				cutOff++
			} else if offAxis(s.Q) > 0.2 {
				t.Errorf("%T: %v after 2 iterations, %g from an atom", solver, s.Stop, offAxis(s.Q))
			}
		}
		if cutOff < 8 {
			t.Errorf("%T: only %d of 16 starts ran out of iterations", solver, cutOff)
		}
	}
}

func TestCancellationAndBadInput(t *testing.T) {
	y := samples.Planted(samples.Orthogonal(8, 1), 300, 0.3, 1)
	for _, solver := range solvers {
		ctx, cancel := context.WithCancel(t.Context())
		_, err := Solve(ctx, y, Settings{Solver: solver, Progress: func(float64) { cancel() }})
		if !errors.Is(err, context.Canceled) {
			t.Errorf("%T: got %v", solver, err)
		}
		withNaN := mat.NewDense(2, 2, []float64{1, 0, 0, math.NaN()})
		if _, err := Solve(t.Context(), withNaN, Settings{Solver: solver}); err == nil {
			t.Errorf("%T accepted a NaN", solver)
		}
	}
	if _, err := Solve(t.Context(), y, Settings{Solver: LogCosh{Mu: -1}}); err == nil {
		t.Error("accepted a negative μ")
	}
}

func TestEveryNegativeParameterIsNamed(t *testing.T) {
	for _, c := range []struct {
		name     string
		settings Settings
	}{
		{"starts", Settings{Starts: -1}},
		{"iterations", Settings{Solver: Momentum{Iterations: -1}}},
		{"the batch", Settings{Solver: Momentum{Batch: -1}}},
		{"the final step", Settings{Solver: Momentum{FinalStep: math.NaN()}}},
		{"iterations", Settings{Solver: Subgradient{Iterations: -1}}},
		{"evaluations", Settings{Solver: BFGS{Evaluations: -1}}},
		{"mu", Settings{Solver: LogCosh{Mu: math.Inf(1)}}},
		{"iterations", Settings{Solver: LogCosh{Iterations: -1}}},
	} {
		_, err := Solve(t.Context(), kernel.Identity[float64](3), c.settings)
		if err == nil || !strings.Contains(err.Error(), c.name+" is ") {
			t.Errorf("%+v: got %v", c.settings, err)
		}
	}
}

func TestStopsOnPlantedAtoms(t *testing.T) {
	const n, starts = 6, 40
	y := samples.Planted(kernel.Identity[float64](n), 600, 0.3, 1)
	count := func(solver Solver) map[Stop]int {
		counts := map[Stop]int{}
		for _, s := range solve(t, y, Settings{Solver: solver, Starts: starts}) {
			counts[s.Stop]++
		}
		return counts
	}
	if got := count(Momentum{}); got[Converged] != n || got[Merged] != starts-n {
		t.Errorf("Momentum must carry on one start for each atom: %v", got)
	}
	if got := count(BFGS{}); got[Converged] <= got[Stalled] || got[IterationLimit] > 0 {
		t.Errorf("BFGS must stop by itself, and mostly at rest: %v", got)
	}
}

func TestSeedDecidesTheResultAndWorkersDoNot(t *testing.T) {
	y := samples.Planted(samples.Orthogonal(8, 1), 300, 0.3, 1)
	solveOn := func(workers int, seed uint64) []Solution {
		before := runtime.GOMAXPROCS(workers)
		defer runtime.GOMAXPROCS(before)
		return solve(t, y, Settings{Starts: 50, Seed: seed})
	}
	want := solveOn(1, 1)
	if !reflect.DeepEqual(solveOn(3, 1), want) {
		t.Error("three workers give another result than one")
	}
	if reflect.DeepEqual(solveOn(1, 2), want) {
		t.Error("two seeds give one result")
	}
}

func TestProgressRisesToOne(t *testing.T) {
	y := samples.Planted(samples.Orthogonal(4, 1), 50, 0.3, 1)
	for _, solver := range solvers {
		reports := []float64{0}
		record := func(done float64) { reports = append(reports, done) }
		solve(t, y, Settings{Solver: solver, Starts: 20, Progress: record})
		last := reports[len(reports)-1]
		if !slices.IsSorted(reports) || math.Abs(last-1) > 1e-15 { // The parts' ends are rounded.
			t.Errorf("%T: progress falls, or ends at %v", solver, last)
		}
	}
}
