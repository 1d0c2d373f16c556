package measure

import (
	"math"
	"slices"

	"github.com/patchdict/patchdict/internal/num/random"
)

// PairedContrasts is [Contrasts] for samples whose values belong together by their keys. It returns
// one for each two samples that share a key.
func PairedContrasts(samples []map[string]float64, seed uint64) (contrasts []Contrast) {
	rng := random.New(seed, random.Bootstrap)
	for i, first := range samples {
		for j := i + 1; j < len(samples); j++ {
			var differences []float64
			for key, a := range first {
				if b, ok := samples[j][key]; ok {
					differences = append(differences, a-b)
				}
			}
			if differences == nil {
				continue
			}
			slices.Sort(differences)
			c := Contrast{First: i, Second: j, Partners: len(differences), Difference: median(differences),
				P: signedRank(differences), LeastP: math.Ldexp(2, -len(differences))}
			c.Low, c.High = interval(resampledMedians(differences, rng))
			contrasts = append(contrasts, c)
		}
	}
	correctForAll(contrasts)
	return contrasts
}

// signedRank returns the two-sided p of Wilcoxon's test, which leaves out differences of 0. As in SciPy, it is
// exact for up to 50 differences, or for up to 13 if some are 0 or of equal size. Otherwise it is the
// normal approximation, corrected for ties.
func signedRank(differences []float64) float64 {
	const mostExact, mostExactWithTies = 50, 13
	var sizes []float64
	for _, d := range differences {
		if d != 0 {
			sizes = append(sizes, math.Abs(d))
		}
	}
	slices.Sort(sizes)
	var ranks []int // These are doubled, since equal sizes may share half a rank.
	var positive, negative int
	var squares float64
	for _, d := range differences {
		if d == 0 {
			continue
		}
		rank := int(2*centredRank(sizes, math.Abs(d))) + len(sizes) + 1
		ranks = append(ranks, rank)
		squares += float64(rank) * float64(rank)
		if d > 0 {
			positive += rank
		} else {
			negative += rank
		}
	}
	n, distinct := len(differences), len(slices.Compact(sizes))
	switch {
	case distinct == 0:
		return 1
	case n <= mostExactWithTies || n <= mostExact && distinct == n:
		return min(2*chanceOfSum(min(positive, negative), ranks), 1)
	}
	return math.Erfc(math.Abs(float64(positive-negative)) / math.Sqrt(2*squares))
}

// chanceOfSum returns the chance that the ranks sum to at most limit, if a coin decides whether each counts.
func chanceOfSum(limit int, ranks []int) (chance float64) {
	ways := make([]float64, limit+1)
	ways[0] = 1
	for _, rank := range ranks {
		for sum := limit; sum >= rank; sum-- {
			ways[sum] += ways[sum-rank]
		}
	}
	for _, count := range ways {
		chance += math.Ldexp(count, -len(ranks))
	}
	return chance
}
