package sphere

import (
	"slices"

	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/sys/parallel"
)

// sameBasinCosine is the least |cos| between two points that are taken to lie in
// the basin of one minimum.
const sameBasinCosine = 0.98

// merge retires each live start that has met an earlier one, with at least the given
// |cos|. It compares only points whose largest entries lie in the same place: a meeting
// that it misses costs time and nothing else.
func (r *run) merge(leastCosine float32) {
	byPlace := make([][]int, r.points.Cols)
	for _, start := range r.live {
		place := largestPlace(r.points.Row(start))
		byPlace[place] = append(byPlace[place], start)
	}
	parallel.Each(len(byPlace), func(place int) { r.chooseLeaders(byPlace[place], leastCosine) })
	r.live = slices.DeleteFunc(r.live, func(start int) bool { return r.leaders[start] != start })
}

// largestPlace returns the index of the entry that is largest in magnitude.
func largestPlace(point []float32) (place int) {
	var largest float32
	for i, v := range point {
		if v*v > largest {
			place, largest = i, v*v
		}
	}
	return place
}

// chooseLeaders gives each of starts the first earlier one that it has met, if there is any.
func (r *run) chooseLeaders(starts []int, leastCosine float32) {
	var kept []int
	for _, start := range starts {
		point := r.points.Row(start)
		met := slices.IndexFunc(kept, func(other int) bool { return cosine(point, r.points.Row(other)) >= leastCosine })
		if met >= 0 {
			r.leaders[start] = kept[met]
		} else {
			kept = append(kept, start)
		}
	}
}

// inSameBasin reports whether the unit vector p is near q or −q.
func inSameBasin(p, q []float32) bool { return cosine(p, q) >= sameBasinCosine }

// cosine returns |cos| of the angle between two unit vectors.
func cosine(p, q []float32) float32 {
	cos := kernel.Dot(p, q)
	return max(cos, -cos)
}
