package measure

import (
	"cmp"
	"math"
	"slices"

	"github.com/patchdict/patchdict/internal/num/random"
)

// Contrast holds one sample against another.
type Contrast struct {
	// First and Second are the indices of the samples.
	First, Second int
	// Difference is the first's median less the second's, or the median difference of paired values.
	// Low and High bound its 95% bootstrap interval.
	Difference, Low, High float64
	// P is that of the two-sided Mann–Whitney test, or for paired values of Wilcoxon's signed-rank test,
	// under Holm's correction for the number of contrasts.
	P float64
	// LeastP is what P would be if all samples lay as far apart as their sizes allow.
	LeastP float64
	// Partners counts the pairs of values. It is 0 for samples that are not paired.
	Partners int
}

// Contrasts returns one for each pair of samples that are not empty. The seed draws the resamples.
func Contrasts(samples [][]float64, seed uint64) (contrasts []Contrast) {
	rng := random.New(seed, random.Bootstrap)
	sorted, medians := make([][]float64, len(samples)), make([][]float64, len(samples))
	for i, sample := range samples {
		if len(sample) > 0 {
			sorted[i] = slices.Sorted(slices.Values(sample))
			medians[i] = resampledMedians(sorted[i], rng)
		}
	}
	differences := make([]float64, resamples)
	for i, a := range sorted {
		for j, b := range sorted {
			if j <= i || a == nil || b == nil {
				continue
			}
			for k := range differences {
				differences[k] = medians[i][k] - medians[j][k]
			}
			c := Contrast{First: i, Second: j, Difference: median(a) - median(b), P: mannWhitney(a, b)}
			c.LeastP = 2 * chanceOfU(0, min(len(a), len(b)), max(len(a), len(b)))
			c.Low, c.High = interval(differences)
			contrasts = append(contrasts, c)
		}
	}
	correctForAll(contrasts)
	return contrasts
}

// correctForAll corrects each P and LeastP for the number of contrasts.
func correctForAll(contrasts []Contrast) {
	var found, least []*float64
	for i := range contrasts {
		found, least = append(found, &contrasts[i].P), append(least, &contrasts[i].LeastP)
	}
	correctByHolm(found)
	correctByHolm(least)
}

// correctByHolm multiplies the least p by the number of tests, the next by one less, and so on, and keeps their order.
func correctByHolm(all []*float64) {
	slices.SortFunc(all, func(a, b *float64) int { return cmp.Compare(*a, *b) })
	floor := 0.0
	for i, p := range all {
		floor = max(floor, *p*float64(len(all)-i))
		*p = min(floor, 1)
	}
}

// mannWhitney returns the two-sided p. It is exact if a sample has up to 8 values and none are
// equal. Otherwise it is the normal approximation, corrected for ties and for continuity.
func mannWhitney(a, b []float64) float64 {
	const mostExact = 8
	all := slices.Sorted(slices.Values(slices.Concat(a, b)))
	var sum, squares float64 // The sum is U less its mean.
	for _, v := range a {
		sum += centredRank(all, v)
	}
	for _, v := range all {
		squares += centredRank(all, v) * centredRank(all, v)
	}
	m, n := min(len(a), len(b)), max(len(a), len(b))
	pairs, total := float64(m)*float64(n), float64(m+n)
	switch {
	case squares == 0:
		return 1
	case m <= mostExact && len(slices.Compact(all)) == m+n:
		return min(2*chanceOfU(int(pairs/2-math.Abs(sum)), m, n), 1)
	}
	variance := pairs * squares / (total * (total - 1))
	return min(math.Erfc((math.Abs(sum)-0.5)/math.Sqrt(2*variance)), 1)
}

// chanceOfU returns the chance that U is at most u, for samples of m and n values. The chance of each U
// is its coefficient in the product of (1 − qⁿ⁺ⁱ)/(1 − qⁱ) · i/(n + i), for i from 1 to m.
func chanceOfU(u, m, n int) (chance float64) {
	ways := make([]float64, u+1)
	ways[0] = 1
	orders := 1.0
	for i := 1; i <= m; i++ {
		for k := u; k >= n+i; k-- {
			ways[k] -= ways[k-n-i]
		}
		for k := i; k <= u; k++ {
			ways[k] += ways[k-i]
		}
		orders *= float64(n+i) / float64(i)
	}
	for _, count := range ways {
		chance += count / orders
	}
	return chance
}
