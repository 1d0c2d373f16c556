package prune

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

func correlation(p, q []float64) float64 { return math.Abs(floats.Dot(p, q)) }

// Distinct returns, for each candidate, the index of the one that stands for
// it: the first distinct candidate within |cos| ≥ same of it, or its own.
func Distinct(candidates [][]float64, same float64) []int {
	var distinct []int
	out := make([]int, len(candidates))
	for i, q := range candidates {
		at := slices.IndexFunc(distinct, func(j int) bool { return correlation(q, candidates[j]) >= same })
		if at < 0 {
			at, distinct = len(distinct), append(distinct, i)
		}
		out[i] = distinct[at]
	}
	return out
}

// Decorrelate drops the later candidate of the most correlated pair, again and
// again, until keep remain or just one. It returns their indices, ascending.
func Decorrelate(candidates [][]float64, keep int) []int {
	type neighbour struct {
		index       int
		correlation float64
	}
	left := make([]int, len(candidates))
	for i := range left {
		left[i] = i
	}
	nearest := make([]neighbour, len(candidates)) // among the earlier ones left
	for dropped := 0; len(left) > max(keep, 1); {
		worst := 1
		for at := 1; at < len(left); at++ {
			i := left[at]
			if nearest[i].index == dropped { // true of all at first, and the first is never dropped
				nearest[i].correlation = -1
				for _, j := range left[:at] {
					if c := correlation(candidates[i], candidates[j]); c > nearest[i].correlation {
						nearest[i] = neighbour{j, c}
					}
				}
			}
			if nearest[i].correlation >= nearest[left[worst]].correlation {
				worst = at
			}
		}
		dropped = left[worst]
		left = slices.Delete(left, worst, worst+1)
	}
	return left
}
