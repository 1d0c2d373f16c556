package denoise

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/interp"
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
	levels, means := floats.Span(make([]float64, steps+1), 0, tableEnd), make([]float64, steps+1)
	for i, x := range levels {
		means[i] = meanPositivePart(x, sigma) - meanPositivePart(x-1, sigma)
	}
	var table interp.PiecewiseLinear
	_ = table.Fit(means, levels) // It never returns an error.
	// A search in that table for each sample would be slow, so it is read once at even steps.
	evenly := floats.Span(make([]float64, steps+1), means[0], means[steps])
	for i, mean := range evenly {
		evenly[i] = table.Predict(mean)
	}
	perMean := steps / (means[steps] - means[0])
	unclipDark := func(mean float64) float64 {
		if !(mean < means[steps]) {
			return mean
		}
		position := (mean - means[0]) * perMean
		if !(position > 0) {
			return 0
		}
		i := min(int(position), steps-1)
		return evenly[i] + (position-float64(i))*(evenly[i+1]-evenly[i])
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
