package compare

import (
	"cmp"
	"math"
	"slices"
	"sort"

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
		c.Images[i].Place = place + 1
	}
	c.findTies()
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

// findTies sets each image's TiedFrom and TiedTo. Two images are tied if their scores lie within √2 times the sum
// of their standard errors. For equal errors that is two standard errors of the difference.
func (c *Comparison) findTies() {
	entries := c.scored()
	lows, highs := make([]float64, len(entries)), make([]float64, len(entries))
	for i, e := range entries {
		reach := math.Sqrt2 * *cmp.Or(standardError(c.By, e), new(0.0))
		lows[i], highs[i] = *c.By.Of(e)-reach, *c.By.Of(e)+reach
	}
	sortedLows, sortedHighs := slices.Sorted(slices.Values(lows)), slices.Sorted(slices.Values(highs))
	for i, e := range entries {
		sparser, _ := slices.BinarySearch(sortedHighs, lows[i])
		notDenser := sort.Search(len(entries), func(k int) bool { return sortedLows[k] > highs[i] })
		if sparser+1 < notDenser {
			e.TiedFrom, e.TiedTo = sparser+1, notDenser
		}
	}
}

// standardError returns that of an image's score, or nil if it has none.
func standardError(c jobs.Criterion, e *jobs.Entry) *float64 {
	switch c {
	case jobs.ByAtoms:
		return nil
	case jobs.BySparsity:
		return e.SparsitySE
	}
	return e.SparsityRobustSE
}

// compareBy orders entries sparsest first, with those last that have no score.
func compareBy(c jobs.Criterion, a, b *jobs.Entry) int {
	value := func(e *jobs.Entry) float64 { return *cmp.Or(c.Of(e), new(math.Inf(1))) }
	return cmp.Compare(value(a), value(b))
}
