package denoise

import (
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/num/random"
	"github.com/patchdict/patchdict/internal/raster"
)

// isVivid reports whether the colour differences of img hold nearly as much detail as its brightness,
// as where each channel shows another dye. In a photo they hold up to a tenth of it.
func (m Model) isVivid(img *raster.Image) bool {
	const (
		// Detail is what the frequencies up to coarse hold beyond the noise, which is measured from fine on.
		coarse, fine = 3, 10
		// vividShare is a share of the brightness's detail.
		vividShare = 0.5
	)
	if img.Channels == 1 {
		return false
	}
	s := drawSample(img, random.New(0, random.Survey)).first(4 * colourBlocks)
	power := func(coefficients kernel.Matrix[float32], low, high int) float64 {
		return stat.Mean(bandPowers(coefficients, low, high), nil)
	}
	var detail, noise [3]float64
	for k, sigmas := range m.spectra {
		// The model gives only the shape of the noise, since clipping makes it weaker than is stated.
		shape := kernel.Single(kernel.AsRow(sigmas[:]))
		coefficients := inDCT(s.blocks(k, m.Growth, m.colours))
		if finePart := power(shape, fine, finest); finePart > 0 {
			noise[k] = power(coefficients, fine, finest) * power(shape, 1, coarse) / finePart
		}
		detail[k] = power(coefficients, 1, coarse) - noise[k]
	}
	chance := 0.02 + 10/math.Sqrt(s.area) // This share of the noise may be left when it is taken off.
	if !m.spectra[1].white() || !m.spectra[2].white() {
		chance = 1 // The coarse part of smeared noise is known only roughly.
	}
	return detail[1]+detail[2] > max(2*vividShare*detail[0], chance*(noise[1]+noise[2]))
}

// inChannels returns the model of the same noise with a plane for each channel.
func (m Model) inChannels() Model {
	var pooled spectrum
	for atom := range pooled {
		for _, sigmas := range m.spectra {
			pooled[atom] = math.Hypot(pooled[atom], sigmas[atom]/sqrt3)
		}
	}
	m.colours.axes = unmixed.axes
	m.spectra = []spectrum{pooled, pooled, pooled}
	return m
}
