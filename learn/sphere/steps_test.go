package sphere

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/samples"
)

// float32Error bounds the rounding of a few steps on unit vectors in float32.
const float32Error = 1e-5

func unit(x []float64) []float64 {
	floats.Scale(1/floats.Norm(x, 2), x)
	return x
}

// firstStart returns the point from which a Solve with seed 0 sets out.
func firstStart(y mat.Matrix) []float64 { return unit(mat.Row(nil, 0, newRun(y, 1, 0, nil).points)) }

// plainGradient returns the tangent part of the mean of y·phi(qᵀy), in float64.
func plainGradient(y mat.Matrix, q []float64, phi func(float64) float64) []float64 {
	n, m := y.Dims()
	g := make([]float64, n)
	for j := range m {
		block := mat.Col(nil, j, y)
		floats.AddScaled(g, phi(floats.Dot(q, block))/float64(m), block)
	}
	floats.AddScaled(g, -floats.Dot(g, q), q)
	return g
}

func sign(z float64) float64 { return math.Copysign(1, z) }

func checkEnd(t *testing.T, y mat.Matrix, solver Solver, want []float64) {
	t.Helper()
	got := solve(t, y, Settings{Solver: solver, Starts: 1})[0].Q
	if !floats.EqualApprox(got, want, float32Error) {
		t.Errorf("%T ended at %v, want %v", solver, got, want)
	}
}

func TestSubgradientTakesThePublishedSteps(t *testing.T) {
	y := samples.Planted(samples.Orthogonal(6, 1), 80, 0.3, 1)
	q := firstStart(y)
	for k := 1.0; k <= 3; k++ { // Each of these steps descends, so the last iterate is the best.
		floats.AddScaled(q, -1/math.Sqrt(k), plainGradient(y, q, sign))
		unit(q)
	}
	checkEnd(t, y, Subgradient{Iterations: 3}, q)
}

func TestLogCoshFollowsGreatCircles(t *testing.T) {
	const mu = 0.5 // The default step is then 1, at which a projection would end elsewhere.
	y := samples.Planted(samples.Orthogonal(6, 1), 80, 0.3, 1)
	q := firstStart(y)
	for range 3 {
		g := plainGradient(y, q, func(z float64) float64 { return math.Tanh(z / mu) })
		angle := floats.Norm(g, 2)
		floats.Scale(math.Cos(angle), q)
		floats.AddScaled(q, -math.Sin(angle), unit(g))
	}
	checkEnd(t, y, LogCosh{Mu: mu, Iterations: 3}, q)
}

func TestMomentumAnnealsAndThenPolishes(t *testing.T) {
	// Blocks that are too long to be rounded show the steps exactly.
	y := kernel.New[float32](kernel.MaxRounded+1, 20)
	rng := rand.New(rand.NewPCG(1, 1))
	for i := range y.Data {
		y.Data[i] = float32(rng.NormFloat64() / 30)
	}
	checkEnd(t, y, Momentum{Iterations: 3, FinalStep: 0.08}, plainMomentum(y))
}

func TestRoundingHardlyMovesMomentumsSteps(t *testing.T) {
	y := samples.Planted(samples.Orthogonal(6, 1), 300, 0.6, 1)
	got := solve(t, y, Settings{Solver: Momentum{Iterations: 3, FinalStep: 0.08, Batch: 9999}, Starts: 1})[0].Q
	want := plainMomentum(y)
	// Rounding turns a vector by 0.01, and so changes one sign in a hundred.
	if miss, way := floats.Distance(got, want, 2), floats.Distance(firstStart(y), want, 2); miss > way/10 {
		t.Errorf("it ended %v from the exact end, which is %v from the start", miss, way)
	}
}

// plainMomentum returns the end of three steps of annealing and two of polishing, on all blocks.
func plainMomentum(y mat.Matrix) []float64 {
	q := firstStart(y)
	velocity := make([]float64, len(q))
	for _, step := range []float64{0.7, math.Sqrt(0.7 * 0.15), 0.15, 0.15 * 0.75, 0.15 * 0.75 * 0.75} {
		floats.Scale(0.6, velocity)
		floats.Add(velocity, plainGradient(y, q, sign))
		floats.AddScaled(q, -step, velocity)
		unit(q)
	}
	return q
}

func TestStartsMeetWithinTheNoiseOfTheBatch(t *testing.T) {
	for batch, want := range map[int]float64{
		1:    math.Sqrt2 / 2,          // Starts in the basins of two orthogonal atoms never meet.
		1024: math.Cos(0.7 * 2.5 / 4), // The throw is a quarter of the step.
		8192: sameBasinCosine,
	} {
		got := Momentum{Batch: batch}.schedule(64, 1).meetingCosine(0)
		if math.Abs(float64(got)-want) > float32Error {
			t.Errorf("with batches of %d, starts meet at %v, want %v", batch, got, want)
		}
	}
}

func TestMomentumsBatchesGrowUpToTheLargest(t *testing.T) {
	plan := Momentum{Iterations: 3, Batch: 512}.schedule(64, 1)
	// Four times the usual batch grows half as much. Four rounded steps of polishing follow, and then exact ones.
	for k, want := range []int{512, 1024, 2048, 4096, 4096, 4096, 4096, 8192} {
		if got := plan.batchSize(k); got != want {
			t.Errorf("batch %d has %d blocks, want %d", k, got, want)
		}
	}
}

func TestBFGSUpdateMeetsTheSecantCondition(t *testing.T) {
	s := newSearch([]float64{1, 0, 0})
	s.t = 0.5
	copy(s.direction, []float64{2, -4, 1})
	copy(s.gradient, []float64{-1, 1, 1})
	copy(s.trialGradient, []float64{2, 0, 3})
	s.updateInverseHessian()
	var got mat.VecDense
	got.MulVec(mat.NewDense(3, 3, s.inverseHessian.Data), mat.NewVecDense(3, []float64{3, -1, 2}))
	if step := []float64{1, -2, 0.5}; !floats.EqualApprox(got.RawVector().Data, step, 1e-14) { // Sixths are rounded.
		t.Errorf("H maps the change of the gradient to %v, want the step %v", got.RawVector().Data, step)
	}
}

// The search runs down a line of slope −1, and is told of values and slopes.
func TestBFGSLineSearchDoublesBisectsAndStalls(t *testing.T) {
	s := newSearch([]float64{1})
	for _, c := range []struct{ value, slope, wantTrial float64 }{
		{0, -1, 2},
		{-1, -1, 3}, // The line is still steep, so the step doubles.
		{0, 1, 2.5}, // Nothing is gained there, so the search bisects.
	} {
		s.trialGradient[0] = c.slope
		s.observe(c.value)
		if s.trial[0] != c.wantTrial {
			t.Fatalf("after value %v and slope %v it tries %v, want %v", c.value, c.slope, s.trial[0], c.wantTrial)
		}
	}
	for range maxTrials {
		s.observe(1)
	}
	if s.stop != Stalled {
		t.Errorf("a search that never took a step has the stop %q", s.stop)
	}
}

func TestMergeJoinsNearPointsAndNegativesOnly(t *testing.T) {
	angles := []float64{0, 0.3, math.Pi + 0.1, 0.35, 1.5} // A cosine of 0.98 is an angle of 0.2.
	r := newRun(kernel.Identity[float64](2), len(angles), 0, nil)
	for start, angle := range angles {
		copy(r.points.Row(start), []float32{float32(math.Cos(angle)), float32(math.Sin(angle))})
	}
	r.merge(sameBasinCosine)
	if !slices.Equal(r.leaders, []int{0, 1, 0, 1, 4}) || !slices.Equal(r.live, []int{0, 1, 4}) {
		t.Errorf("the leaders are %v, and %v are live", r.leaders, r.live)
	}
}

func TestDefaultStarts(t *testing.T) {
	for n, want := range map[int]int{1: 1, 64: 1331} {
		if got := DefaultStarts(n); got != want {
			t.Errorf("DefaultStarts(%d) is %d, want %d", n, got, want)
		}
	}
}

func TestMergeReachesEveryStartOfMany(t *testing.T) {
	const n, starts = 7, 600 // That makes three jobs.
	r := newRun(mat.NewDense(n, 1, nil), starts, 0, nil)
	clear(r.points.Data)
	for start := range starts {
		r.points.Row(start)[start%n] = 1
	}
	r.merge(sameBasinCosine)
	for start, leader := range r.leaders {
		if leader != start%n {
			t.Fatalf("start %d has the leader %d", start, leader)
		}
	}
}
