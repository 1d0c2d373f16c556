package raster

import (
	"slices"

	"github.com/patchdict/patchdict/internal/parallel"
)

// samplesOf8 holds the sample of each 8-bit level. Looking it up is quicker than converting.
var samplesOf8 = func() (samples [256]float32) {
	for level := range samples {
		samples[level] = float32(level * step8)
	}
	return samples
}()

// Needs16 reports whether m would lose anything if it were drawn with 8 bits a sample.
func (m *Image) Needs16() bool {
	return slices.ContainsFunc(m.Pix, func(v float32) bool { return m.Shown(v)%step8 != 0 })
}

// RoundTo8 rounds every whole sample to the nearest that 8 bits hold.
func (m *Image) RoundTo8() {
	parallel.Each(m.Height, func(y int) {
		roundTo8(m.Row(y))
	})
}

func roundTo8(row []float32) {
	for i, v := range row {
		row[i] = Nearest(v*(1.0/step8)) * step8
	}
}

// Nearest returns the whole number that is nearest to v, which lies from 0 to White.
func Nearest(v float32) float32 {
	const rounder = 1 << 23 // A float32 of this size has no bits for a fraction.
	return float32(v+rounder) - rounder
}

// To8 returns the 8-bit sample nearest to v.
func To8(v uint16) uint8 { return uint8((uint32(v) + step8/2) / step8) }
