package compare

import "github.com/patchdict/patchdict/measure"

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
	// pixels is the median size of the images, before any scaling, or 0 if that is unknown.
	pixels float64
}

// Pair holds one group against another, by the comparison's score.
type Pair struct {
	First  string `json:"first"`
	Second string `json:"second"`
	// Difference is the first's median less the second's.
	Difference float64 `json:"difference"`
	// Low and High bound its 95% bootstrap interval.
	Low  float64 `json:"low"`
	High float64 `json:"high"`
	// P is that of the two-sided Mann–Whitney test, under Holm's correction.
	P float64 `json:"p"`
}

// maxPaired is the number of groups up to which each is held against each other.
const maxPaired = 50

// summarizeGroups sets the figures of the groups, given each input's group. A group without images is left out.
func (c *Comparison) summarizeGroups(names []string, seed uint64) {
	var samples [][]float64
	var sampled []string // This names the group of each sample.
	seen := map[string]bool{}
	for _, name := range names {
		if seen[name] {
			continue
		}
		seen[name] = true
		g := Group{Name: name}
		var scores, pixels []float64
		images, jpegs := 0, 0
		for i := range c.Images {
			e := &c.Images[i]
			if *e.Group != g.Name {
				continue
			}
			images++
			if e.Pixels != nil {
				pixels = append(pixels, float64(*e.Pixels))
			}
			if wasJPEG(e) {
				jpegs++
			}
			if score := c.By.Of(e); score != nil {
				scores = append(scores, *score)
			}
		}
		if images == 0 {
			continue
		}
		g.jpegShare = float64(jpegs) / float64(images)
		g.pixels, _, _ = measure.Median(pixels, seed)
		g.Images = len(scores)
		if g.Images > 0 {
			median, low, high := measure.Median(scores, seed)
			g.Median, g.Low, g.High = &median, &low, &high
			samples, sampled = append(samples, scores), append(sampled, name)
		}
		c.Groups = append(c.Groups, g)
	}
	c.GroupsP = measure.KruskalWallis(samples)
	if len(samples) > maxPaired {
		return
	}
	for _, p := range measure.Contrasts(samples, seed) {
		c.Pairs = append(c.Pairs, Pair{First: sampled[p.First], Second: sampled[p.Second], Difference: p.Difference,
			Low: p.Low, High: p.High, P: p.P})
	}
}
