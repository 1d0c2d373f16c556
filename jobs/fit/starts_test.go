package fit_test

import (
	"maps"
	"math"
	"testing"

	"github.com/patchdict/patchdict"
	"github.com/patchdict/patchdict/internal/testimage"
	"github.com/patchdict/patchdict/learn"
	"github.com/patchdict/patchdict/photo"
)

func TestABlankBlockNeedsOneAtom(t *testing.T) {
	for _, paper := range [][]float32{{65535}, {65535, 60000, 40000}} {
		page := testimage.Photo(200, 200, len(paper))
		for i := range page.Pix {
			if pixel := i / len(paper); pixel%200 >= 90 || pixel/200 >= 90 {
				page.Pix[i] = paper[i%len(paper)]
			}
		}
		for _, o := range []patchdict.Options{{}, {Method: learn.Joint, SkipRefinement: true}, {Method: learn.ICA}} {
			o.Patch, o.Color = 4, len(paper) == 3
			r, err := patchdict.Learn(t.Context(), o, photo.Image("page", page))
			if err != nil {
				t.Fatal(err)
			}
			var l1, squares float64
			for _, row := range r.Coefficients() {
				l1 += math.Abs(row[len(row)-1]) // The last block is paper.
				squares += row[len(row)-1] * row[len(row)-1]
			}
			if ratio := l1 / math.Sqrt(squares); ratio > 1+1e-6 || r.Dictionary.Len() != 16*len(paper) {
				t.Errorf("%v on paper of %v: ℓ1/ℓ2 is %v with %d atoms", o.Method, paper, ratio, r.Dictionary.Len())
			}
		}
	}
}

func TestLongBlocksNeedOnlyOneRoundBeforeTheirRefinement(t *testing.T) {
	source := photo.Image("a", testimage.Photo(300, 300, 1))
	quick, err := patchdict.Learn(t.Context(), patchdict.Options{Patch: 10}, source)
	if err != nil {
		t.Fatal(err)
	}
	full, _ := patchdict.Learn(t.Context(), patchdict.Options{Patch: 10, Starts: 2303}, source)
	s := quick.Summary
	solves := s.Stops.Converged + s.Stops.Merged + s.Stops.Stalled + s.Stops.IterationLimit
	// Another seed moves the figure by 0.02.
	if solves != 1331 || s.Rank != 100 || *s.SparsityHeldOut > *full.Summary.SparsityHeldOut+0.02 {
		t.Errorf("%d solves give %d atoms and %v, and all rounds %v", solves, s.Rank, *s.SparsityHeldOut,
			*full.Summary.SparsityHeldOut)
	}
}

func TestLongBlocksStartFromTheirQuarters(t *testing.T) {
	if testing.Short() {
		t.Skip("takes seconds")
	}
	const side = 17
	r, err := patchdict.Learn(t.Context(), patchdict.Options{Method: learn.Joint, Patch: side},
		photo.Image("a", testimage.Photo(160, 160, 1)))
	if err != nil {
		t.Fatal(err)
	}
	counts := map[[2]bool]int{}
	for k := range side * side {
		quarters := map[[2]bool]bool{}
		for pixel := range side * side {
			if r.Solved.At(pixel, k) != 0 {
				quarters[[2]bool{pixel%side > side/2, pixel/side > side/2}] = true
			}
		}
		for quarter := range quarters {
			counts[quarter]++
		}
	}
	if want := (map[[2]bool]int{{}: 81, {true}: 72, {false, true}: 72, {true, true}: 64}); !maps.Equal(counts, want) {
		t.Errorf("the atoms lie in %v", counts)
	}
	if s := r.Summary; *s.SparsityHeldOut > *s.SparsityHeldOutDCT-0.5 || s.Coherence > 1e-9 {
		t.Errorf("%s The coherence is %v.", r.Verdict, s.Coherence)
	}
}
