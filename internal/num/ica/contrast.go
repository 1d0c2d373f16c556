package ica

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/sys/parallel"
)

// sample holds signals, one a row.
type sample struct {
	kernel.Matrix[float32]
	// whitening is nil if they are white.
	whitening *mat.Dense
}

// whiteSample returns some of the white signals with a whitening of their own. Their chance
// correlations would otherwise give a contrast with both signs false minima.
func whiteSample(some kernel.Matrix[float32]) sample {
	const faintest = 0.1 // A direction that the sample has nearly missed is not made up for.
	var eigen mat.EigenSym
	if !eigen.Factorize(mat.NewSymDense(some.Cols, kernel.Gram(some.T()).RawMatrix().Data), true) {
		return sample{Matrix: some}
	}
	var vectors, scaled mat.Dense
	eigen.VectorsTo(&vectors)
	scaled.Apply(func(_, k int, v float64) float64 {
		return v / math.Sqrt(max(eigen.RawValues()[k]/float64(some.Rows), faintest))
	}, &vectors)
	return sample{Matrix: some, whitening: kernel.Product(&scaled, vectors.T())}
}

// moments holds what one pass over the signals says of the components z, given the
// response φₖ(z) = tanh(sₖ·z) of each.
type moments struct {
	// products holds the mean of zₗ·φₖ(zₖ) at (l, k).
	products *mat.Dense
	// excess is the mean of φₖ′ − zₖ·φₖ. It is 0 for Gaussian noise, positive for a
	// component that is sparser, and negative for one that is flatter.
	excess []float64
	// noise is the variance of the part of φₖ that is not linear in zₖ.
	noise []float64
}

// momentsOf makes a pass over signals, with the given sₖ.
func momentsOf(signals sample, rotation *mat.Dense, sharpness []float64) moments {
	if signals.whitening != nil {
		rotation = kernel.Product(signals.whitening, rotation)
	}
	r, m := signals.Cols, float64(signals.Rows)
	var sharpened mat.Dense
	sharpened.Apply(func(_, k int, v float64) float64 { return v * sharpness[k] }, rotation)
	sums := responseSums(signals.Matrix, kernel.Single(&sharpened))
	products := kernel.Product(rotation.T(), sums.RowRange(0, r))
	products.Scale(1/m, products)
	out := moments{products: products, excess: make([]float64, r), noise: make([]float64, r)}
	for k := range r {
		linear, square := products.At(k, k), sums.At(r, k)/m
		out.excess[k] = sharpness[k]*(1-square) - linear
		out.noise[k] = max(square-linear*linear, 1e-6) // Two values alone would leave no noise.
	}
	return out
}

// responseSums returns Σ y·tanh(yᵀq) for each column q of filters, and in one more row Σ tanh²(yᵀq).
func responseSums(signals, filters kernel.Matrix[float32]) kernel.Matrix[float64] {
	const jobs, run = 8, 1152 // A run stays in the second-level cache, and is summed in float32.
	r := signals.Cols
	groups := make([]kernel.Group, kernel.Groups(r))
	for g := range groups {
		groups[g] = kernel.NewGroup(r)
		groups[g].SetColumns(filters.ColRange(g*kernel.Lanes, kernel.Lanes))
	}
	sums := make([]kernel.Matrix[float64], min(jobs, (signals.Rows+run-1)/run))
	parallel.EachOf(r*signals.Rows, len(sums), func(job int) {
		sums[job] = kernel.New[float64](r+1, len(groups)*kernel.Lanes)
		part := kernel.NewGroup(r + 1)
		for first := job * run; first < signals.Rows; first += jobs * run {
			for g, group := range groups {
				squares := part[:r*kernel.Lanes].CorrelateTanh(signals.RowRange(first, run), group)
				copy(part[r*kernel.Lanes:], squares[:])
				for i, v := range part {
					sums[job].Row(i / kernel.Lanes)[g*kernel.Lanes+i%kernel.Lanes] += float64(v)
				}
			}
		}
	})
	for _, sum := range sums[1:] {
		floats.Add(sums[0].Data, sum.Data)
	}
	return sums[0].ColRange(0, r)
}

// contrast is the objective Σₖ cₖ·mean(log cosh(sₖ·zₖ))/sₖ.
type contrast struct {
	// sharpness holds the sₖ, and weight the cₖ.
	sharpness, weight []float64
	// follows says that each weight is ±1, and follows the sign of its component's excess.
	follows bool
}

// plainContrast serves any r components, of which nothing is known yet.
func plainContrast(r int) contrast {
	return contrast{sharpness: slices.Repeat([]float64{1}, r), weight: make([]float64, r), follows: true}
}

// follow sets the weights that follow the moments, and reports whether any has changed.
func (c contrast) follow(m moments) (changed bool) {
	for k, excess := range m.excess {
		if sign := math.Copysign(1, excess); c.follows && sign != c.weight[k] {
			c.weight[k], changed = sign, true
		}
	}
	return changed
}

// fittedContrast gives each component the sharpness and the weight under which its
// estimate scatters least. That scatter is about noise/excess².
func fittedContrast(signals kernel.Matrix[float32], rotation *mat.Dense) contrast {
	const enough = 1 << 15 // This many signals tell the sharpness.
	r := signals.Cols
	c := contrast{sharpness: make([]float64, r), weight: make([]float64, r)}
	best := slices.Repeat([]float64{-1}, r)
	some := sample{Matrix: signals}
	if signals.Rows > enough {
		some = whiteSample(signals.RowRange(0, enough))
	}
	for _, s := range []float64{0.5, 1, 2, 4} {
		m := momentsOf(some, rotation, slices.Repeat([]float64{s}, r))
		for k, excess := range m.excess {
			if precision := excess * excess / m.noise[k]; precision > best[k] {
				best[k], c.sharpness[k], c.weight[k] = precision, s, excess/m.noise[k]
			}
		}
	}
	return c
}

// slope describes a contrast near one rotation. Each list has an entry for each pair of components.
type slope struct {
	// gradient holds the derivative by the angle of the pair.
	gradient []float64
	// curvature holds the second derivative, as it would be if the components were independent.
	curvature []float64
	// largest is the largest entry of the gradient, in its own standard errors.
	largest float64
}

// slopeAt returns the slope of c, given the moments of count signals.
func (c contrast) slopeAt(m moments, count int) (s slope) {
	const leastCurvature = 0.01 // Two Gaussian components have none.
	for k, ck := range c.weight {
		for l, cl := range c.weight[:k] {
			gradient := ck*m.products.At(l, k) - cl*m.products.At(k, l)
			variance := max(ck*ck*m.noise[k]+cl*cl*m.noise[l], leastCurvature) / float64(count)
			s.gradient = append(s.gradient, gradient)
			s.curvature = append(s.curvature, max(ck*m.excess[k]+cl*m.excess[l], leastCurvature))
			s.largest = max(s.largest, math.Abs(gradient)/math.Sqrt(variance))
		}
	}
	return s
}
