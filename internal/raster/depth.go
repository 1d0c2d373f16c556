package raster

import (
	"math"
	"slices"
)

// Needs16 reports whether m would lose anything if it were drawn with 8 bits a sample.
func (m *Image) Needs16() bool {
	return slices.ContainsFunc(m.Pix, func(v float32) bool { return m.Shown(v)%step8 != 0 })
}

// RoundTo8 rounds every whole sample to the nearest that 8 bits hold.
func (m *Image) RoundTo8() {
	for i, v := range m.Pix {
		m.Pix[i] = float32(math.RoundToEven(float64(v*(1.0/step8)))) * step8
	}
}

// from8 returns the sample of an 8-bit level.
func from8(level uint8) float32 { return float32(int(level) * step8) }

// To8 returns the 8-bit sample nearest to v.
func To8(v uint16) uint8 { return uint8((uint32(v) + step8/2) / step8) }
