package denoise

import (
	"cmp"
	"math"
	"slices"

	"github.com/patchdict/patchdict/internal/num/kernel"
)

const (
	// brightnessSteps is the number of ranges of brightness in which the variance is measured.
	brightnessSteps = 16
	// leastGrowth is the ratio of the variances at the brightest and the darkest step
	// from which noise is said to grow.
	leastGrowth = 2
	// mostMisfit is the share of a constant variance's misfit that a growing one may leave.
	mostMisfit = 0.4
	// anscombeShift is the 3/8 of Anscombe, "The Transformation of Poisson, Binomial
	// and Negative-Binomial Data".
	anscombeShift = 3.0 / 8
)

// Growth says that a sample has the variance Gain·value + Floor. Without Gain,
// there is no growth to even out.
type Growth struct {
	Gain  float64
	Floor float64
}

// variance returns the variance of a sample with the given value.
func (g Growth) variance(value float64) float64 { return g.Gain*value + g.Floor }

// sigmaAt returns the root mean square σ of samples with the given values.
func (g Growth) sigmaAt(values []float64) float64 {
	sum := 0.0
	for _, value := range values {
		sum += max(g.variance(value), 0)
	}
	return math.Sqrt(sum / float64(len(values)))
}

// times returns g with its variances multiplied by factor.
func (g Growth) times(factor float64) Growth { return Growth{g.Gain * factor, g.Floor * factor} }

// rootOfNone is 2√(3/8), which Anscombe's transform makes of a count of 0.
var rootOfNone = 2 * math.Sqrt(anscombeShift)

// even returns value on a scale where the noise has σ = 1 at every brightness. It
// is Anscombe's transform of the count that has the same variance. Below a count
// of 0 it goes on along its tangent, so that nothing is lost there.
func (g Growth) even(value float64) float64 {
	count := g.variance(value) / (g.Gain * g.Gain)
	if count < 0 {
		return rootOfNone + 2*count/rootOfNone
	}
	return 2 * math.Sqrt(count+anscombeShift)
}

// uneven returns the value whose noisy samples have the given mean after even. The
// formula is from Mäkitalo and Foi, "A Closed-Form Approximation of the Exact
// Unbiased Inverse of the Anscombe Variance-Stabilizing Transformation".
func (g Growth) uneven(mean float64) float64 {
	count := (mean - rootOfNone) * rootOfNone / 2
	if mean > rootOfNone {
		count = mean*mean/4 - 1.0/8 + (rootOfNone/4-(11.0/8-5.0/8*rootOfNone/mean)/mean)/mean
	}
	return count*g.Gain - g.Floor/g.Gain
}

// step is the variance of the noise at one brightness, up to a factor that all steps share.
type step struct {
	value    float64
	variance float64
}

// measureSteps returns the variance at several brightnesses, darkest first, from the
// DCT of blocks of the brightness plane. Each step has equally many blocks. Their
// coarse frequencies choose the flattest quarter, and their fine powers measure it.
func measureSteps(coefficients kernel.Matrix[float32], fine []float64, channels int) (steps []step) {
	const flatShare = 0.25
	coarse := bandPowers(coefficients, 1, firstFine-1)
	values := blockValues(coefficients, channels)
	order := make([]int, len(values))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(values[a], values[b]) })
	for blocks := range slices.Chunk(order, (len(order)+brightnessSteps-1)/brightnessSteps) {
		slices.SortFunc(blocks, func(a, b int) int { return cmp.Compare(coarse[a], coarse[b]) })
		var flatValues, flatPowers []float64
		for _, i := range blocks[:1+int(flatShare*float64(len(blocks)))] {
			flatValues = append(flatValues, values[i])
			flatPowers = append(flatPowers, fine[i])
		}
		if variance := median(flatPowers); variance > leastSigma*leastSigma {
			steps = append(steps, step{median(flatValues), variance})
		}
	}
	return steps
}

// blockValues returns the mean sample of each block, from the DCT of the brightness plane.
func blockValues(coefficients kernel.Matrix[float32], channels int) []float64 {
	values := make([]float64, coefficients.Rows)
	for i := range values {
		values[i] = float64(coefficients.Row(i)[0]) / math.Sqrt(float64(blockArea*channels))
	}
	return values
}

// fitGrowth returns the rising line through two of the steps that fits all of them
// best, or no growth if none fits better than a constant. evident reports whether
// the rise is steep and even enough to be no accident of the picture's texture.
func fitGrowth(steps []step) (best Growth, evident bool) {
	constantMisfit := math.Inf(1)
	for _, s := range steps {
		constantMisfit = min(constantMisfit, misfit(Growth{Floor: s.variance}, steps))
	}
	bestMisfit := constantMisfit
	for i, dark := range steps {
		for _, bright := range steps[i+1:] {
			if bright.value <= dark.value || bright.variance <= dark.variance {
				continue
			}
			gain := (bright.variance - dark.variance) / (bright.value - dark.value)
			line := Growth{Gain: gain, Floor: dark.variance - gain*dark.value}
			if m := misfit(line, steps); m < bestMisfit {
				best, bestMisfit = line, m
			}
		}
	}
	if best.Gain == 0 {
		return Growth{}, false
	}
	rise := best.variance(steps[len(steps)-1].value) / best.variance(steps[0].value)
	return best, rise > leastGrowth && bestMisfit < mostMisfit*constantMisfit
}

// misfit returns the sum of the sizes of the log ratios between g and the steps.
func misfit(g Growth, steps []step) (sum float64) {
	for _, s := range steps {
		variance := g.variance(s.value)
		if variance <= 0 {
			return math.Inf(1)
		}
		sum += math.Abs(math.Log(s.variance / variance))
	}
	return sum
}
