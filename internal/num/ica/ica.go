// Package ica finds the rotation of whitened signals that makes their components independent.
//
// It takes L-BFGS steps over the angles between pairs of components, and picks the sign of each
// component's contrast from the data, after Ablin, Cardoso and Gramfort, "Faster ICA under
// Orthogonal Constraint". So it finds components that are flatter than noise as well as sparser
// ones. A search has converged once the gradient is far below its own sampling error.
package ica

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/num/kernel"
)

// Search moves a rotation towards independent components.
type Search struct {
	// Rotation is orthogonal, and has the filter of one component in each column.
	Rotation *mat.Dense
	// Steps is the most that one descent takes.
	Steps int
	// Sharing is the number of signals that hold the same data, as overlapping blocks do, or 1.
	// It raises the sampling error.
	Sharing float64
	// Watch is called before each step.
	Watch func(step int)
}

// Approach brings the rotation as near to its optimum as some of the signals, one a row, can tell.
func (s *Search) Approach(ctx context.Context, some kernel.Matrix[float32]) error {
	const tolerance = 1
	_, err := s.descend(ctx, whiteSample(some), plainContrast(some.Cols), tolerance)
	return err
}

// Finish follows Approach, on all signals, which are white and in random order. It gives each component a contrast
// that suits it, and reports whether the descent on those has converged.
func (s *Search) Finish(ctx context.Context, signals kernel.Matrix[float32]) (converged bool, err error) {
	const tolerance = 0.2
	return s.descend(ctx, sample{Matrix: signals}, fittedContrast(signals, s.Rotation), tolerance)
}

// descend minimises c until no entry of its gradient exceeds tolerance standard errors.
func (s *Search) descend(ctx context.Context, signals sample, c contrast,
	tolerance float64) (converged bool, err error) {
	const shortenings = 4
	tolerance *= math.Sqrt(s.Sharing)
	var past memory
	here := momentsOf(signals, s.Rotation, c.sharpness)
	for step := 0; ctx.Err() == nil; step++ {
		if c.follow(here) {
			past = nil
		}
		before := c.slopeAt(here, signals.Rows)
		if before.largest <= tolerance || step == s.Steps {
			return before.largest <= tolerance, nil
		}
		s.Watch(step)

		// The slopes at the two ends of a step tell whether it went down, so log cosh is never needed.
		start, angles := s.Rotation, past.direction(before)
		limitTurn(angles, signals.Cols)
		for try := 0; ; try++ {
			s.Rotation = turned(start, angles)
			here = momentsOf(signals, s.Rotation, c.sharpness)
			after := c.slopeAt(here, signals.Rows)
			fall, rise := -floats.Dot(before.gradient, angles), floats.Dot(after.gradient, angles)
			if rise < 0.9*fall || try == shortenings {
				past = past.with(angles, floats.SubTo(after.gradient, after.gradient, before.gradient))
				break
			}
			floats.Scale(fall/(fall+rise), angles)
		}
	}
	return false, ctx.Err()
}

// memory holds the last few steps, the oldest first.
type memory []secant

// secant is a step, and the change of the gradient along it.
type secant struct{ step, change []float64 }

// with returns m after one more step. A step on which the contrast curved down teaches nothing.
func (m memory) with(step, change []float64) memory {
	const length = 7
	if floats.Dot(step, change) <= 0 {
		return m
	}
	return append(m[max(len(m)+1-length, 0):], secant{step: step, change: change})
}

// direction returns the step of L-BFGS, which starts from the slope's own curvature.
func (m memory) direction(s slope) []float64 {
	d, shares := slices.Clone(s.gradient), make([]float64, len(m))
	for i, past := range slices.Backward(m) {
		shares[i] = floats.Dot(past.step, d) / floats.Dot(past.step, past.change)
		floats.AddScaled(d, -shares[i], past.change)
	}
	floats.Div(d, s.curvature)
	for i, past := range m {
		floats.AddScaled(d, shares[i]-floats.Dot(past.change, d)/floats.Dot(past.step, past.change), past.step)
	}
	floats.Scale(-1, d)
	return d
}

// skew returns the r×r matrix that has the angle of the pair l < k at (l, k), and its negative at (k, l).
func skew(angles []float64, r int) *mat.Dense {
	out := mat.NewDense(r, r, nil)
	for k := range r {
		for l := range k {
			out.Set(l, k, angles[0])
			out.Set(k, l, -angles[0])
			angles = angles[1:]
		}
	}
	return out
}

// limitTurn shortens a step so that no component turns halfway to its neighbour's place.
func limitTurn(angles []float64, r int) {
	const furthest = math.Pi / 6
	if turn := slices.Max(kernel.ColumnNorms(skew(angles, r))); turn > furthest {
		floats.Scale(furthest/turn, angles)
	}
}

// turned returns rotation after a step.
func turned(rotation *mat.Dense, angles []float64) *mat.Dense {
	const smallestSingularValue, tolerance = 1, 1e-10
	r, _ := rotation.Dims()
	out := kernel.Product(rotation, skew(angles, r))
	out.Add(out, rotation)
	kernel.NewPolar[float64](r).Orthogonalize(kernel.View(out), smallestSingularValue, tolerance)
	return out
}
