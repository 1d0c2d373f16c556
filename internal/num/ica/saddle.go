package ica

import (
	"math"

	"github.com/patchdict/patchdict/internal/num/kernel"
)

// LeaveSaddles turns by 45° each pair of components that is clearly less like noise that way, and reports whether there
// was one. Two sources that are mixed evenly have no gradient, so a descent may stop there. The signals are white.
func (s *Search) LeaveSaddles(signals kernel.Matrix[float32]) (turned bool) {
	const enough = 1 << 13 // This many signals show a saddle.
	r, some := signals.Cols, signals.RowRange(0, enough)
	z, squares := kernel.New[float32](r, some.Rows), kernel.New[float32](r, some.Rows)
	kernel.Mul(z, kernel.Single(s.Rotation.T()), some.Transposed())
	for i, v := range z.Data {
		squares.Data[i] = v * v
	}
	fourth, m := kernel.New[float32](r, r), float64(some.Rows)
	kernel.Mul(fourth, squares, squares.Transposed())
	taken := make([]bool, r)
	for k := range r {
		for l := range k {
			// The fourth moments pick the few pairs that are worth a look: those whose mean kurtosis would grow.
			before := (fourth.At(k, k)+fourth.At(l, l))/m/2 - 3
			after := before/2 + 1.5*(fourth.At(k, l)/m-1)
			if taken[k] || taken[l] || math.Abs(after) <= math.Abs(before) || !gainsByTurning(z.Row(k), z.Row(l)) {
				continue
			}
			for i := range r {
				a, b := s.Rotation.At(i, k), s.Rotation.At(i, l)
				s.Rotation.Set(i, k, (a+b)/math.Sqrt2)
				s.Rotation.Set(i, l, (a-b)/math.Sqrt2)
			}
			taken[k], taken[l], turned = true, true, true
		}
	}
	return turned
}

// gainsByTurning reports whether the mean sizes of the sum and the difference of two components lie further from that
// of noise than their own do, by more than chance.
func gainsByTurning(a, b []float32) bool {
	const ofNoise, scatter, errors = 0.7979, 0.2125, 3 // The scatter is a standard error, times the root of the count.
	var sizes, squares [4]float64
	for i := range a {
		for k, v := range [4]float32{a[i], b[i], a[i] + b[i], a[i] - b[i]} {
			sizes[k] += math.Abs(float64(v))
			squares[k] += float64(v * v)
		}
	}
	m := float64(len(a))
	distance := func(k int) float64 { return math.Abs(sizes[k]/math.Sqrt(m*squares[k]) - ofNoise) }
	return distance(2)+distance(3)-distance(0)-distance(1) > errors*scatter/math.Sqrt(m)
}
