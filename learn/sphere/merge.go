package sphere

import (
	"slices"

	"github.com/patchdict/patchdict/internal/kernel"
)

// sameBasinCosine is the least |cos| between two points that are taken to lie in
// the basin of one minimum.
const sameBasinCosine = 0.98

// merge retires each live start that has met an earlier one, with at least the given
// |cos|. It compares only points whose largest entries lie in the same place: a meeting
// that it misses costs time and nothing else.
func (r *run) merge(least float32) {
	keptByPlace := make([][]int, r.points.Cols)
	live := r.live[:0]
	for _, start := range r.live {
		point := r.points.Row(start)
		place := largestEntry(point)
		earlier := keptByPlace[place]
		met := slices.IndexFunc(earlier, func(other int) bool { return cosine(point, r.points.Row(other)) >= least })
		if met >= 0 {
			r.leaders[start] = earlier[met]
			continue
		}
		keptByPlace[place] = append(earlier, start)
		live = append(live, start)
	}
	r.live = live
}

// largestEntry returns the index of the entry of largest magnitude.
func largestEntry(point []float32) (index int) {
	var largestSquare float32
	for i, v := range point {
		if v*v > largestSquare {
			index, largestSquare = i, v*v
		}
	}
	return index
}

// inSameBasin reports whether the unit vector p is near q or −q.
func inSameBasin(p, q []float32) bool { return cosine(p, q) >= sameBasinCosine }

// cosine returns |cos| of the angle between two unit vectors.
func cosine(p, q []float32) float32 {
	cos := kernel.Dot(p, q)
	return max(cos, -cos)
}
