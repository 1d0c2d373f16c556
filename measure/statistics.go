package measure

import (
	"math"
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
	rng := random.New(seed, random.Bootstrap)
	const resamples, tail = 4000, 100 // A tail is 2.5% of the resamples.
	medians := make([]float64, resamples)
	resample := make([]float64, len(values))
	for k := range medians {
		for i := range resample {
			resample[i] = values[rng.IntN(len(values))]
		}
		medians[k] = median(resample)
	}
	slices.Sort(medians)
	return median(values), medians[tail], medians[resamples-1-tail]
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
	// This is a value's rank less the mean rank. Equal values share theirs.
	centredRank := func(v float64) float64 {
		below, _ := slices.BinarySearch(all, v)
		notAbove, _ := slices.BinarySearch(all, math.Nextafter(v, math.Inf(1)))
		return float64(below+notAbove-len(all)) / 2
	}
	var between, total float64
	for _, sample := range samples {
		sum := 0.0
		for _, v := range sample {
			rank := centredRank(v)
			sum += rank
			total += rank * rank
		}
		between += sum * sum / float64(len(sample))
	}
	h := float64(len(all)-1) * between / total
	return new(distuv.ChiSquared{K: float64(len(samples) - 1)}.Survival(h))
}
