// Package null holds a figure against what noise earns. Every verdict on a dictionary goes by [Trial].
//
// The noise keeps what is no structure: the size of the data, its spectrum, its memory from one moment
// to the next, and its local strength.
package null

import (
	"math"

	"gonum.org/v1/gonum/stat"
)

// Trial holds any figure that is not negative, such as a cost, beside the same figure of noise.
// The zero value claims nothing.
type Trial struct {
	// Figure is that of the data, and Noise what noise earns on average.
	Figure, Noise float64
	// Spread is the standard deviation of the figure of one independent sample of noise.
	Spread float64
	// Tested is the number of independent samples that Figure is the mean of.
	Tested float64
	// Fitted is the number of values that were fitted to the tested data, for each independent sample that they were
	// fitted to. It is 0 if learning has seen nothing of that data.
	Fitted float64
}

// OfDraws holds a figure of data that learning has not seen against the figures of several draws of as much noise.
func OfDraws(figure float64, draws []float64) Trial {
	mean, deviation := stat.MeanStdDev(draws, nil)
	count := float64(len(draws))
	return Trial{Figure: figure, Noise: mean, Spread: deviation, Tested: count / (count + 1)}
}

// Below reports whether the figure is lower than noise would come.
func (t Trial) Below() bool { return t.Tested > 0 && t.Noise-t.Figure > t.doubt() }

// Above reports whether the figure is higher than noise would come.
func (t Trial) Above() bool { return t.Tested > 0 && t.Figure-t.Noise > t.doubt() }

// doubt returns how far noise may stray from its mean figure: by chance, and because a search
// over p values finds a figure that lies about √(2p) standard errors out.
func (t Trial) doubt() float64 {
	const errors = 3
	const leastShare = 0.02 // No model of noise is closer than this to real noise.
	return max(t.Spread*(errors/math.Sqrt(t.Tested)+math.Sqrt(2*t.Fitted)), leastShare*t.Noise)
}
