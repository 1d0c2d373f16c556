package denoise

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/restore/internal/oriented"
)

// floor is what the flattest blocks hold at the finest frequencies, where a picture adds least to its noise.
type floor struct {
	// sigma is the σ in the finest pattern. White noise can be no stronger.
	sigma float64
	// tilt is the larger σ of finestAcross and finestDown, over sigma. It is 1 for white noise.
	tilt float64
}

// findFloor returns the floor of blocks that were drawn from the given number of pixels.
func findFloor(blocks kernel.Matrix[float32], area float64) floor {
	// The fewer blocks are measured, the flatter they are. These limits leave enough of them to tell.
	const measuredArea, leastShare, mostShare = 8192, 0.04, 0.25
	share := min(max(measuredArea/area, leastShare), mostShare)
	both := patternPowers(blocks, &finestPattern)
	across, down := patternPowers(blocks, &finestAcross), patternPowers(blocks, &finestDown)
	powers := bandPowers(inDCT(blocks), 1, finest)
	// The patterns have no say in which blocks are flattest, which would bias them.
	others := func(i int) float64 { return oriented.DetailAtoms*powers[i] - both[i] - across[i] - down[i] }
	inFlattest := func(powers []float64) float64 { return sigmaOf(lowest(powers, others, share)) }
	sigma := inFlattest(both)
	return floor{sigma: sigma, tilt: max(inFlattest(across), inFlattest(down)) / max(sigma, leastSigma)}
}

// fitFloor makes m the floor of s. It is not smeared, and only grows if kind allows that.
func (m *Model) fitFloor(s sample, kind Kind) {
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
		m.spectra[k] = whiteSpectrum(findFloor(s.blocks(k, m.Growth, m.colours), s.area).sigma)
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

// finestPattern is the seventh difference along both sides of a block. finestAcross and finestDown
// are that difference along one side, and smooth along the other. All fade towards their rims, so
// that far less of a smooth picture leaks into them than into the finest atoms of the DCT.
var (
	difference    = [BlockSide]float64{1, -7, 21, -35, 35, -21, 7, -1}
	smoothing     = [BlockSide]float64{1, 7, 21, 35, 35, 21, 7, 1}
	finestPattern = outer(difference, difference)
	finestAcross  = outer(smoothing, difference)
	finestDown    = outer(difference, smoothing)
)

// outer returns the block of unit length whose columns are multiples of column, and whose rows of row.
func outer(column, row [BlockSide]float64) kernel.Block {
	length := floats.Norm(column[:], 2) * floats.Norm(row[:], 2)
	return tabulate(func(y, x int) float64 { return column[y] * row[x] / length })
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
