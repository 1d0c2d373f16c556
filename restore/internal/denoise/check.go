package denoise

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/patchdict/patchdict/internal/num/kernel"
)

// These limits were chosen on simulated stars and beads, and on photos with each kind of noise.
const (
	// chanceExcess is how many times the finest pattern's σ that of white noise may be by chance.
	chanceExcess = 1.2
	// mildExcess is that ratio for noise that is smeared too little to be called so.
	mildExcess = 1.4
	// levelEnd is the ratio of the σ in the fine and in the finest pattern below which a
	// spectrum ends level. Those of smeared noise and of JPEG fall by 1.2 or more.
	levelEnd = 1.15
	// someSkew is more than the texture of most photos leaves in faint blocks, and muchSkew more than any did.
	someSkew, muchSkew = 0.25, 0.6
)

// takesSignal reports whether what m would remove from s looks like the picture. That
// happens where few blocks are flat, as in a crowded field of stars. It has two signs:
// white noise is as strong in the finest pattern as anywhere, and all noise is about
// symmetric, while faint stars lie on one side of their sky.
func (m Model) takesSignal(s sample, kind Kind) bool {
	const checkedBlocks, brightShare = 8192, 1.0 / 8
	blocks := s.first(checkedBlocks).blocks(0, m.Growth, m.colours)
	coefficients, sigma := inDCT(blocks), m.spectra[0].sigma()
	powers := patternPowers(blocks, &finestPattern)
	inFinest, skew := sigmaOf(powers), skewOfFaint(blocks, coefficients, sigma)

	smeared := slices.ContainsFunc(m.spectra, func(s spectrum) bool { return !s.white() })
	// JPEG wipes the finest pattern from its own blocks. Whoever asks for white noise may know of such a loss.
	wiped := 2*sigmaOf(patternPowers(s.onJPEGGrid().blocks(0, m.Growth, m.colours), &finestPattern)) < inFinest
	if !smeared && !wiped && kind != White {
		// A growth that the picture feigns shows in the bright blocks alone.
		darkness := func(i int) float64 { return -float64(coefficients.Row(i)[0]) }
		excess := sigma / min(inFinest, sigmaOf(lowest(powers, darkness, brightShare)))
		// Among unequal channels, the first plane is mostly the cleanest, which has the most to lose.
		suspect := math.Abs(skew) > someSkew || m.colours.strengths != alike
		return excess > mildExcess || suspect && excess > chanceExcess
	}
	if m.Kind != Photon { // Evening out a growth may itself leave a negative skew.
		skew = math.Abs(skew)
	}
	// A level end looks like white noise under a picture.
	level := sigmaOf(patternPowers(blocks, &finePattern)) < levelEnd*inFinest
	suspect := skew > someSkew || skew > 0 && m.Crowded && !wiped
	return sigma > chanceExcess*inFinest && (skew > muchSkew || level && suspect)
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

// fitCautiously makes m the noise that the finest pattern shows in the flattest blocks of
// s. It is not smeared, and only grows if kind allows that.
func (m *Model) fitCautiously(s sample, kind Kind) {
	// Where the noise lies in the colours, a growth in the brightness is the picture's.
	inColours := len(m.spectra) > 1 && leastImbalance*m.spectra[0].sigma() < m.spectra[1].sigma()
	m.Kind, m.Growth, m.unit = White, Growth{}, 1
	if kind == Photon || kind != White && !inColours {
		blocks := s.blocks(0, Growth{}, usualColours(s.img))
		coefficients := inDCT(blocks)
		growth := slowestGrowth(measureSteps(coefficients, patternPowers(blocks, &finestPattern), s.img.Channels))
		m.Growth = growth.times(1 / (medianAbsNormal * medianAbsNormal))
		if m.Growth.Gain > 0 {
			m.unit = m.Growth.sigmaAt(blockValues(coefficients, s.img.Channels))
		}
	}
	if m.Growth.Gain > 0 || kind == Photon {
		m.Kind = Photon
	}
	m.colours = s.colours(m.Growth, finestSigma)
	for k := range m.spectra {
		m.spectra[k] = whiteSpectrum(finestSigma(s.blocks(k, m.Growth, m.colours)))
	}
}

// finestSigma returns the σ of white noise, from the finest pattern in the flattest quarter of blocks.
func finestSigma(blocks kernel.Matrix[float32]) float64 {
	coarse := bandPowers(inDCT(blocks), 1, firstFine-1)
	return sigmaOf(lowest(patternPowers(blocks, &finestPattern), func(i int) float64 { return coarse[i] }, 0.25))
}

// slowestGrowth returns the least steep line from the darkest steps to one with a clearly
// larger variance, or no growth if the brightest has none. What a picture adds to the steps
// makes them steeper, and never flatter.
func slowestGrowth(steps []step) (slowest Growth) {
	const dark = 3
	if len(steps) <= dark {
		return Growth{}
	}
	var base step
	for _, s := range steps[:dark] {
		base = step{base.value + s.value/dark, base.variance + s.variance/dark}
	}
	for _, s := range slices.Backward(steps[dark:]) {
		if s.variance < leastGrowth*base.variance || s.value <= base.value {
			break
		}
		if gain := (s.variance - base.variance) / (s.value - base.value); slowest.Gain == 0 || gain < slowest.Gain {
			slowest = Growth{Gain: gain, Floor: base.variance - gain*base.value}
		}
	}
	return slowest
}

// finestPattern and finePattern are the seventh and the third difference along both sides,
// of unit length. They fade towards their rims, so that far less of a smooth picture leaks
// into them than into the finest atoms of the DCT.
var (
	finestPattern = outerSquare([BlockSide]float64{1, -7, 21, -35, 35, -21, 7, -1})
	finePattern   = outerSquare([BlockSide]float64{0, 0, 1, -3, 3, -1, 0, 0})
)

// outerSquare returns the block of unit length whose rows and columns are multiples of side.
func outerSquare(side [BlockSide]float64) kernel.Block {
	return tabulate(func(y, x int) float64 { return side[y] * side[x] / floats.Dot(side[:], side[:]) })
}

// patternPowers returns the square of each block's inner product with pattern.
func patternPowers(blocks kernel.Matrix[float32], pattern *kernel.Block) []float64 {
	powers := make([]float64, blocks.Rows)
	for i := range powers {
		product := float64(kernel.Dot(blocks.Row(i), pattern[:]))
		powers[i] = product * product
	}
	return powers
}

// sigmaOf returns the σ of Gaussian noise, from the median of its squares.
func sigmaOf(powers []float64) float64 { return math.Sqrt(median(powers)) / medianAbsNormal }

// lowest returns the given share of values whose keys are the lowest. It returns at least one.
func lowest(values []float64, key func(i int) float64, share float64) (kept []float64) {
	limit := quantile(len(values), key, share)
	for i, v := range values {
		if !(key(i) > limit) {
			kept = append(kept, v)
		}
	}
	return kept
}
