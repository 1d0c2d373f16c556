package denoise

import (
	"math"

	"github.com/patchdict/patchdict/internal/num/kernel"
)

// These limits were chosen on textures, on real and simulated stars, and on photos with each kind of noise.
const (
	// chanceExcess is how many times one measure of a σ may be another by chance.
	chanceExcess = 1.2
	// mostRise is how much stronger noise may be in fairly flat blocks than in very flat ones. It may be
	// mostJPEGRise after JPEG, which wipes most of it from the flattest.
	mostRise, mostJPEGRise = 1.12, 1.75
	// mostSkew is more than noise and the texture of most photos leave in faint blocks.
	mostSkew = 0.25
	// mostTilt is the largest tilt of a floor that counts as white.
	mostTilt = 1.4
)

// check keeps the estimate m if the flat blocks of s bear it out, and otherwise lowers it to
// the floor, which is ambiguous unless it is white.
func (m *Model) check(s sample, kind Kind) {
	const checkedBlocks, brightShare = 8192, 1.0 / 8
	sigma := m.spectra[0].sigma()
	blocks := s.blocks(0, m.Growth, m.colours)
	floor := findFloor(blocks, s.area)
	if m.Growth.Gain > 0 { // A growth that the picture feigns shows in the bright blocks alone.
		darkness := func(i int) float64 { return -float64(blocks.Row(i)[0] + blocks.Row(i)[blockArea-1]) }
		floor.sigma = min(floor.sigma, sigmaOf(lowest(patternPowers(blocks, &finestPattern), darkness, brightShare)))
	}
	if sigma <= max(chanceExcess*floor.sigma, leastSigma) {
		return
	}
	unclipped := s.withoutClipped(0, float32(s.img.Black), float32(s.img.White)) // Clipping skews noise.
	jpeg := m.showsJPEG(unclipped.first(checkedBlocks))
	if bearOut(unclipped.blocks(0, m.Growth, m.colours), sigma, jpeg) {
		return
	}
	if kind == Smeared { // The floor says nothing of smeared noise.
		m.Ambiguous = true
		return
	}
	// JPEG tilts every floor, but leaves it so low that removing it takes no texture.
	m.Ambiguous = !jpeg && floor.tilt > mostTilt
	m.fitFloor(s, kind)
}

// bearOut reports whether the flattest quarter of blocks holds noise of the given σ and nothing else.
// Noise is as strong there as in the very flattest blocks, while a texture varies. And noise is about
// symmetric, while faint stars and cracks lie on one side of their ground.
func bearOut(blocks kernel.Matrix[float32], sigma float64, jpeg bool) bool {
	const veryFlatShare, fairlyFlatShare = 0.02, 0.25
	coefficients := inDCT(blocks)
	veryFlat := estimateSpectrum(coefficients, veryFlatShare)
	fairlyFlat := estimateSpectrum(coefficients, fairlyFlatShare)
	excess := max(sigma/fairlyFlat.sigma(), fairlyFlat.middle()/veryFlat.middle())
	limit := mostRise
	if jpeg {
		limit = mostJPEGRise
	}
	return excess <= limit && math.Abs(skewOfFaint(blocks, coefficients, sigma)) <= mostSkew
}

// showsJPEG reports whether the finest pattern is clearly weaker in the blocks of JPEG's grid than elsewhere.
func (m Model) showsJPEG(s sample) bool {
	inFinest := func(s sample) float64 {
		return sigmaOf(patternPowers(s.blocks(0, m.Growth, m.colours), &finestPattern))
	}
	return chanceExcess*inFinest(s.onJPEGGrid()) < inFinest(s)
}

// skewOfFaint returns the skewness of the centred blocks that noise of the given σ could
// explain, and which would be flattened. It is 0 if they are too few to tell.
func skewOfFaint(blocks, coefficients kernel.Matrix[float32], sigma float64) float64 {
	const mostPower = 1.5 // In units of σ², this is nearly three deviations above white noise's.
	var squares, cubes, count float64
	for i, power := range bandPowers(coefficients, 1, finest) {
		if power < mostPower*sigma*sigma {
			mean := coefficients.Row(i)[0] / BlockSide
			for _, v := range blocks.Row(i) {
				d := float64(v - mean)
				squares, cubes, count = squares+d*d, cubes+d*d*d, count+1
			}
		}
	}
	if count < leastUsableShare*float64(blocks.Rows*blockArea) {
		return 0
	}
	return cubes / count / math.Pow(squares/count, 1.5)
}
