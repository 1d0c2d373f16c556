package sphere

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/num/kernel"
)

// BFGS is the quasi-Newton method of Bai, Jiang and Sun's Appendices H and I:
// BFGS on the nonsmooth objective, with a weak Wolfe line search. It minimises
// f(x)/‖x‖, which needs no constraint. Sixteen starts, each at its own place in
// its own line search, share every pass over the data. Each holds an n×n matrix.
//
// At a kink the line search fails sooner or later. The start has then converged
// if its last step was shorter than 10⁻⁴, and has stalled otherwise.
type BFGS struct {
	// Evaluations is the most times that f is evaluated for each start. 0 means 600.
	Evaluations int
}

const (
	defaultEvaluations = 600
	// wolfeDecrease is the least share of the decrease that the slope promises
	// which a step must achieve.
	wolfeDecrease = 1e-4
	// wolfeCurvature is the largest share of the downward slope that may be left
	// after a step.
	wolfeCurvature = 0.5
	// maxTrials ends a line search, since float32 resolves no more halvings.
	maxTrials = 30
	// restingStep is the length, relative to x, below which a step counts as zero.
	restingStep = 1e-4
)

// Validate reports a parameter that is out of range.
func (b BFGS) Validate() error { return notNegative("evaluations", float64(b.Evaluations)) }

func (b BFGS) descend(ctx context.Context, r *run) error {
	evaluations := cmp.Or(b.Evaluations, defaultEvaluations)
	tick := r.progress.Counter(kernel.Groups(len(r.live)) * evaluations)
	return r.eachGroup(ctx, func(starts []int, q kernel.Group) {
		searches := make([]*search, len(starts))
		for lane := range searches {
			searches[lane] = newSearch(mat.Row(nil, lane, q.Vectors()))
		}
		g := kernel.NewGroup(r.blocks.Cols)
		for k := 0; k < evaluations && ctx.Err() == nil; k++ {
			if slices.ContainsFunc(searches, (*search).running) {
				evaluateTrials(searches, r.blocks, q, g)
			}
			tick()
		}
		for lane, s := range searches {
			kernel.Copy(laneOf(q, lane), kernel.AsRow(s.x))
			r.stops[starts[lane]] = s.stop
		}
	})
}

// evaluateTrials gives each running search the value and the gradient at its
// trial point, from one pass over the blocks. It overwrites q and g.
func evaluateTrials(searches []*search, blocks kernel.Matrix[float32], q, g kernel.Group) {
	for lane, s := range searches {
		kernel.Copy(laneOf(q, lane), kernel.AsRow(s.trial))
	}
	q.Normalize()
	values := gradient(g, blocks, q, kernel.Sign())
	for lane, s := range searches {
		if s.running() {
			// The gradient of f(x)/‖x‖ is that on the sphere, divided by ‖x‖.
			kernel.Copy(kernel.AsRow(s.trialGradient), laneOf(g, lane))
			floats.Scale(1/floats.Norm(s.trial, 2), s.trialGradient)
			s.observe(float64(values[lane]))
		}
	}
}

// search is the state of BFGS for one start. It evaluates nothing itself: it
// names a trial point, and waits to observe the value and the gradient there.
type search struct {
	x              []float64      // x is the last point accepted.
	value          float64        // value is the objective at x, and +Inf before the first evaluation.
	gradient       []float64      // gradient is the gradient at x.
	inverseHessian blas64.General // inverseHessian is the estimate H.
	lastStep       float64        // lastStep is the length of the step that led to x, relative to where it began.
	stop           Stop           // stop is IterationLimit for as long as the search runs.

	direction     []float64 // direction is −H·gradient, along which the line search runs.
	slope         float64   // slope is the derivative along direction at x.
	t             float64   // t is the multiple of direction that is on trial.
	tooShort      float64   // tooShort is the largest t found to be too short, or 0.
	tooLong       float64   // tooLong is the least t found to be too long, or +Inf.
	trials        int       // trials counts the points that this line search has named.
	trial         []float64 // trial is x + t·direction.
	trialGradient []float64 // trialGradient is the gradient at trial. The caller of observe sets it.

	gradientChange []float64 // gradientChange is a buffer for trialGradient − gradient.
	correction     []float64 // correction is a buffer for the vector w of updateInverseHessian.
}

// newSearch returns a search whose first trial point is x. It keeps x.
func newSearch(x []float64) *search {
	n := len(x)
	return &search{
		x:              x,
		value:          math.Inf(1),
		gradient:       make([]float64, n),
		inverseHessian: blas64.General{Rows: n, Cols: n, Stride: n, Data: kernel.Identity[float64](n).Data},
		lastStep:       math.Inf(1),
		stop:           IterationLimit,
		direction:      make([]float64, n),
		trial:          slices.Clone(x),
		trialGradient:  make([]float64, n),
		gradientChange: make([]float64, n),
		correction:     make([]float64, n),
	}
}

func (s *search) running() bool { return s.stop == IterationLimit }

// observe takes the value at the trial point, and names the next one or stops.
func (s *search) observe(value float64) {
	switch {
	case math.IsInf(s.value, 1): // The trial point is the start itself.
		s.accept(value)
	case value >= s.value+wolfeDecrease*s.t*s.slope:
		s.tooLong = s.t
	case floats.Dot(s.trialGradient, s.direction) < wolfeCurvature*s.slope:
		s.tooShort = s.t
	default:
		s.updateInverseHessian()
		s.accept(value)
	}
	s.trials++
	descends := s.slope < 0 // This is false for NaN too.
	if s.trials > maxTrials || !descends {
		s.finish()
		return
	}
	// t doubles from 1 until it is too long, and is then found by bisection.
	if math.IsInf(s.tooLong, 1) {
		s.t = max(1, 2*s.tooShort)
	} else {
		s.t = (s.tooShort + s.tooLong) / 2
	}
	floats.AddScaledTo(s.trial, s.x, s.t, s.direction)
}

// finish ends a search that can descend no further.
func (s *search) finish() {
	s.stop = Stalled
	if s.lastStep < restingStep || floats.Norm(s.gradient, 2) < restingGradient {
		s.stop = Converged
	}
}

// accept moves to the trial point and begins a new line search.
func (s *search) accept(value float64) {
	copy(s.x, s.trial)
	copy(s.gradient, s.trialGradient)
	s.value = value
	blas64.Gemv(blas.NoTrans, -1, s.inverseHessian, asColumn(s.gradient), 0, asColumn(s.direction))
	s.slope = floats.Dot(s.gradient, s.direction)
	s.tooShort = 0
	s.tooLong = math.Inf(1)
	s.trials = 0
}

// updateInverseHessian makes H map the change y of the gradient to the step s:
// H += s·wᵀ + w·sᵀ, with w = ρ((1 + ρ·yᵀHy)·s/2 − Hy) and ρ = 1/sᵀy.
// It overwrites direction.
func (s *search) updateInverseHessian() {
	step := s.direction
	floats.Scale(s.t, step)
	s.lastStep = floats.Norm(step, 2) / floats.Norm(s.x, 2)
	y := floats.SubTo(s.gradientChange, s.trialGradient, s.gradient)
	rho := 1 / floats.Dot(step, y) // The curvature condition makes this positive.
	w := s.correction
	blas64.Gemv(blas.NoTrans, -rho, s.inverseHessian, asColumn(y), 0, asColumn(w))
	floats.AddScaled(w, rho*(1-floats.Dot(y, w))/2, step)
	blas64.Ger(1, asColumn(step), asColumn(w), s.inverseHessian)
	blas64.Ger(1, asColumn(w), asColumn(step), s.inverseHessian)
}

// asColumn returns a view of x as a vector for BLAS.
func asColumn(x []float64) blas64.Vector { return blas64.Vector{N: len(x), Inc: 1, Data: x} }
