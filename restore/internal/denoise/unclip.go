package denoise

import (
	"math"
	"sort"
)

// unclipper returns the inverse of x ↦ E[clip(x + noise)] on 0..1. A file cuts
// noise off at black and white, which lifts the mean of shadows by up to 0.4σ,
// and an average of noisy samples keeps that bias.
func unclipper(sigma float64) func(mean float64) float64 {
	const (
		steps        = 1024 // the table is interpolated linearly between them
		biasedSigmas = 5    // further from black than this, the bias is below 10⁻⁷σ
	)
	// The table covers the dark half only, of which the bright half is the mirror image.
	tableEnd := min(0.5, biasedSigmas*sigma)
	means := make([]float64, steps+1)
	for i := range means {
		x := tableEnd * float64(i) / steps
		means[i] = meanPositivePart(x, sigma) - meanPositivePart(x-1, sigma)
	}
	// The levels are tabulated again at evenly spaced means, which need no search.
	darkest, perMean := means[0], steps/(means[steps]-means[0])
	table := make([]float64, steps+2) // Rounding may lead one step too far.
	for i := range table {
		mean := darkest + float64(i)/perMean
		above := min(max(sort.SearchFloat64s(means, mean), 1), steps)
		overshoot := (means[above] - mean) / (means[above] - means[above-1]) // in steps
		table[i] = tableEnd * (float64(above) - overshoot) / steps
	}
	unclipDark := func(mean float64) float64 {
		if !(mean < means[steps]) {
			return mean
		}
		if mean <= darkest {
			return 0
		}
		position := (mean - darkest) * perMean
		i := int(position)
		return table[i] + (position-float64(i))*(table[i+1]-table[i])
	}
	return func(mean float64) float64 {
		if mean > 0.5 {
			return 1 - unclipDark(1-mean)
		}
		return unclipDark(mean)
	}
}

// meanPositivePart returns E[max(x + noise, 0)] for Gaussian noise.
func meanPositivePart(x, sigma float64) float64 {
	t := x / sigma
	return x*math.Erfc(-t/math.Sqrt2)/2 + sigma*math.Exp(-t*t/2)/math.Sqrt(2*math.Pi)
}
