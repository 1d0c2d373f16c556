package sphere

import (
	"cmp"
	"context"
	"math"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/kernel"
)

// BFGS is the quasi-Newton method of Bai, Jiang and Sun's Appendices H and I:
// BFGS on the nonsmooth objective, with a weak Wolfe line search. It minimises
// f(x)/‖x‖, which needs no constraint. Sixteen starts, each at its own place in
// its own line search, share every pass over the data. Each holds an n×n matrix.
//
// At a kink the line search fails sooner or later. The start has then converged
// if its last step was shorter than 10⁻⁴, and has stalled otherwise.
type BFGS struct {
	Evaluations int // of f, for each start; 0 means 600
}

const (
	sufficientDecrease = 1e-4
	sufficientFlat     = 0.5
	maxTrials          = 30 // of one line search; float32 resolves no more halvings
	restingStep        = 1e-4
)

// Validate reports a parameter that is out of range.
func (b BFGS) Validate() error { return notNegative("evaluations", float64(b.Evaluations)) }

func (b BFGS) descend(ctx context.Context, r *run) error {
	n, evaluations := r.blocks.Cols, cmp.Or(b.Evaluations, 600)
	tick := r.progress.Counter(kernel.Groups(len(r.live)) * evaluations)
	return r.eachGroup(ctx, func(starts []int, q kernel.Group) {
		searches := make([]*search, len(starts))
		for lane := range searches {
			searches[lane] = newSearch(mat.Row(nil, lane, q.Vectors()))
		}
		g, running := kernel.NewGroup(n), true
		for k := 0; k < evaluations && ctx.Err() == nil; k++ {
			if running {
				running = advance(searches, r.blocks, q, g)
			}
			tick()
		}
		for lane, s := range searches {
			kernel.Copy(q.Vectors().RowRange(lane, 1), asRow(s.x))
			r.stops[starts[lane]] = s.stop
		}
	})
}

// advance evaluates the trial point of every search, with q and g as
// workspace, and reports whether any goes on.
func advance(searches []*search, blocks kernel.Matrix[float32], q, g kernel.Group) (running bool) {
	for lane, s := range searches {
		kernel.Copy(q.Vectors().RowRange(lane, 1), asRow(s.trial))
	}
	q.Normalize()
	values := gradient(g, blocks, q, kernel.Sign())
	for lane, s := range searches {
		if s.stop == IterationLimit {
			kernel.Copy(asRow(s.trialGradient), g.Vectors().RowRange(lane, 1))
			floats.Scale(1/floats.Norm(s.trial, 2), s.trialGradient)
			s.observe(float64(values[lane]))
			running = running || s.stop == IterationLimit
		}
	}
	return running
}

func asRow(x []float64) kernel.Matrix[float64] {
	return kernel.Matrix[float64]{Data: x, Rows: 1, Cols: len(x), RowStep: len(x), ColStep: 1}
}

// search is BFGS for one start, turned inside out: it names a trial point and
// waits to observe the value and the gradient there.
type search struct {
	x, gradient, direction []float64
	value, slope           float64 // at x; the slope is along direction
	inverseHessian         blas64.General
	trial, trialGradient   []float64
	t, low, high           float64 // trial is x + t·direction, and t lies in low..high
	trials                 int
	lastStep               float64
	stop                   Stop // IterationLimit while it runs
	change, image          []float64
}

func newSearch(x []float64) *search {
	n := len(x)
	fresh := func() []float64 { return make([]float64, n) }
	return &search{
		x: x, gradient: fresh(), direction: fresh(), value: math.Inf(1),
		inverseHessian: blas64.General{Rows: n, Cols: n, Stride: n, Data: kernel.Identity[float64](n).Data},
		trial:          append([]float64(nil), x...), trialGradient: fresh(),
		lastStep: math.Inf(1), stop: IterationLimit, change: fresh(), image: fresh(),
	}
}

func (s *search) observe(value float64) {
	switch {
	case math.IsInf(s.value, 1): // the start itself
		s.accept(value)
	case value >= s.value+sufficientDecrease*s.t*s.slope:
		s.high = s.t
	case floats.Dot(s.trialGradient, s.direction) < sufficientFlat*s.slope:
		s.low = s.t
	default:
		s.update()
		s.accept(value)
	}
	if s.trials++; s.trials > maxTrials || !(s.slope < 0) {
		s.stop = Stalled
		if min(s.lastStep/restingStep, floats.Norm(s.gradient, 2)/restingGradient) < 1 {
			s.stop = Converged
		}
		return
	}
	s.t = (s.low + s.high) / 2
	if math.IsInf(s.high, 1) {
		s.t = max(1, 2*s.low)
	}
	floats.AddScaledTo(s.trial, s.x, s.t, s.direction)
}

// accept moves to the trial point and begins a new line search.
func (s *search) accept(value float64) {
	copy(s.x, s.trial)
	copy(s.gradient, s.trialGradient)
	blas64.Gemv(blas.NoTrans, -1, s.inverseHessian, column(s.gradient), 0, column(s.direction))
	s.value, s.slope = value, floats.Dot(s.gradient, s.direction)
	s.low, s.high, s.trials = 0, math.Inf(1), 0
}

// update makes H map the change y of the gradient to the step s:
// H += s·wᵀ + w·sᵀ, with w = ρ((1 + ρ·yᵀHy)·s/2 − Hy) and ρ = 1/sᵀy.
func (s *search) update() {
	step, y, w := s.direction, s.change, s.image
	floats.Scale(s.t, step)
	s.lastStep = floats.Norm(step, 2) / floats.Norm(s.x, 2)
	floats.SubTo(y, s.trialGradient, s.gradient)
	rho := 1 / floats.Dot(step, y) // positive, by the Wolfe condition
	blas64.Gemv(blas.NoTrans, -rho, s.inverseHessian, column(y), 0, column(w))
	floats.AddScaled(w, rho*(1-floats.Dot(y, w))/2, step)
	blas64.Ger(1, column(step), column(w), s.inverseHessian)
	blas64.Ger(1, column(w), column(step), s.inverseHessian)
}

func column(x []float64) blas64.Vector { return blas64.Vector{N: len(x), Inc: 1, Data: x} }
