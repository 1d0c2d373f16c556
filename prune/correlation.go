package prune

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// correlation returns |cos| of the angle between two unit vectors.
func correlation(p, q []float64) float64 { return math.Abs(floats.Dot(p, q)) }

// Distinct returns, for each candidate, the index of the one that stands for
// it: the first distinct candidate within |cos| ≥ same of it, or its own.
func Distinct(candidates [][]float64, same float64) []int {
	var distinct []int
	out := make([]int, len(candidates))
	for i, q := range candidates {
		at := slices.IndexFunc(distinct, func(j int) bool { return correlation(q, candidates[j]) >= same })
		if at < 0 {
			at = len(distinct)
			distinct = append(distinct, i)
		}
		out[i] = distinct[at]
	}
	return out
}

// Decorrelate drops the later candidate of the most correlated pair, again and
// again, until keep remain or just one. It returns their indices, ascending.
func Decorrelate(candidates [][]float64, keep int) []int {
	remaining := make([]int, len(candidates))
	// nearest holds each candidate's nearest neighbour among the earlier ones that remain.
	nearest := make([]neighbour, len(candidates))
	for i := range candidates {
		remaining[i] = i
		nearest[i] = nearestAmong(candidates, remaining[:i], candidates[i])
	}
	for len(remaining) > max(keep, 1) {
		worst := 1 // The first candidate is never the later of a pair.
		for at := 2; at < len(remaining); at++ {
			if nearest[remaining[at]].correlation >= nearest[remaining[worst]].correlation {
				worst = at
			}
		}
		dropped := remaining[worst]
		remaining = slices.Delete(remaining, worst, worst+1)
		for at, i := range remaining {
			if nearest[i].index == dropped {
				nearest[i] = nearestAmong(candidates, remaining[:at], candidates[i])
			}
		}
	}
	return remaining
}

// neighbour is a candidate, with its correlation to some other one.
type neighbour struct {
	index       int
	correlation float64
}

// nearestAmong returns the candidate, of those with the given indices, that is
// most correlated with q. Both fields are −1 if there is none.
func nearestAmong(candidates [][]float64, indices []int, q []float64) neighbour {
	nearest := neighbour{index: -1, correlation: -1}
	for _, i := range indices {
		if c := correlation(q, candidates[i]); c > nearest.correlation {
			nearest = neighbour{index: i, correlation: c}
		}
	}
	return nearest
}
