package compare

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/patchdict/patchdict/internal/warning"
	"github.com/patchdict/patchdict/jobs"
)

// warnings says why the comparison may mislead.
func (c *Comparison) warnings(found *gathered) []jobs.Warning {
	ofScores := slices.Concat(unequalColour(found.greys, c.Images), missingScores(c.Images, found.tooSmall))
	if c.ScoresOnly {
		return slices.Concat(ofScores, c.unequalGroups())
	}
	return slices.Concat(unequalBases(c.Images), ofScores, disagreement(c.Images), c.unequalGroups())
}

func unequalColour(greys int, entries []jobs.Entry) []jobs.Warning {
	if greys == 0 || greys == len(entries) {
		return nil
	}
	return []jobs.Warning{warning.New(warning.UnequalColour,
		"only some of the images have any colour, which moves the scores under --color")}
}

// unequalBases says where the bases were not learned alike.
func unequalBases(entries []jobs.Entry) (warnings []jobs.Warning) {
	byBlocks := func(a, b jobs.Entry) int { return a.Patches - b.Patches }
	few, many := slices.MinFunc(entries, byBlocks).Patches, slices.MaxFunc(entries, byBlocks).Patches
	if 2*few < many {
		warnings = append(warnings, warning.New(warning.UnequalBlocks,
			"the images have from %d to %d blocks, and fewer give too low an ℓ1/ℓ2; go by the held-out figures",
			few, many))
	}
	if slices.ContainsFunc(entries, func(e jobs.Entry) bool { return e.Refined != entries[0].Refined }) {
		warnings = append(warnings, warning.New(warning.UnequalRefinement,
			"only some of the bases were refined, which moves ℓ1/ℓ2; learn the others again, or give --refine=false"))
	}
	return warnings
}

// missingScores names the images that one of the scores cannot rank.
func missingScores(entries []jobs.Entry, tooSmall []error) (warnings []jobs.Warning) {
	var withoutRobust, withoutAtoms, notComparable []string
	for _, e := range entries {
		if e.SparsityRobust == nil {
			withoutRobust = append(withoutRobust, e.Label)
		} else if e.AtomsNeeded == nil {
			withoutAtoms = append(withoutAtoms, e.Label)
		}
		if e.NotComparable != "" {
			notComparable = append(notComparable, fmt.Sprintf("%s (%s)", e.Label, e.NotComparable))
		}
	}
	if entries[0].Dimension < 8 {
		warnings = append(warnings, warning.New(warning.NoRobustScore,
			"blocks of fewer than 8 samples have no robust score, and only ℓ1/ℓ2 can order them"))
	} else if len(tooSmall) == 1 && len(withoutRobust) == 1 {
		warnings = append(warnings, warning.New(warning.NoRobustScore, "%v", tooSmall[0]))
	} else if len(tooSmall) > 0 {
		warnings = append(warnings, warning.New(warning.NoRobustScore,
			"there is no robust score for %s. %v", warning.SomeOf(withoutRobust), tooSmall[0]))
	} else if len(withoutRobust) > 0 {
		warnings = append(warnings, warning.New(warning.NoRobustScore,
			"there is too little detail for a robust score in what counts of %s; a smaller --patch needs less", warning.SomeOf(withoutRobust)))
	}
	if len(withoutAtoms) > 0 {
		warnings = append(warnings, warning.New(warning.NoAtomsNeeded, "the atoms needed are unknown for %s: they "+
			"take blocks of up to 256 samples, and an older result needs its one image", warning.SomeOf(withoutAtoms)))
	}
	if len(notComparable) > 0 {
		warnings = append(warnings, warning.New(warning.NotComparable,
			"ℓ1/ℓ2 and the dictionary are not comparable for %s", warning.SomeOf(notComparable)))
	}
	return warnings
}

// disagreement says where ℓ1/ℓ2 and the robust score order a pair of images in opposite ways,
// each by more than chance. Of very many images it looks at an even sample.
func disagreement(entries []jobs.Entry) []jobs.Warning {
	const chance = 0.01 // This is a share of the score: about twice what a seed moves it by.
	const mostImages = 1000
	var scored []*jobs.Entry
	for i := 0; i < len(entries); i += (len(entries)-1)/mostImages + 1 {
		if e := &entries[i]; jobs.ByRobust.Of(e) != nil && jobs.BySparsity.Of(e) != nil {
			scored = append(scored, e)
		}
	}
	opposed, widest := 0, 0.0
	var flattered, other *jobs.Entry
	for _, a := range scored {
		for _, b := range scored {
			lead := min(*b.Sparsity / *a.Sparsity, *a.SparsityRobust / *b.SparsityRobust) - 1
			if lead > chance {
				opposed++
			}
			if lead > widest {
				widest = lead
				flattered, other = a, b
			}
		}
	}
	if opposed == 0 {
		return nil
	}
	return []jobs.Warning{warning.New(warning.ScoresDisagree,
		"ℓ1/ℓ2 and the robust score disagree on the order of %d of %s: ℓ1/ℓ2 puts %s before %s, likely because %s",
		opposed, warning.Count(len(scored)*(len(scored)-1)/2, "pair"), flattered.Label, other.Label,
		likelyCause(flattered, other))}
}

// wasJPEG counts a JPEG file too whose grid is too faint to be found.
func wasJPEG(e *jobs.Entry) bool { return e.JPEGGrid || e.JPEGFile }

// likelyCause says why ℓ1/ℓ2 alone finds flattered sparser than other.
func likelyCause(flattered, other *jobs.Entry) string {
	const telling = 0.02 // From this difference on, the share of flat blocks moves ℓ1/ℓ2 by about 0.1.
	switch {
	case flattered.FlatShare > other.FlatShare+telling:
		return fmt.Sprintf("%.0f%% of the first one's blocks are flat", 100*flattered.FlatShare)
	case wasJPEG(flattered) && wasJPEG(other):
		return "both have been JPEGs"
	case wasJPEG(flattered):
		return "the first has been a JPEG"
	case wasJPEG(other):
		return "the second has been a JPEG"
	}
	return "it also counts brightness, smooth areas and faint noise"
}

// unequalGroups says where groups differ in more than what they show.
func (c *Comparison) unequalGroups() (warnings []jobs.Warning) {
	const tellingShare = 0.2 // This is a difference in the share of JPEGs.
	if len(c.Groups) < 2 {
		return nil
	}
	const enough = 5 // This many images make an interval worth reading.
	if smallest := slices.MinFunc(c.Groups,
		func(a, b Group) int { return a.Images - b.Images }); smallest.Images < enough {
		const text = "the group %s has %s with a score, too few to trust its interval"
		warnings = append(warnings,
			warning.New(warning.SmallGroup, text, smallest.Name, warning.Count(smallest.Images, "image")))
	}
	byJPEG := func(a, b Group) int { return cmp.Compare(a.jpegShare, b.jpegShare) }
	few, many := slices.MinFunc(c.Groups, byJPEG), slices.MaxFunc(c.Groups, byJPEG)
	if many.jpegShare-few.jpegShare > tellingShare {
		const text = "the groups differ in JPEG history: %.0f%% of %s have been JPEGs, and %.0f%% of %s; " +
			"that alone can part them in ℓ1/ℓ2 and in the atoms needed"
		warnings = append(warnings,
			warning.New(warning.UnequalJPEG, text, 100*many.jpegShare, many.Name, 100*few.jpegShare, few.Name))
	}
	return warnings
}
