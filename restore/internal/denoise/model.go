package denoise

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/patchdict/patchdict/internal/num/random"
	"github.com/patchdict/patchdict/internal/raster"
)

// Kind says how noise varies with frequency and with brightness.
type Kind int

const (
	Auto    Kind = iota // Auto leaves the kind to be found from the image.
	White               // White noise is equally strong at every frequency and brightness.
	Smeared             // Smeared noise has a σ for each frequency.
	Photon              // Photon noise grows with the brightness, and may be smeared too.
)

func (k Kind) String() string { return [...]string{"auto", "white", "smeared", "photon"}[k] }

// leastTellingArea is the number of noisy pixels below which noise is taken to be
// white, since chance would too often make it look otherwise.
const leastTellingArea = 64 * 64

// Model describes the noise of one image, where white is 1.
type Model struct {
	// Kind is never Auto.
	Kind Kind
	// Growth is that of photon noise, and zero for the other kinds.
	Growth Growth
	// Ambiguous says that the noise cannot be told from the picture, so that even this estimate may hold texture.
	Ambiguous bool
	// spectra holds the spectrum of each plane, after the growth has been evened out.
	spectra []spectrum
	// colours says how the planes are made.
	colours colours
	// unit is the σ in the image that a σ of 1 in the spectra stands for.
	unit float64
	// flat marks the areas that hold no noise.
	flat flatMap
}

// WhiteModel returns the model of white noise that is all over img, with the given σ.
func WhiteModel(img *raster.Image, sigma float64) Model {
	img = withoutEqualChannels(img)
	m := Model{Kind: White, unit: 1, colours: findColours(img)}
	for range img.Channels {
		m.spectra = append(m.spectra, whiteSpectrum(sigma))
	}
	return m
}

// Estimate returns the model of the noise in img, which holds at least one block.
func Estimate(img *raster.Image, kind Kind, seed uint64) Model {
	img = withoutEqualChannels(img)
	m := Model{Kind: White, unit: 1, flat: findFlat(img)}
	noisy := drawSample(img, random.New(seed, random.Survey)).withoutFlat(m.flat)
	black, white := float32(img.Black), float32(img.White)
	unclipped := noisy.withoutClipped(barelyClipped, black, white)
	if kind == Auto && unclipped.area < leastTellingArea {
		kind = White
	}
	if kind == Photon || kind == Auto && grows(unclipped) {
		// A count of 0 is black without being clipped, and the dark blocks fix the floor.
		m.fitPhotons(noisy.withoutClipped(barelyClipped, white, white), unclipped)
	} else {
		m.colours = unclipped.colours(Growth{}, fineSigma)
		if m.fitSpectra(noisy.withoutClipped(partlyClipped, black, white), kind) {
			m.Kind = Smeared
		}
	}
	if unclipped.area >= leastTellingArea && !img.FlatIn(img.Bounds()) {
		m.check(unclipped, kind)
	}
	return m
}

// withoutEqualChannels returns img in grey if it has no colour. Three equal
// channels share one noise, which is not white in colour.
func withoutEqualChannels(img *raster.Image) *raster.Image {
	if img.Grey() {
		return raster.From(img, 1)
	}
	return img
}

// grows reports whether the noise in s clearly grows with the brightness.
func grows(s sample) bool {
	coefficients := inDCT(s.blocks(0, Growth{}, usualColours(s.img)))
	_, evident := fitGrowth(measureSteps(coefficients, bandPowers(coefficients, firstFine, finest), s.img.Channels))
	return evident
}

// fitSpectra sets the spectrum of each plane, and reports whether any is smeared.
// With Auto, what has smeared the brightness is taken to have smeared the colours too.
func (m *Model) fitSpectra(s sample, kind Kind) (anySmeared bool) {
	m.spectra = make([]spectrum, s.img.Channels)
	for k := range m.spectra {
		blocks := s.blocks(k, m.Growth, m.colours)
		coefficients := inDCT(blocks)
		white := estimateWhite(blocks, coefficients, s.area)
		m.spectra[k] = whiteSpectrum(white)
		smeared := anySmeared
		// The pattern of a clean drawing is as even as noise, but has no white part at all.
		if kind != White && !smeared && white > 0 {
			smeared = isSmeared(coefficients)
		}
		if smeared || kind == Smeared {
			anySmeared = true
			m.spectra[k] = estimateSpectrum(coefficients, flattestShare).raisedTowards(white)
		}
	}
	return anySmeared
}

// fitPhotons makes m a model of photon noise. The growth is fitted to the sample
// noisy, and the spectra to the part of it that is unclipped.
func (m *Model) fitPhotons(noisy, unclipped sample) {
	m.Kind = Photon
	coefficients := inDCT(noisy.blocks(0, Growth{}, usualColours(noisy.img)))
	m.Growth, _ = fitGrowth(measureSteps(coefficients, bandPowers(coefficients, firstFine, finest), noisy.img.Channels))
	m.colours = unclipped.colours(m.Growth, fineSigma)
	smearing := Auto
	if unclipped.area < leastTellingArea {
		smearing = White
	}
	m.fitSpectra(unclipped, smearing)
	sigma := m.Sigma()
	if m.Growth.Gain == 0 || sigma < leastSigma {
		m.Growth = Growth{Floor: sigma * sigma}
		return
	}
	// The line was fitted to the fine frequencies of the brightness. This brings it to a whole sample's variance.
	m.Growth = m.Growth.times(sigma * sigma)
	m.fitSpectra(unclipped, smearing)
	m.unit = m.Growth.sigmaAt(blockValues(coefficients, noisy.img.Channels))
}

// Planes returns the root mean square σ of each plane.
func (m Model) Planes() []float64 {
	sigmas := make([]float64, len(m.spectra))
	for k, s := range m.spectra {
		sigmas[k] = m.unit * s.sigma()
		if m.colours.strengths != alike {
			weights := m.colours.outOf(k)
			sigmas[k] *= floats.Norm(weights[:], 2)
		}
	}
	return sigmas
}

// Sigma returns the root mean square σ of all planes.
func (m Model) Sigma() float64 {
	variance := 0.0
	for _, sigma := range m.Planes() {
		variance += sigma * sigma / float64(len(m.spectra))
	}
	return math.Sqrt(variance)
}

// Scaled returns a model that is shaped like m, and has the given σ. If m has no
// noise, and so no shape, that is white noise.
func (m Model) Scaled(sigma float64) Model {
	own := m.Sigma()
	scaled := m
	scaled.spectra = make([]spectrum, len(m.spectra))
	if own < leastSigma {
		scaled.Growth, scaled.unit = Growth{}, 1
	}
	for k, s := range m.spectra {
		scaled.spectra[k] = whiteSpectrum(sigma)
		if own >= leastSigma {
			for atom := range s {
				scaled.spectra[k][atom] = s[atom] * sigma / own
			}
		}
	}
	return scaled
}
