package compare

import (
	"math"

	"github.com/patchdict/patchdict/jobs"
)

// estimate is a score with its standard error, which is 0 if the score has none.
type estimate struct{ score, standardError float64 }

func estimateOf(score, standardError *float64) estimate {
	if standardError == nil {
		return estimate{score: *score}
	}
	return estimate{*score, *standardError}
}

// standardError returns that of an image's score, or nil if it has none.
func standardError(by jobs.Criterion, e *jobs.Entry) *float64 {
	switch by {
	case jobs.ByAtoms:
		return e.AtomsNeededSE
	case jobs.BySparsity:
		return e.SparsitySE
	}
	return e.SparsityRobustSE
}

// below reports whether a lies below b by more than √2 times the sum of their standard errors. For equal
// errors that is two standard errors of the difference.
func (a estimate) below(b estimate) bool {
	return b.score-a.score > math.Sqrt2*(a.standardError+b.standardError)
}

// Tied reports whether two images of the comparison cannot be told apart. Unlike their TiedWith, it
// knows every pair. An image is not tied with itself, nor is one that has no score.
func Tied(c *Comparison, a, b *jobs.Entry) bool {
	return a != b && c.By.Of(a) != nil && c.By.Of(b) != nil && !c.sparser(a, b) && !c.sparser(b, a)
}

// sparser reports whether a is clearly sparser than b, and not through scaling. Both have the score.
func (c *Comparison) sparser(a, b *jobs.Entry) bool {
	asScaled := estimateOf(c.By.Of(a), standardError(c.By, a)).below(estimateOf(c.By.Of(b), standardError(c.By, b)))
	return asScaled && (scaledAlike(a, b) || sparserUnscaled(a, b))
}

// findTies tells each image its ties.
func (c *Comparison) findTies() {
	// TiedWith reaches this many places to either side. Whole lists would grow with the square of the images.
	const reach = 100
	for i := range c.Images {
		c.Images[i].TiedWith = []int{}
	}
	entries := c.scored()
	for _, e := range entries {
		e.TiedFrom, e.TiedTo = 1, len(entries)
	}
	for i, a := range entries {
		for _, b := range entries[i+1:] {
			if c.sparser(a, b) {
				a.TiedTo--
				b.TiedFrom++
				continue
			}
			a.Ties++
			b.Ties++
			if b.Place-a.Place <= reach {
				a.TiedWith, b.TiedWith = append(a.TiedWith, b.Place), append(b.TiedWith, a.Place)
			}
		}
		if a.Ties == 0 {
			a.TiedFrom, a.TiedTo = 0, 0
		}
	}
}
