package compare

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/patchdict/patchdict/internal/warning"
	"github.com/patchdict/patchdict/jobs"
)

// significant is the p below which two groups are said to differ.
const significant = 0.05

// verdict says in a sentence which groups differ, or without groups which images are the sparsest and the least so.
func (c *Comparison) verdict() string {
	entries := c.scored()
	opening := "By " + c.By.Name() + ", "
	switch {
	case len(entries) == 0:
		return opening + "no image can be ranked."
	case len(c.Pairs) > 0:
		return opening + c.differingGroups() + "."
	case len(entries) == 1:
		return opening + c.withScore(entries[0]) + " is the only image that can be ranked."
	case !slices.ContainsFunc(entries, func(e *jobs.Entry) bool { return e.Ties < len(entries)-1 }):
		return opening + fmt.Sprintf("the %d images are tied: no two differ by more than chance.", len(entries))
	}
	return opening + fmt.Sprintf("%s is the sparsest of %d images, and %s the least sparse.", c.withScore(entries[0]),
		len(entries), c.withScore(entries[len(entries)-1]))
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
	test := "Mann–Whitney with Holm's correction"
	if len(c.Pairs) == 1 {
		test = "Mann–Whitney"
	}
	byP := func(a, b Pair) int { return cmp.Compare(a.P, b.P) }
	differing := slices.DeleteFunc(slices.Clone(c.Pairs), func(p Pair) bool { return p.P >= significant })
	withP := func(bound string, p float64) string {
		if len(c.Pairs) == 1 {
			return fmt.Sprintf("%s, p = %.2g", test, p)
		}
		return fmt.Sprintf("%s, %s p = %.2g", test, bound, p)
	}
	if len(differing) == 0 {
		evidence := withP("least", slices.MinFunc(c.Pairs, byP).P)
		return fmt.Sprintf("no two groups differ by more than chance (%s)", evidence)
	}
	evidence := withP("largest", slices.MaxFunc(differing, byP).P)
	if len(c.Groups) > mostNamed {
		return fmt.Sprintf("%d of the %d pairs of groups differ (%s)", len(differing), len(c.Pairs), evidence)
	}
	text := fmt.Sprintf("%s (%s)", strings.Join(c.sparserThan(differing), "; "), evidence)
	if len(differing) < len(c.Pairs) {
		text += ", and no other pair differs by more than chance"
	}
	return text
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
