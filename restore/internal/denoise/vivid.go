package denoise

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/num/random"
	"github.com/patchdict/patchdict/internal/raster"
)

// isVivid reports whether the colour differences of img hold much detail beside its brightness,
// as where each channel shows another dye. In a photo they hold up to a tenth of it.
func (m Model) isVivid(img *raster.Image) bool {
	const (
		// Detail is what the frequencies up to coarse hold beyond the noise, which is measured from fine on.
		coarse, fine = 3, 10
		// vividShare is a share of the brightness's detail.
		vividShare = 0.35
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
		coefficients := inDCT(s.blocks(k, m.Growth, opponent))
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

// inChannels returns the model of the same noise with a plane for each channel of img.
func (m Model) inChannels(img *raster.Image) Model {
	spectra := make([]spectrum, img.Channels)
	for c := range spectra {
		for k, sigmas := range m.spectra {
			for atom, sigma := range sigmas {
				spectra[c][atom] = math.Hypot(spectra[c][atom], sigma*float64(m.colours.axes[k][c]))
			}
		}
	}
	// The opponent colours even out small differences between the channels' noise, and these planes do not.
	if s := noisySample(img); m.colours.strengths == alike && s.area >= leastTellingArea {
		var sigmas [3]float64
		for c := range sigmas {
			sigmas[c] = finestSigma(s.blocks(c, m.Growth, unmixed))
		}
		if low, high := slices.Min(sigmas[:]), slices.Max(sigmas[:]); high > chanceExcess*low && low > leastSigma {
			for c, sigma := range sigmas {
				floats.Scale(sqrt3*sigma/floats.Norm(sigmas[:], 2), spectra[c][:])
			}
		}
	}
	m.colours.axes, m.spectra = unmixed.axes, spectra
	return m
}
