package compare

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"
)

// median sorts values, which are not empty, and returns their median.
func median(values []float64) float64 {
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}

// medianInterval returns the 95% percentile bootstrap interval of the median.
func medianInterval(values []float64, rng *rand.Rand) (low, high float64) {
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
	return medians[tail], medians[resamples-1-tail]
}

// kruskalWallis returns the chance of ranks that differ between the samples as
// much as these do, if all came from one distribution. It corrects for ties, and
// takes the χ² approximation. It is nil for fewer than two samples, or if all
// values are equal.
func kruskalWallis(samples [][]float64) *float64 {
	all := slices.Concat(samples...)
	slices.Sort(all)
	if len(samples) < 2 || all[0] == all[len(all)-1] {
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
