package inpaint

import (
	"cmp"
	"math"
	"slices"
)

const (
	// mostMeasured is about the most pixels from which the contrast is measured.
	mostMeasured = 1 << 15
	// outlierShare is the share of the samples at each end that the contrast leaves
	// out, so that a star or a hot pixel does not set it.
	outlierShare = 0.005
	// farthest is the most contrasts that a value lies from the middle. It keeps
	// sums of squares within float32.
	farthest = 1e9
)

// units turn samples into values, in which the known pixels span about −½ to ½.
type units struct {
	middle   float64 // middle is the sample whose value is 0.
	contrast float64 // contrast is the difference of two samples whose values differ by 1.
}

// measureUnits returns the units of the known pixels of h.
func measureUnits(h Holed) units {
	known := 0
	for _, missing := range h.Missing {
		if !missing {
			known++
		}
	}
	step := known/mostMeasured | 1 // An even step would often stay in a few columns.
	var samples []float32
	least, largest := float32(math.MaxFloat32), float32(-math.MaxFloat32)
	skip := 0
	for pixel, missing := range h.Missing {
		if missing {
			continue
		}
		channels := h.Pix[pixel*h.Channels:][:h.Channels]
		for _, sample := range channels {
			least, largest = min(least, sample), max(largest, sample)
		}
		if skip == 0 {
			samples = append(samples, channels...)
			skip = step
		}
		skip--
	}
	slices.Sort(samples)
	outliers := int(outlierShare * float64(len(samples)))
	low, high := float64(samples[outliers]), float64(samples[len(samples)-1-outliers])
	// A drawing on a plain ground may have all its contrast in the outliers, and a flat image has none.
	return units{middle: (low + high) / 2, contrast: cmp.Or(high-low, float64(largest)-float64(least), 1)}
}

// value returns the value of a sample.
func (u units) value(sample float32) float32 {
	return float32(clamp((float64(sample)-u.middle)/u.contrast, farthest))
}

// sample undoes value.
func (u units) sample(value float32) float32 {
	return float32(clamp(u.middle+float64(value)*u.contrast, math.MaxFloat32))
}

// clamp returns the number from −limit to limit that is nearest to v.
func clamp(v, limit float64) float64 { return min(max(v, -limit), limit) }
