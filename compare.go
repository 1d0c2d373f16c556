package patchdict

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/input"
	"github.com/patchdict/patchdict/internal/job/stored"
	"github.com/patchdict/patchdict/internal/sys/parallel"
	"github.com/patchdict/patchdict/photo"
)

// Comparison ranks images, as compare.json does.
type Comparison struct {
	Version int `json:"version"`
	// Images is in the order of Options.By, or without that of ℓ1/ℓ2.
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
	// Label is the shortest name that keeps the image apart from the others.
	Label string `json:"-"`

	// grey says that the image has no colour, or that its colour was not used.
	grey bool
	// coded is kept only for the cross tables.
	coded *coded
}

// Compare learns a basis from each input by itself, and ranks them. An input that is the path
// of a result folder is loaded instead, and must have been learned in a comparable way.
// One that fails is listed in Failed and the rest are finished. If all fail, the error joins theirs.
func Compare(ctx context.Context, options Options, inputs ...photo.Source) (*Comparison, error) {
	if len(inputs) == 0 {
		return nil, errNoInput
	}
	if err := options.checkComparison(inputs); err != nil {
		return nil, err
	}
	c := &Comparison{Version: 1, By: cmp.Or(options.By, ByRobust), Failed: []string{}}
	var failures []error
	for i, source := range inputs {
		o := options
		progress := parallel.Progress(options.Progress).Nth(i, len(inputs))
		o.Progress = progress
		r, err := basisOf(ctx, o, source)
		switch {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case err != nil:
			failures = append(failures, err)
			c.Failed = append(c.Failed, err.Error())
		default:
			c.add(o, i, r)
		}
		progress.Report(1)
	}
	if len(c.Images) == 0 {
		return nil, errors.Join(failures...)
	}

	c.order(options.By != "")
	repeats := repeatedPhotos(c.Images) // This needs the names as they were stored.
	setNames(c.Images)
	c.summarizeGroups(options.Groups, options.seed())
	c.Warnings = append(c.caveats(), repeats...)
	return c, c.cross(ctx)
}

// basisOf loads a result folder, and learns from any other source.
func basisOf(ctx context.Context, o Options, source photo.Source) (*Result, error) {
	if !input.Source(source).IsFolder() {
		return Learn(ctx, o, source)
	}
	dir := input.Source(source).Name()
	d, err := stored.OpenDictionary(dir)
	if err != nil {
		return nil, err
	}
	r := &Result{Name: dir, Dictionary: d}
	if err := r.loadFolder(ctx, dir); err != nil {
		return nil, err
	}
	s := &r.Summary
	_, arePatches := d.Shape()
	isBasis := d.Kind() == dict.KindBasis && d.Filters != nil
	figures := []*float64{s.Sparsity, s.SparsitySE, s.SparsityNoise, s.Condition}
	if s.Version != stored.BasisVersion || !isBasis || !arePatches || slices.Contains(figures, nil) {
		return nil, fmt.Errorf("%s: it holds no basis of images; patchdict evaluate tests any dictionary", r.Name)
	}
	return r, nil
}

// add takes in the result of input number i.
func (c *Comparison) add(o Options, i int, r *Result) {
	if o.Visit != nil {
		o.Visit(r)
	}
	shape, _ := r.Dictionary.Shape()
	entry := Entry{
		Summary:       r.Summary,
		Source:        r.Name,
		NotComparable: whyNotComparable(r),
		grey:          !shape.Color || r.Image != nil && r.picture().Grey(),
	}
	if o.Groups != nil {
		entry.Group = new(o.Groups[i])
	}
	if len(c.Images) < maxCross && r.Blocks != nil {
		entry.coded = newCoded(r)
	}
	c.Images = append(c.Images, entry)
}

// order sorts the images by ℓ1/ℓ2, or if asRanked is set by the comparison's score, and sets the ranking.
func (c *Comparison) order(asRanked bool) {
	slices.SortStableFunc(c.Images, func(a, b Entry) int { return cmp.Compare(*a.Sparsity, *b.Sparsity) })
	if asRanked {
		slices.SortStableFunc(c.Images, func(a, b Entry) int { return c.By.compare(&a, &b) })
	}
	for i := range c.Images {
		c.Ranking = append(c.Ranking, i)
	}
	slices.SortStableFunc(c.Ranking, func(i, j int) int { return c.By.compare(&c.Images[i], &c.Images[j]) })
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
