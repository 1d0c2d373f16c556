package compare

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/patchdict/patchdict/internal/warning"
	"github.com/patchdict/patchdict/jobs"
	"github.com/patchdict/patchdict/patches"
)

// significant is the p below which two groups are said to differ.
const significant = 0.05

// verdict says which groups differ, or without groups which images are the sparsest and the least so. It
// states the patch and the scale, since either can decide that.
func (c *Comparison) verdict() string {
	entries := c.scored()
	if len(entries) == 0 {
		return "By " + c.By.Name() + ", no image can be ranked."
	}
	shape, _ := patches.ShapeOf(entries[0].Dimension)
	kind := "patches"
	if shape.Color {
		kind = "colour patches"
	}
	opening := fmt.Sprintf("By %s (%d×%[2]d %s, images %s), ", c.By.Name(), shape.Side, kind, scaleInWords(entries))
	if len(c.Pairs) == 0 {
		return opening + c.extremes(entries) + "." + scalingNote(entries)
	}
	text := opening + c.differingGroups() + "."
	if c.scalesDiffer() {
		text += scalingNote(entries)
	}
	return text
}

// extremes returns the clause that names the first and the last of the ranked images.
func (c *Comparison) extremes(entries []*jobs.Entry) string {
	first, last := entries[0], entries[len(entries)-1]
	switch {
	case len(entries) == 1:
		return c.withScore(first) + " is the only image that can be ranked"
	case !slices.ContainsFunc(entries, func(e *jobs.Entry) bool { return e.Ties < len(entries)-1 }):
		cause := "chance"
		if !allScaledAlike(entries) {
			cause = "chance and scaling"
		}
		return fmt.Sprintf("the %d images are tied: no two differ by more than %s", len(entries), cause)
	case Tied(c, first, last):
		return fmt.Sprintf("%s and %s take the first and the last of %d places, yet cannot be told apart",
			c.withScore(first), c.withScore(last), len(entries))
	}
	return fmt.Sprintf("%s is the sparsest of %d images, and %s the least sparse", c.withScore(first), len(entries),
		c.withScore(last))
}

// withScore names an image with its score, and with the number of its ties.
func (c *Comparison) withScore(e *jobs.Entry) string {
	text := fmt.Sprintf("%s (%.2f", e.Label, *c.By.Of(e))
	if e.Ties > 0 {
		text += ", tied with " + warning.Count(e.Ties, "other")
	}
	return text + ")"
}

// differingGroups returns the clause that says which groups differ, and by what test.
func (c *Comparison) differingGroups() string {
	const mostNamed = 6 // More groups than these do not fit in a sentence.
	test := c.test()
	if len(c.Pairs) > 1 {
		test += " with Holm's correction"
	}
	if c.scalesDiffer() {
		test += ", allowing for scaling"
	}
	byP := func(a, b Pair) int { return cmp.Compare(a.P, b.P) }
	differing := slices.DeleteFunc(slices.Clone(c.Pairs), func(p Pair) bool { return p.P >= significant })
	withP := func(bound string, p float64) string {
		if len(c.Pairs) == 1 {
			return fmt.Sprintf("%s, p = %.2g", test, p)
		}
		return fmt.Sprintf("%s, %s p = %.2g", test, bound, p)
	}
	tooFew, cause := c.undecided(TooFew), "chance"
	if c.undecided(Scaling) > 0 {
		cause = "chance and scaling"
	}
	if tooFew == len(c.Pairs) {
		const text = "the groups have too few images to tell whether they differ: no scores could give p < %v (%s)"
		return fmt.Sprintf(text, significant, test)
	}
	untold := ""
	if tooFew > 0 {
		untold = fmt.Sprintf("; %s of groups %s too few images to tell", warning.Count(tooFew, "pair"),
			warning.Form(tooFew, "has", "have"))
	}
	if len(differing) == 0 {
		evidence := withP("least", slices.MinFunc(c.Pairs, byP).P)
		return fmt.Sprintf("no two groups differ by more than %s (%s)", cause, evidence) + untold
	}
	evidence := withP("largest", slices.MaxFunc(differing, byP).P)
	if len(c.Groups) > mostNamed {
		return fmt.Sprintf("%d of the %d pairs of groups differ (%s)", len(differing), len(c.Pairs), evidence) + untold
	}
	clauses := c.sparserThan
	if c.Paired {
		clauses = sparserThanPartners
	}
	text := fmt.Sprintf("%s (%s)", strings.Join(clauses(differing), "; "), evidence)
	if len(differing)+tooFew < len(c.Pairs) {
		text += ", and no other pair differs by more than " + cause
	}
	return text + untold
}

// undecided counts the pairs of groups that the obstacle keeps from being told apart.
func (c *Comparison) undecided(obstacle Obstacle) (count int) {
	for _, p := range c.Pairs {
		if p.Undecided == obstacle {
			count++
		}
	}
	return count
}

// sparserThanPartners words the paired groups that differ. Their own medians need not lie in that order.
func sparserThanPartners(differing []Pair) (clauses []string) {
	for _, p := range differing {
		sparser, denser := p.First, p.Second
		if p.Difference > 0 {
			sparser, denser = denser, sparser
		}
		clauses = append(clauses, fmt.Sprintf("%s is sparser than %s by a median of %.2g in %d pairs", sparser, denser,
			math.Abs(p.Difference), *p.Partners))
	}
	return clauses
}

// sparserThan words the pairs that differ. Groups that are sparser than the same others share a clause.
func (c *Comparison) sparserThan(differing []Pair) (clauses []string) {
	groups := slices.DeleteFunc(slices.Clone(c.Groups), func(g Group) bool { return g.Median == nil })
	slices.SortStableFunc(groups, func(a, b Group) int { return cmp.Compare(*a.Median, *b.Median) })
	denser := make([][]Group, len(groups))
	for i, g := range groups {
		for _, other := range groups[i+1:] {
			if slices.ContainsFunc(differing, func(p Pair) bool {
				return p.First == g.Name && p.Second == other.Name || p.First == other.Name && p.Second == g.Name
			}) {
				denser[i] = append(denser[i], other)
			}
		}
	}
	named := map[string]bool{}
	list := func(groups []Group) string {
		names := make([]string, len(groups))
		for i, g := range groups {
			names[i] = g.Name
			if !named[g.Name] {
				names[i] += fmt.Sprintf(" (median %.2f, n = %d)", *g.Median, g.Images)
			}
			named[g.Name] = true
		}
		if last := len(names) - 1; last > 0 {
			return strings.Join(names[:last], ", ") + " and " + names[last]
		}
		return names[0]
	}
	for first, end := 0, 0; first < len(groups); first = end {
		for end < len(groups) && slices.Equal(denser[end], denser[first]) {
			end++
		}
		if len(denser[first]) > 0 {
			clauses = append(clauses,
				list(groups[first:end])+warning.Form(end-first, " is", " are")+" sparser than "+list(denser[first]))
		}
	}
	return clauses
}
