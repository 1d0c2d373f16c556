package null

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// Character says how a component differs from Gaussian noise.
type Character int

// The characters.
const (
	LikeNoise Character = iota
	Sparser
	Flatter
)

// Characters judges components that were found together, each a list of its values in the order of time. The
// figure is a component's mean size over its root mean square, and that of noise is computed.
func Characters(components [][]float64) []Character {
	const (
		ofNoise = 0.7979 // This is √(2/π).
		spread  = 0.2125 // This is √(1 − 3/π).
	)
	if len(components) == 0 {
		return nil
	}
	sizes, allSizes := make([]float64, len(components[0])), make([]float64, len(components[0]))
	for _, x := range components {
		setSizes(sizes, x)
		floats.Add(allSizes, sizes)
	}
	characters := make([]Character, len(components))
	for k, x := range components {
		setSizes(sizes, x)
		flatness := stat.Mean(sizes, nil)
		if flatness == 0 {
			continue
		}
		// A hum has an endless memory by its spectrum, and yet all its stretches are alike.
		const margin = 4
		memory := max(min(Memory(x), margin*varianceByStretches(sizes, flatness)/(spread*spread)), 1)
		moments := float64(len(x)) / memory
		steady := Trial{Figure: flatness, Noise: ofNoise, Spread: spread, Tested: moments,
			Fitted: float64(len(components)) / moments}
		swelling, swell := steady, sharedSwell(sizes, allSizes)
		swelling.Noise /= math.Sqrt(swell)
		swelling.Spread *= swell
		switch {
		case swelling.Below():
			characters[k] = Sparser
		case steady.Above():
			characters[k] = Flatter
		}
	}
	return characters
}

// setSizes sets sizes to those of x, in units of its root mean square.
func setSizes(sizes, x []float64) {
	scale := 0.0
	if length := floats.Norm(x, 2); length > 0 {
		scale = math.Sqrt(float64(len(x))) / length
	}
	for i, v := range x {
		sizes[i] = scale * math.Abs(v)
	}
}

// sharedSwell returns E[s²]/E[s]² of a strength s that one component shares with the others. That is 1 for independent
// sources, however sparse. allSizes holds the sums over all components, this one included.
func sharedSwell(sizes, allSizes []float64) float64 {
	own := floats.Sum(sizes)
	others := floats.Sum(allSizes) - own
	if others <= 0 {
		return 1
	}
	together := floats.Dot(sizes, allSizes) - floats.Dot(sizes, sizes)
	return max(together*float64(len(sizes))/(own*others), 1)
}

// varianceByStretches returns the variance of the flatness, times the number of moments, as long stretches show it.
func varianceByStretches(sizes []float64, flatness float64) float64 {
	const stretches = 16
	length := len(sizes) / stretches
	if length == 0 {
		return math.Inf(1)
	}
	var pulls [stretches]float64
	for i := range pulls {
		stretch := sizes[i*length:][:length]
		pulls[i] = floats.Sum(stretch) - flatness/2*floats.Dot(stretch, stretch)
	}
	return stat.Variance(pulls[:], nil) / float64(length)
}

// Memory returns how many moments of Gaussian noise with the spectrum of x tell as much of its shape as one
// independent moment does. That is the sum of the fourth powers of its correlations with itself, over all lags.
func Memory(x []float64) float64 {
	mean := stat.Mean(x, nil)
	centred := make([]float64, len(x))
	for i, v := range x {
		centred[i] = v - mean
	}
	energy, memory := floats.Dot(centred, centred), 1.0
	for lag := 1; lag < len(x)/4 && energy > 0; {
		step := 1 + lag/6 // A long lag stands for its neighbours.
		correlation := floats.Dot(centred[lag:], centred[:len(x)-lag]) / energy
		memory += 2 * float64(step) * math.Pow(correlation, 4)
		lag += step
	}
	return memory
}
