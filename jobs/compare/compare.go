// Package compare ranks images by how sparse they are, and says which groups of them differ.
package compare

import (
	"cmp"
	"context"
	"errors"

	"github.com/patchdict/patchdict/internal/input"
	"github.com/patchdict/patchdict/jobs"
	"github.com/patchdict/patchdict/photo"
)

// Comparison ranks images, as compare.json does.
type Comparison struct {
	Version int `json:"version"`
	// Images is in the order of Options.By, or without that of ℓ1/ℓ2 if there is one.
	Images []jobs.Entry `json:"images"`
	// Ranking holds the indices of Images, sparsest first.
	Ranking []int `json:"-"`
	// Cross[i][j] is ℓ1/ℓ2 of image i under the filters of image j. It is nil for more than
	// 50 images, and if a stored result lacks its blocks.
	Cross [][]float64 `json:"cross_sparsity"`
	// CrossBasis is Cross where image i keeps its own whitening, and takes only j's basis.
	CrossBasis [][]float64 `json:"cross_sparsity_basis"`
	// Failed has a message for each input that could not be used.
	Failed []string `json:"failed"`
	// Warnings are about the ranking as a whole.
	Warnings []jobs.Warning `json:"-"`
	// By is the score of Ranking and of Groups.
	By jobs.Criterion `json:"by"`
	// Groups is nil unless groups were asked for.
	Groups []Group `json:"groups"`
	// GroupsP is the p of the Kruskal–Wallis test between them. It is nil for paired images.
	GroupsP *float64 `json:"groups_p"`
	// Pairs holds each group against each later one. It is nil for more than 50 groups.
	Pairs []Pair `json:"pairs"`
	// Paired says that Pairs tests the differences between partners.
	Paired bool `json:"paired"`
	// ScoresOnly says that nothing was learned, and that no figure of a basis was used.
	ScoresOnly bool `json:"scores_only"`
	// Verdict is the sentence that says which groups differ, or without groups how the images rank.
	Verdict string `json:"verdict"`
	// TooSmall is nil unless no image can be ranked, and one is too small for the score. It says what would do.
	TooSmall error `json:"-"`

	// partnerKeys has one for each input, if they are paired.
	partnerKeys []string
}

// test names the one that holds each group against another.
func (c *Comparison) test() string {
	if c.Paired {
		return "Wilcoxon's signed-rank test"
	}
	return "Mann–Whitney"
}

// Compare is the job that patchdict.Compare describes.
func Compare(ctx context.Context, options jobs.Options, inputs ...photo.Source) (*Comparison, error) {
	if len(inputs) == 0 {
		return nil, jobs.ErrNoInput
	}
	if err := check(jobs.Plan{Options: options}, inputs); err != nil {
		return nil, err
	}
	keys, err := partnerKeys(options, inputs)
	if err != nil {
		return nil, err
	}
	c := &Comparison{Version: 1, By: cmp.Or(options.By, jobs.ByRobust), Failed: []string{},
		ScoresOnly: options.ScoresOnly, Paired: keys != nil, partnerKeys: keys}
	found := gather(ctx, options, inputs)
	c.Images = found.entries
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	for _, err := range found.failures {
		c.Failed = append(c.Failed, err.Error())
	}
	if len(c.Images) == 0 {
		return nil, errors.Join(found.failures...)
	}

	c.order(options.By != "" || c.ScoresOnly)
	c.scoreUnscaled(ctx, options, inputs)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	c.findTies()
	if len(c.scored()) == 0 && len(found.tooSmall) > 0 {
		c.TooSmall = found.tooSmall[0]
	}
	repeats := repeatedPhotos(c.Images) // This needs the names as they were stored.
	setNames(c.Images, options.Names)
	c.summarizeGroups(options.Groups, jobs.Plan{Options: options}.RandomSeed())
	c.Verdict = c.verdict()
	c.Warnings = append(c.warnings(found), repeats...)
	return c, c.cross(ctx, found.coded)
}

// setNames makes the entries' Image unique, and gives each its Label. Names that are given serve for both.
func setNames(entries []jobs.Entry, given []string) {
	if given != nil {
		for i, e := range entries {
			entries[i].Image, entries[i].Label = given[e.Input], given[e.Input]
		}
		return
	}
	uses := map[string]int{}
	for _, e := range entries {
		uses[e.Image]++
	}
	paths := make([]string, len(entries))
	for i, e := range entries {
		if uses[e.Image] > 1 {
			entries[i].Image = e.Source
		}
		paths[i] = entries[i].Image
	}
	for i, label := range input.ShortestEnds(paths) {
		entries[i].Label = label
	}
}
