package orthogonal

import (
	"math"
	"slices"

	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/num/random"
)

// retraction brings a basis X back towards the orthogonal matrices after a step, by
// Newton–Schulz iteration. Unlike kernel.Polar it spends no product on a check: it follows the
// range of the singular values, and leaves a narrow range to a later step.
type retraction struct {
	// least is a lower bound on the singular values. A step lowers none of them.
	least float64
	// factor is a buffer for the matrix that multiplies X.
	factor kernel.Matrix[float32]
	// probes are random vectors, from which the largest singular value is sought.
	probes kernel.Group
	// probe, image and back are buffers for that search.
	probe, image, back kernel.Group
}

func newRetraction(n int) *retraction {
	r := &retraction{least: 1, factor: newSquare(n), probes: kernel.NewGroup(n)}
	r.probe, r.image, r.back = kernel.NewGroup(n), kernel.NewGroup(n), kernel.NewGroup(n)
	rng := random.New(0, random.Probes)
	for i := range r.probes {
		r.probes[i] = float32(rng.NormFloat64())
	}
	return r
}

// apply narrows the range of x's singular values, about 1, to the given width. It returns the
// result, in the memory of x or spare, and the other of the two.
func (r *retraction) apply(x, spare kernel.Matrix[float32], width float64) (basis, unused kernel.Matrix[float32]) {
	for largest := r.largestSingularValue(x); largest-r.least > width; {
		// Of all cubics a·σ − b·σ³, this one keeps least..largest nearest to 1. It is lowest
		// at the two ends, and has its peak between them.
		ratio := r.least*r.least + r.least*largest + largest*largest // This is a/b.
		ends := r.least * largest * (r.least + largest)
		peak := 2 * math.Pow(ratio/3, 1.5)
		b := 2 / (ends + peak)
		r.multiplyByCubic(spare, x, b*ratio, b)
		x, spare = spare, x
		r.least, largest = b*ends, b*peak
	}
	return x, spare
}

// multiplyByCubic sets out to X·(a·I − b·XᵀX).
func (r *retraction) multiplyByCubic(out, x kernel.Matrix[float32], a, b float64) {
	kernel.Mul(r.factor, x.Transposed(), x)
	for i := range r.factor.Rows {
		row := r.factor.Row(i)
		kernel.Scale(row, float32(-b))
		row[i] += float32(a)
	}
	kernel.Mul(out, x, r.factor)
}

// largestSingularValue estimates that of x, by power iteration on XᵀX − least²·I.
func (r *retraction) largestSingularValue(x kernel.Matrix[float32]) float64 {
	const (
		iterations = 3
		margin     = 1.25 // The iteration comes from below, and stops short by about this.
	)
	floor := r.least * r.least
	copy(r.probe, r.probes)
	for range iterations {
		r.probe.Normalize()
		r.image.Transform(x, r.probe)
		r.back.Transform(x.Transposed(), r.image)
		r.probe.Combine(kernel.All(1), r.back, kernel.All(float32(-floor)), r.probe)
	}
	squares := kernel.Dots(r.probe, r.probe)
	return math.Sqrt(floor + margin*math.Sqrt(float64(slices.Max(squares[:]))))
}
