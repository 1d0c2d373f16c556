package denoise

import (
	"math"

	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/sys/parallel"
	"github.com/patchdict/patchdict/restore/internal/oriented"
)

const (
	// finest is the largest fineness.
	finest = 2 * (BlockSide - 1)
	// firstFine is the fineness from which a frequency counts as fine.
	firstFine = 6
	// flattestShare is the share of the blocks in which the spectrum is measured.
	flattestShare = 0.1
	// leastSmear is how many times stronger than the fine frequencies the middle ones
	// are in noise that is called smeared.
	leastSmear = 1.4
)

// spectrum holds the σ of the noise in each coefficient of a block's DCT.
type spectrum [blockArea]float64

// whiteSpectrum returns the spectrum of white noise.
func whiteSpectrum(sigma float64) (s spectrum) {
	for atom := range s {
		s[atom] = sigma
	}
	return s
}

// white reports whether s is the same at every frequency.
func (s spectrum) white() bool { return s == whiteSpectrum(s[0]) }

// estimateSpectrum returns the spectrum of the noise in blocks, from their DCT.
// Each frequency is measured, by its median size, in the given share of the blocks
// that are flattest in the other frequencies. Its own size has no say in that
// choice, which would bias it.
func estimateSpectrum(coefficients kernel.Matrix[float32], share float64) (s spectrum) {
	powers := bandPowers(coefficients, 1, finest)
	others := func(power float64, own float32) float64 {
		return power - float64(own)*float64(own)*(1.0/oriented.DetailAtoms)
	}
	parallel.Each(BlockSide, func(y int) { // Each job takes one row of the frequencies.
		frequencies := coefficients.ColRange(y*BlockSide, BlockSide)
		var limits [BlockSide]float64
		for x := range limits {
			inOthers := func(i int) float64 { return others(powers[i], frequencies.Row(i)[x]) }
			limits[x] = quantile(len(powers), inOthers, share)
		}
		var sizes [BlockSide][]float64
		for i, power := range powers {
			for x, c := range (*[BlockSide]float32)(frequencies.Row(i)) {
				if !(others(power, c) > limits[x]) { // A NaN is kept, so that some block always is.
					sizes[x] = append(sizes[x], math.Abs(float64(c)))
				}
			}
		}
		for x := range sizes {
			s[y*BlockSide+x] = median(sizes[x]) / medianAbsNormal
		}
	})
	// The noise in a block's mean cannot be told from the picture, so it is taken from its neighbours.
	s[0] = max(s[1], s[BlockSide])
	return s
}

// raisedTowards returns s with a floor under its weak frequencies, from the σ that
// the noise has if it is taken to be white. JPEG wipes the fine noise from the flattest
// blocks and leaves it in the others, so that s falls short of that σ, and the floor
// is all of it. The further s exceeds it, as blurred noise does, the lower the floor.
func (s spectrum) raisedTowards(white float64) spectrum {
	floor := white
	if s.sigma() > white {
		floor *= white / s.sigma()
	}
	for atom := range s {
		s[atom] = max(s[atom], floor)
	}
	return s
}

// band returns the root mean square σ of the atoms with a fineness from low to high.
func (s spectrum) band(low, high int) float64 {
	sum, count := 0.0, 0.0
	for atom, sigma := range s {
		if fineness(atom) >= low && fineness(atom) <= high {
			sum += sigma * sigma
			count++
		}
	}
	return math.Sqrt(sum / count)
}

// sigma returns the σ of a pixel.
func (s spectrum) sigma() float64 { return s.band(0, finest) }

// middle returns the σ of the middle frequencies, in which both texture and smeared noise are strong.
func (s spectrum) middle() float64 { return s.band(3, 6) }

// isSmeared reports whether the noise in blocks is smeared, from their DCT. A
// texture also has weak fine frequencies. But it is stronger in some blocks than
// in others, while noise is a floor that all the flatter blocks share. So the more
// the middle frequencies rise from very flat blocks to fairly flat ones, the more
// smear is asked for. Squaring the rise parted the two best on eleven photos.
func isSmeared(coefficients kernel.Matrix[float32]) bool {
	const veryFlatShare, fairlyFlatShare = 0.02, 0.25
	veryFlat := estimateSpectrum(coefficients, veryFlatShare)
	smear := veryFlat.middle() / veryFlat.band(9, finest)
	if !(smear > leastSmear) { // Blocks without any detail give NaN.
		return false
	}
	rise := estimateSpectrum(coefficients, fairlyFlatShare).middle() / veryFlat.middle()
	return smear > rise*rise
}

// variances returns, for each of bases, the variance of the noise in each atom if its σ is multiplied by factor.
func (s spectrum) variances(bases []kernel.Matrix[float32], factor float32) []kernel.Block {
	variances := make([]kernel.Block, len(bases))
	for class, basis := range bases {
		inBasis := s
		if !s.white() {
			inBasis = s.in(basis)
		}
		for atom, sigma := range inBasis {
			level := factor * float32(max(sigma, leastSigma))
			variances[class][atom] = level * level
		}
	}
	return variances
}

// in returns the σ of the noise in each atom of basis. It takes the noise of
// different frequencies to be independent, as it nearly is.
func (s spectrum) in(basis kernel.Matrix[float32]) (sigmas [blockArea]float64) {
	atoms := inDCT(basis.Transposed())
	for atom := range sigmas {
		variance := 0.0
		for frequency, weight := range atoms.Row(atom) {
			part := float64(weight) * s[frequency]
			variance += part * part
		}
		sigmas[atom] = math.Sqrt(variance)
	}
	return sigmas
}
