package kernel

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// The scores are small whole numbers, so that many are equal.
func TestOfferKeepsWhatAStableSortPutsFirst(t *testing.T) {
	onEverySet(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(1, 1))
		heads := []int32{0, 7, 24, 47, -1}
		var lists []Shortlist
		for _, head := range heads {
			lists = append(lists, NewShortlist(head))
		}
		totals := make([][]float32, len(heads))
		for round := range int32(9) {
			scores, shared := Group(integers[float32](rng, len(heads)*Lanes)), Scalars(integers[float32](rng, Lanes))
			shared[round], shared[round+1] = float32(math.NaN()), float32(math.Inf(1))
			Offer(lists, scores, &shared, round*Lanes)
			for i, head := range heads {
				for lane, score := range shared {
					totals[i] = append(totals[i], scores[i*Lanes+lane]+score)
				}
				if got, want := lists[i].Labels, bestLabels(head, totals[i]); got != want {
					t.Fatalf("round %d: got %v, want %v", round, got, want)
				}
			}
		}
		if !panics(func() { Offer(lists, NewGroup(len(lists))[1:], &Scalars{}, 0) }) {
			t.Error("too few scores did not panic")
		}
	})
}

// bestLabels returns head, the indices of the lowest other finite scores, and head again for any that are lacking.
func bestLabels(head int32, scores []float32) [ShortlistLength]int32 {
	var others []int32
	for label, score := range scores {
		if int32(label) != head && score <= math.MaxFloat32 {
			others = append(others, int32(label))
		}
	}
	slices.SortStableFunc(others, func(a, b int32) int { return cmp.Compare(scores[a], scores[b]) })
	labels := slices.Repeat([]int32{head}, ShortlistLength)
	copy(labels[1:], others)
	return [ShortlistLength]int32(labels)
}
