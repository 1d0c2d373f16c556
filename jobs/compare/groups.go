package compare

import (
	"cmp"
	"slices"

	"github.com/patchdict/patchdict/jobs"
	"github.com/patchdict/patchdict/measure"
)

// Group sums up the images of one group, by the comparison's score.
type Group struct {
	Name string `json:"name"`
	// Images counts those of its images that have the score.
	Images int `json:"images"`
	// Median is nil if there are none.
	Median *float64 `json:"median"`
	// Low and High bound the median's 95% bootstrap interval.
	Low  *float64 `json:"low"`
	High *float64 `json:"high"`

	// jpegShare is the share of the images that have been JPEGs.
	jpegShare float64
}

// Pair holds one group against another, by the comparison's score.
type Pair struct {
	First  string `json:"first"`
	Second string `json:"second"`
	// Difference is the first's median less the second's, or the median difference of paired images.
	Difference float64 `json:"difference"`
	// Low and High bound its 95% bootstrap interval.
	Low  float64 `json:"low"`
	High float64 `json:"high"`
	// P is that of the Mann–Whitney test, or for paired images of Wilcoxon's, under Holm's correction. Where
	// the scales differ, it is the larger of those as scaled and unscaled, or 1 if the two disagree in direction.
	P float64 `json:"p"`
	// Partners counts the pairs of images that were tested. It is nil unless the images are paired.
	Partners *int `json:"partners"`
	// UnscaledDifference is Difference without scaling. It is nil if that was not needed, or is unknown.
	UnscaledDifference *float64 `json:"unscaled_difference"`
	// Undecided says why the test could not show a difference, and is otherwise empty.
	Undecided Obstacle `json:"undecided"`
}

// Obstacle is what keeps a test from telling two groups apart.
type Obstacle string

// The obstacles.
const (
	// TooFew says that no scores of so few images could give a p below 0.05.
	TooFew Obstacle = "too few"
	// Scaling says that the groups differ as they were scaled, and are not known to do so unscaled.
	Scaling Obstacle = "scaling"
)

// maxPaired is the number of groups up to which each is held against each other.
const maxPaired = 50

// sample holds the images of a group that have the score.
type sample struct {
	name    string
	entries []*jobs.Entry
}

// summarizeGroups sets the figures of the groups, given each input's group. A group without images is left out.
func (c *Comparison) summarizeGroups(names []string, seed uint64) {
	var samples []sample
	for _, name := range distinct(names) {
		g, s := Group{Name: name}, sample{name: name}
		images, jpegs := 0, 0
		for i := range c.Images {
			e := &c.Images[i]
			if *e.Group != name {
				continue
			}
			images++
			if wasJPEG(e) {
				jpegs++
			}
			if c.By.Of(e) != nil {
				s.entries = append(s.entries, e)
			}
		}
		if images == 0 {
			continue
		}
		g.jpegShare, g.Images = float64(jpegs)/float64(images), len(s.entries)
		if g.Images > 0 {
			median, low, high := measure.Median(s.scores(c.By.Of), seed)
			g.Median, g.Low, g.High = &median, &low, &high
			samples = append(samples, s)
		}
		c.Groups = append(c.Groups, g)
	}
	if !c.Paired {
		c.GroupsP = c.anyDifference(samples)
	}
	if len(samples) <= maxPaired {
		c.testPairs(samples, seed)
	}
}

// scoring returns one of an image's scores, or nil.
type scoring func(*jobs.Entry) *float64

func unscaled(e *jobs.Entry) *float64 { return e.UnscaledScore }

// scores returns one for each image, or none if an image lacks it.
func (s sample) scores(of scoring) (scores []float64) {
	for _, e := range s.entries {
		if of(e) == nil {
			return nil
		}
		scores = append(scores, *of(e))
	}
	return scores
}

func scoresOfAll(samples []sample, of scoring) (all [][]float64) {
	for _, s := range samples {
		all = append(all, s.scores(of))
	}
	return all
}

// anyDifference returns the p of the Kruskal–Wallis test, with the same care for scaling as [Pair.P].
func (c *Comparison) anyDifference(samples []sample) *float64 {
	p := measure.KruskalWallis(scoresOfAll(samples, c.By.Of))
	if p == nil || allScaledAlike(c.scored()) {
		return p
	}
	return new(max(*p, *cmp.Or(measure.KruskalWallis(scoresOfAll(samples, unscaled)), new(1.0))))
}

// contrasts holds each sample against each later one.
func (c *Comparison) contrasts(samples []sample, of scoring, seed uint64) []measure.Contrast {
	all := scoresOfAll(samples, of)
	if !c.Paired {
		return measure.Contrasts(all, seed)
	}
	keyed := make([]map[string]float64, len(samples))
	for i, scores := range all {
		keyed[i] = map[string]float64{}
		for k, score := range scores {
			keyed[i][c.partnerKeys[samples[i].entries[k].Input]] = score
		}
	}
	return measure.PairedContrasts(keyed, seed)
}

// testPairs sets the comparison's Pairs.
func (c *Comparison) testPairs(samples []sample, seed uint64) {
	withoutScaling := map[[2]int]*measure.Contrast{}
	for _, u := range c.contrasts(samples, unscaled, seed) {
		withoutScaling[[2]int{u.First, u.Second}] = &u
	}
	for _, found := range c.contrasts(samples, c.By.Of, seed) {
		first, second := samples[found.First], samples[found.Second]
		p := Pair{First: first.name, Second: second.name, Difference: found.Difference, Low: found.Low,
			High: found.High, P: found.P}
		if c.Paired {
			p.Partners = &found.Partners
		}
		if c.scalingMatters(first, second) {
			p.confirm(withoutScaling[[2]int{found.First, found.Second}])
		}
		switch {
		case p.P < significant:
		case found.P < significant:
			p.Undecided = Scaling
		case found.LeastP >= significant:
			p.Undecided = TooFew
		}
		c.Pairs = append(c.Pairs, p)
	}
}

// confirm weakens the pair's claim to what also holds unscaled. That contrast is nil if it is unknown.
func (p *Pair) confirm(unscaled *measure.Contrast) {
	if unscaled == nil {
		p.P = 1
		return
	}
	p.UnscaledDifference, p.P = &unscaled.Difference, max(p.P, unscaled.P)
	if unscaled.Difference*p.Difference < 0 {
		p.P = 1
	}
}

// scalingMatters reports whether the test of two samples holds images of different scales against each other.
func (c *Comparison) scalingMatters(first, second sample) bool {
	if !c.Paired {
		return !allScaledAlike(slices.Concat(first.entries, second.entries))
	}
	partners := map[string]*jobs.Entry{}
	for _, e := range first.entries {
		partners[c.partnerKeys[e.Input]] = e
	}
	return slices.ContainsFunc(second.entries, func(e *jobs.Entry) bool {
		partner := partners[c.partnerKeys[e.Input]]
		return partner != nil && !scaledAlike(partner, e)
	})
}

// scalesDiffer reports whether scaling matters to any test of the groups.
func (c *Comparison) scalesDiffer() bool {
	all := sample{entries: c.scored()}
	return c.scalingMatters(all, all)
}
