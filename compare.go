package patchdict

import (
	"cmp"
	"context"
	"errors"

	"github.com/patchdict/patchdict/internal/input"
	"github.com/patchdict/patchdict/photo"
)

// Comparison ranks images, as compare.json does.
type Comparison struct {
	Version int `json:"version"`
	// Images is in the order of Options.By, or without that of ℓ1/ℓ2 if there is one.
	Images []Entry `json:"images"`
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
	Warnings []Warning `json:"-"`
	// By is the score of Ranking and of Groups.
	By Criterion `json:"by"`
	// Groups is nil unless groups were asked for.
	Groups []Group `json:"groups"`
	// GroupsP is the p of the Kruskal–Wallis test between them.
	GroupsP *float64 `json:"groups_p"`
	// Pairs holds each group against each later one. It is nil for more than 50 groups.
	Pairs []Pair `json:"pairs"`
	// ScoresOnly says that nothing was learned, and that no figure of a basis was used.
	ScoresOnly bool `json:"scores_only"`
	// Verdict is the sentence that says which groups differ, or without groups how the images rank.
	Verdict string `json:"verdict"`
}

// Entry is what a comparison keeps of one image: little, as there may be thousands.
type Entry struct {
	Summary
	// Source is the name of the image or the result folder.
	Source string `json:"source"`
	// Group is nil unless groups were asked for.
	Group *string `json:"group"`
	// NotComparable says why its ℓ1/ℓ2 and its dictionary are not, or is empty.
	NotComparable string `json:"not_comparable"`
	// Place is the one in the ranking, from 1.
	Place int `json:"place"`
	// TiedFrom and TiedTo bound the places that are left by the images that are clearly sparser, and
	// clearly less sparse. Both are 0 if it is tied with no other.
	TiedFrom int `json:"-"`
	TiedTo   int `json:"-"`
	// Label is the shortest name that keeps the image apart from the others.
	Label string `json:"-"`

	// grey says that the image has no colour, or that its colour was not used.
	grey bool
	// coded is kept only for the cross tables.
	coded *coded
}

// Compare learns a basis from each input by itself, unless Options.ScoresOnly is set, and ranks them. An
// input that is the path of a result folder is loaded instead, and must have been learned in a comparable way.
// One that fails is listed in Failed and the rest are finished. If all fail, the error joins theirs.
func Compare(ctx context.Context, options Options, inputs ...photo.Source) (*Comparison, error) {
	if len(inputs) == 0 {
		return nil, errNoInput
	}
	if err := options.checkComparison(inputs); err != nil {
		return nil, err
	}
	c := &Comparison{Version: 1, By: cmp.Or(options.By, ByRobust), Failed: []string{}, ScoresOnly: options.ScoresOnly}
	failures := c.gather(ctx, options, inputs)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	for _, err := range failures {
		c.Failed = append(c.Failed, err.Error())
	}
	if len(c.Images) == 0 {
		return nil, errors.Join(failures...)
	}

	c.order(options.By != "" || c.ScoresOnly)
	repeats := repeatedPhotos(c.Images) // This needs the names as they were stored.
	setNames(c.Images)
	c.summarizeGroups(options.Groups, options.seed())
	c.Verdict = c.finding()
	c.Warnings = append(c.caveats(), repeats...)
	return c, c.cross(ctx)
}

// setNames makes the entries' Image unique, and gives each its Label.
func setNames(entries []Entry) {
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
