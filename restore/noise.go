package restore

import (
	"math"
	"math/rand/v2"
	"sort"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/patchdict/patchdict/internal/kernel"
	"github.com/patchdict/patchdict/patches"
)

// estimateNoise returns the standard deviation of white noise in p, by Chen,
// Zhu and Heng, "An Efficient Statistical Method for Image Noise Level
// Estimation". A picture takes up few directions of its patches' covariance. The
// other eigenvalues scatter evenly about σ², so the largest are dropped until
// the mean of the rest is no more than their median.
func estimateNoise(p plane, rng *rand.Rand) float64 {
	across, down := p.width-2*margin, p.height-2*margin
	length := min(side, max(2, int(math.Sqrt(float64(across*down))/8))) // there must be many more patches than pixels in one
	n, count := length*length, min(1<<15, 2*across*down)
	sample := kernel.New[float32](count, n)
	for i := range count {
		p.patch(sample.Row(i), 1, (margin+rng.IntN(down-length+1))*p.width+margin+rng.IntN(across-length+1), length)
	}
	y := patches.Center(sample.Transposed().Dense())
	var eigen mat.EigenSym
	if !eigen.Factorize(mat.NewSymDense(n, kernel.Product(y, y.T()).RawMatrix().Data), false) {
		return 0
	}
	values := eigen.Values(nil)[1:] // ascending; centring made the first zero
	for len(values) > 1 && 2*sort.SearchFloat64s(values, stat.Mean(values, nil)) > len(values) {
		values = values[:len(values)-1]
	}
	return min(math.Sqrt(max(stat.Mean(values, nil), 0)/float64(count)), 1.25*finestDetail(sample, length))
}

// finestDetail is Donoho's estimate of σ, from the median of a diagonal
// difference. Texture inflates it, so it serves as a bound: for a clean drawing,
// whose patches take up most directions, it is 0.
func finestDetail(patches kernel.Matrix[float32], length int) float64 {
	details := make([]float64, patches.Rows)
	for i := range details {
		p := patches.Row(i)
		details[i] = math.Abs(float64(p[0]-p[1]-p[length]+p[length+1])) / 2
	}
	sort.Float64s(details)
	return details[len(details)/2] / 0.6745
}

// unclip returns the inverse of x ↦ E[clip(x + noise)] on 0..1. A file cuts
// noise off at black and white, which lifts the mean of shadows by up to 0.4σ,
// and an average of noisy samples keeps that bias.
func unclip(sigma float64) func(float64) float64 {
	const steps = 1024
	above := func(x float64) float64 { // E[max(x + noise, 0)]
		t := x / sigma
		return x*math.Erfc(-t/math.Sqrt2)/2 + sigma*math.Exp(-t*t/2)/math.Sqrt(2*math.Pi)
	}
	// The lower half, finely near black; the upper is its mirror image.
	reach := min(0.5, 5*sigma)
	means := make([]float64, steps+1)
	for i := range means {
		x := reach * float64(i) / steps
		means[i] = above(x) - above(x-1)
	}
	lower := func(mean float64) float64 {
		if mean >= means[steps] {
			return mean
		} else if mean <= means[0] {
			return 0
		}
		i := sort.SearchFloat64s(means, mean)
		return reach * (float64(i) - (means[i]-mean)/(means[i]-means[i-1])) / steps
	}
	return func(mean float64) float64 {
		if mean > 0.5 {
			return 1 - lower(1-mean)
		}
		return lower(mean)
	}
}
