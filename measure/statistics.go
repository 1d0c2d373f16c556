package measure

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/patchdict/patchdict/internal/num/random"
)

// median sorts values, which are not empty, and returns their median.
func median(values []float64) float64 {
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}

// Median returns the median of values, and the bounds of its 95% percentile bootstrap
// interval, whose resamples the seed draws. All three are 0 if there are no values.
func Median(values []float64, seed uint64) (middle, low, high float64) {
	if len(values) == 0 {
		return 0, 0, 0
	}
	values = slices.Sorted(slices.Values(values))
	low, high = interval(resampledMedians(values, random.New(seed, random.Bootstrap)))
	return median(values), low, high
}

// resamples is the number that a bootstrap draws.
const resamples = 4000

// resampledMedians returns the median of each resample of values, which are sorted. A resample is
// held as the number of times that each value was drawn, so that it needs no sorting.
func resampledMedians(values []float64, rng *rand.Rand) []float64 {
	medians, draws := make([]float64, resamples), make([]int, len(values))
	nth := func(n int) float64 {
		i := 0
		for ; n >= draws[i]; i++ {
			n -= draws[i]
		}
		return values[i]
	}
	for k := range medians {
		clear(draws)
		for range values {
			draws[rng.IntN(len(values))]++
		}
		medians[k] = (nth((len(values)-1)/2) + nth(len(values)/2)) / 2
	}
	return medians
}

// interval sorts the figures of the resamples, and returns the bounds of their middle 95%.
func interval(figures []float64) (low, high float64) {
	const tail = resamples / 40
	slices.Sort(figures)
	return figures[tail], figures[resamples-1-tail]
}

// centredRank returns the rank of v among all values, which are sorted, less the mean rank. Equal values share theirs.
func centredRank(all []float64, v float64) float64 {
	below, _ := slices.BinarySearch(all, v)
	notAbove, _ := slices.BinarySearch(all, math.Nextafter(v, math.Inf(1)))
	return float64(below+notAbove-len(all)) / 2
}

// KruskalWallis returns the chance of ranks that differ between the samples as
// much as these do, if all came from one distribution. It corrects for ties, and
// takes the χ² approximation. It is nil for fewer than two samples, if one is
// empty, or if all values are equal.
func KruskalWallis(samples [][]float64) *float64 {
	isEmpty := func(sample []float64) bool { return len(sample) == 0 }
	all := slices.Concat(samples...)
	slices.Sort(all)
	if len(samples) < 2 || slices.ContainsFunc(samples, isEmpty) || all[0] == all[len(all)-1] {
		return nil
	}
	var between, total float64
	for _, sample := range samples {
		sum := 0.0
		for _, v := range sample {
			rank := centredRank(all, v)
			sum += rank
			total += rank * rank
		}
		between += sum * sum / float64(len(sample))
	}
	h := float64(len(all)-1) * between / total
	return new(distuv.ChiSquared{K: float64(len(samples) - 1)}.Survival(h))
}
