package compare

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/patchdict/patchdict/jobs"
)

const opening = "By robust score (8×8 patches, images unscaled), "

// ranked compares images that are nothing but their robust scores. groups may be nil.
func ranked(scores, errors []float64, groups []string) *Comparison {
	c := &Comparison{By: jobs.ByRobust, ScoresOnly: true}
	for i := range scores {
		e := jobs.Entry{Label: fmt.Sprint("image", i)}
		e.SparsityRobust, e.SparsityRobustSE = &scores[i], &errors[i]
		e.Scale, e.Dimension = new(1.0), 64
		if groups != nil {
			e.Group = &groups[i]
		}
		c.Images = append(c.Images, e)
	}
	c.order(true)
	c.findTies()
	c.summarizeGroups(groups, 1)
	return c
}

func TestTiesAreThoseOfEveryPair(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	scores, errors := make([]float64, 60), make([]float64, 60)
	for i := range scores {
		scores[i], errors[i] = 3*rng.Float64(), 0.04*rng.Float64()*rng.Float64()
	}
	images, alone := ranked(scores, errors, nil).Images, 0
	for place, e := range images {
		from, to := 1, len(images)
		var tied []int
		for _, other := range images {
			gap := (*e.SparsityRobust - *other.SparsityRobust) / (*e.SparsityRobustSE + *other.SparsityRobustSE)
			if gap > math.Sqrt(2) {
				from++
			} else if gap < -math.Sqrt(2) {
				to--
			} else if other.Place != e.Place {
				tied = append(tied, other.Place)
			}
		}
		if !slices.Equal(e.TiedWith, tied) || e.Ties != len(tied) {
			t.Errorf("place %d has %d ties, with %v, want %v", e.Place, e.Ties, e.TiedWith, tied)
		}
		if from == to {
			from, to = 0, 0
			alone++
		}
		if e.Place != place+1 || e.TiedFrom != from || e.TiedTo != to {
			t.Errorf("place %d is tied from %d to %d, want %d to %d", e.Place, e.TiedFrom, e.TiedTo, from, to)
		}
	}
	if alone < 10 || alone > 50 {
		t.Errorf("%d of the images are tied with none, which tests too little", alone)
	}
}

func TestFarTiesAreCountedAndNotListed(t *testing.T) {
	c := ranked(make([]float64, 300), make([]float64, 300), nil)
	e := &c.Images[149]
	if e.Ties != 299 || len(e.TiedWith) != 200 || e.TiedWith[0] != 50 || !Tied(c, e, &c.Images[0]) || Tied(c, e, e) {
		t.Errorf("place 150 has %d ties, with %v", e.Ties, e.TiedWith)
	}
}

func TestTheVerdictOfImages(t *testing.T) {
	for want, scores := range map[string][]float64{
		"image2 (2.50) is the sparsest of 3 images, and image0 (3.00, tied with 1 other) the least sparse.": {3, 2.98, 2.5},
		"the 3 images are tied: no two differ by more than chance.":                                         {3, 2.99, 2.98},
		"image0 (3.00) is the only image that can be ranked.":                                               {3},
	} {
		if got := ranked(scores, []float64{0.01, 0.01, 0.01}, nil).verdict(); got != opening+want {
			t.Errorf("%v: got %q", scores, got)
		}
	}
}

// Each group has five scores in steps of 0.1. Two that do not overlap have p = 2/252, and two that alternate 174/252.
func TestTheVerdictOfGroups(t *testing.T) {
	for want, starts := range map[string][]float64{
		"b (median 1.20, n = 5) is sparser than a (median 2.20, n = 5) (Mann–Whitney, p = 0.0079).": {2, 1},
		"no two groups differ by more than chance (Mann–Whitney, p = 0.69).":                        {2, 2.01},
		"a (median 1.20, n = 5) and c (median 1.21, n = 5) are sparser than b (median 2.20, n = 5) " +
			"(Mann–Whitney with Holm's correction, largest p = 0.024), and no other pair differs by more than chance.": {
			1, 2, 1.01},
		"a (median 1.20, n = 5) is sparser than b (median 2.20, n = 5) and c (median 3.20, n = 5); b is sparser than c " +
			"(Mann–Whitney with Holm's correction, largest p = 0.024).": {1, 2, 3},
	} {
		var scores []float64
		var groups []string
		for i := range 5 * len(starts) {
			scores, groups = append(scores, starts[i/5]+0.1*float64(i%5)), append(groups, "abc"[i/5:][:1])
		}
		if got := ranked(scores, make([]float64, len(scores)), groups).verdict(); got != opening+want {
			t.Errorf("%v: got %q", starts, got)
		}
	}
}
