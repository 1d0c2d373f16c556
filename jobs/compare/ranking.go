package compare

import (
	"cmp"
	"math"
	"slices"

	"github.com/patchdict/patchdict/jobs"
)

// order sorts the images by ℓ1/ℓ2, or if asRanked is set by the comparison's score, and sets the ranking.
func (c *Comparison) order(asRanked bool) {
	if !c.ScoresOnly {
		slices.SortStableFunc(c.Images, func(a, b jobs.Entry) int { return cmp.Compare(*a.Sparsity, *b.Sparsity) })
	}
	if asRanked {
		slices.SortStableFunc(c.Images, func(a, b jobs.Entry) int { return compareBy(c.By, &a, &b) })
	}
	for i := range c.Images {
		c.Ranking = append(c.Ranking, i)
	}
	slices.SortStableFunc(c.Ranking, func(i, j int) int { return compareBy(c.By, &c.Images[i], &c.Images[j]) })
	for place, i := range c.Ranking {
		if e := &c.Images[i]; c.By.Of(e) != nil {
			e.Place = place + 1
		}
	}
}

// scored returns the images that have the comparison's score, sparsest first.
func (c *Comparison) scored() (entries []*jobs.Entry) {
	for _, i := range c.Ranking {
		if e := &c.Images[i]; c.By.Of(e) != nil {
			entries = append(entries, e)
		}
	}
	return entries
}

// compareBy orders entries sparsest first, with those last that have no score.
func compareBy(c jobs.Criterion, a, b *jobs.Entry) int {
	value := func(e *jobs.Entry) float64 { return *cmp.Or(c.Of(e), new(math.Inf(1))) }
	return cmp.Compare(value(a), value(b))
}
