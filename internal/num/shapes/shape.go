// Package shapes turns convolutional atoms into motifs, and finds where those occur.
//
// The places of an atom are not the occurrences of a thing. Several atoms may share one thing, one may show two, and
// each also stands, weakly, wherever it mends another. So the places only teach what to look for:
//
//  1. An atom's shape is the mean of the picture under its strong places. Each sample of it is trusted as far as those
//     places agree there, so whatever happens to stand beside the thing does not count.
//  2. A shape that is made of the shapes of smaller motifs joins those. Any other begins a motif.
//  3. The fit of a motif at a place is its correlation with the picture, weighed by that trust. It matches where it
//     fits nearly as well as it usually does, and better than it fits noise.
//  4. The matches are taken off the picture, the best first. One that is still there in its turn is an occurrence.
//  5. A motif joins more common ones if those match over nearly all its occurrences, and fit there about as well.
package shapes

import (
	"image"
	"math"
	"slices"

	"github.com/patchdict/patchdict/internal/num/kernel"
)

// Shape is what pictures look like at some places. Its samples are in the order of an atom's.
type Shape struct {
	// Mean has the length 1, and the trusted mean of each of its channels is 0.
	Mean []float32
	// Trust has an entry for each sample, above 0 and at most 1.
	Trust []float32
}

// core returns the mean as far as it is trusted.
func (s Shape) core() []float32 {
	core := make([]float32, len(s.Mean))
	for i, mean := range s.Mean {
		core[i] = s.Trust[i] * mean
	}
	return core
}

// use is a place at which a shape stands.
type use struct {
	canvas *canvas
	place  image.Point
	weight float32
}

// strongUses keeps the uses that have the prevailing sign, and at least half the typical weight. That is the median
// by squared weight, which the many weak places do not move. The weights that it returns are positive.
func strongUses(uses []use) []use {
	var positive, negative float32
	for _, u := range uses {
		positive, negative = positive+u.weight*max(u.weight, 0), negative+u.weight*min(u.weight, 0)
	}
	var weights []float32
	for i := range uses {
		if negative > positive {
			uses[i].weight *= -1
		}
		weights = append(weights, max(uses[i].weight, 0))
	}
	slices.Sort(weights)
	var typical, below float32
	for _, weight := range weights {
		if below < max(positive, negative)/2 {
			typical, below = weight, below+weight*weight
		}
	}
	return slices.DeleteFunc(uses, func(u use) bool { return u.weight < typical/2 })
}

// shapeUnder returns the shape at the uses, and gives them its weights. It reports whether they have any contrast.
func shapeUnder(uses []use) (s Shape, ok bool) {
	const rounds = 3 // The first weights are the lasso's, which vary with the neighbours.
	if len(uses) == 0 {
		return s, false
	}
	s.Trust = slices.Repeat([]float32{1}, len(uses[0].canvas.patch(uses[0].place)))
	for range rounds {
		if s, ok = fitShape(uses, s.Trust); !ok {
			return s, false
		}
		core := s.core()
		energy := kernel.Dot(core, s.Mean)
		for i, u := range uses {
			uses[i].weight = u.canvas.dot(u.place, core) / energy
		}
	}
	return s, true
}

// fitShape takes each patch, less its trusted mean, as its weight times one shape, and finds that by least squares.
func fitShape(uses []use, trust []float32) (s Shape, ok bool) {
	// Even where all uses agree, a sample is taken to vary by this share of the patches' mean square.
	const leastVariance = 0.05
	const flat = 1e-12 // This mean square is below one step of a 16-bit picture.
	products, squares := make([]float64, len(trust)), make([]float64, len(trust))
	channels, weights, meanSquare := uses[0].canvas.Channels, 0.0, 0.0
	for _, u := range uses {
		patch, weight := u.canvas.patch(u.place), float64(u.weight)
		centre(patch, trust, channels)
		for i, v := range patch {
			products[i] += weight * float64(v)
			squares[i] += float64(v) * float64(v)
		}
		weights += weight * weight
		meanSquare += float64(kernel.Dot(patch, patch)) / float64(len(patch))
	}
	if !(weights > 0 && meanSquare > flat*float64(len(uses))) {
		return s, false
	}
	// Few uses say little about how a sample varies, and then all samples are trusted alike.
	floor := meanSquare * (leastVariance + 1/float64(len(uses)))
	for i, product := range products {
		variance := max(squares[i]-product*product/weights, 0)
		s.Mean, s.Trust = append(s.Mean, float32(product/weights)), append(s.Trust, float32(floor/(variance+floor)))
	}
	kernel.Scale(s.Trust, 1/slices.Max(s.Trust))
	centre(s.Mean, s.Trust, channels)
	energy := float64(kernel.Dot(s.Mean, s.Mean))
	kernel.Scale(s.Mean, float32(1/math.Sqrt(energy)))
	return s, energy > 0
}

// centre takes the weighted mean off each channel of the samples.
func centre(samples, weights []float32, channels int) {
	for channel := range channels {
		var sum, total float64
		for i := channel; i < len(samples); i += channels {
			sum, total = sum+float64(weights[i])*float64(samples[i]), total+float64(weights[i])
		}
		for i := channel; i < len(samples); i += channels {
			samples[i] -= float32(sum / total)
		}
	}
}

// fitAt returns the correlation of the shape with the patch at a use, weighed by its trust.
func (s Shape) fitAt(u use) float64 {
	patch, core := u.canvas.patch(u.place), s.core()
	centre(patch, s.Trust, u.canvas.Channels)
	energy := kernel.Dot(Shape{patch, s.Trust}.core(), patch)
	if energy == 0 {
		return 0
	}
	return float64(kernel.Dot(core, patch)) / math.Sqrt(float64(energy)*float64(kernel.Dot(core, s.Mean)))
}
