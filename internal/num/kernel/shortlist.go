package kernel

import "math"

// ShortlistLength is the number of entries in a Shortlist.
const ShortlistLength = 16

// Shortlist holds a head, and the candidates with the lowest scores that were offered to it.
// The assembly knows its layout.
type Shortlist struct {
	// scores ascends from the head's, which is −Inf.
	scores [ShortlistLength]float32
	// Labels names the head and then the candidates, the best first.
	Labels [ShortlistLength]int32
}

// NewShortlist returns a list that any finite score can enter. Until then, all its labels are the head's.
func NewShortlist(head int32) (s Shortlist) {
	for i := range ShortlistLength {
		s.scores[i], s.Labels[i] = float32(math.Inf(1)), head
	}
	s.scores[0] = float32(math.Inf(-1))
	return s
}

// Worst returns the score of the last entry.
func (s *Shortlist) Worst() float32 { return s.scores[ShortlistLength-1] }

// Offer offers Lanes candidates, lane by lane, to each of one or more lists. A candidate has
// the label firstLabel+lane, and for list i the score scores[i*Lanes+lane] + shared[lane].
// It pushes the last entry out if its score is lower, and goes behind its equals. It
// never enters with a NaN, nor with the head's label. Only AVX2 has assembly for it.
func Offer(lists []Shortlist, scores Group, shared *Scalars, firstLabel int32) {
	_ = scores[len(lists)*Lanes-1] // The assembly checks no bounds.
	if onAVX2() {
		offerAVX2(&lists[0].scores[0], len(lists), &scores[0], &shared[0], firstLabel)
		return
	}
	for i := range lists {
		list := &lists[i]
		for lane, own := range (*Scalars)(scores[i*Lanes:]) {
			if score := own + shared[lane]; score < list.scores[ShortlistLength-1] {
				list.insert(firstLabel+int32(lane), score)
			}
		}
	}
}

// insert replaces the last entry by a better candidate, unless that is the head itself.
func (s *Shortlist) insert(label int32, score float32) {
	if label == s.Labels[0] {
		return
	}
	i := ShortlistLength - 1
	for ; i > 1 && s.scores[i-1] > score; i-- {
		s.Labels[i], s.scores[i] = s.Labels[i-1], s.scores[i-1]
	}
	s.Labels[i], s.scores[i] = label, score
}
