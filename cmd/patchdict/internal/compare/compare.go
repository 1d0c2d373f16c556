// Package compare ranks images by how sparse their own bases make them.
package compare

import (
	"bytes"
	"cmp"
	"context"
	"image/jpeg"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/cmd/patchdict/internal/plots"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/result"
	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/histogram"
	"github.com/patchdict/patchdict/internal/kernel"
	"github.com/patchdict/patchdict/internal/parallel"
)

// MaxCross is the number of images up to which each is coded with each other's dictionary.
const MaxCross = 50

// Comparison is compare.json, and what the pictures need.
type Comparison struct {
	Version int `json:"version"`
	// Images is in the order of the files: by ℓ1/ℓ2, unless the user chose a score.
	Images []Entry `json:"images"`
	// Cross[i][j] is the sparsity of image i under the filters of image j.
	Cross [][]float64 `json:"cross_sparsity"`
	// CrossBasis is Cross where image i keeps its own whitening, and takes only j's basis.
	CrossBasis [][]float64 `json:"cross_sparsity_basis"`
	// Failed has a message for each input that could not be used.
	Failed []string `json:"failed"`
	// Warnings are about the ranking as a whole.
	Warnings []string `json:"warnings"`
	Command  string   `json:"command"`
	// By is the score of Ranking and of Groups.
	By Score `json:"by"`
	// Ranking holds the indices of Images, sparsest first.
	Ranking []int `json:"-"`
	// Groups is nil unless groups were asked for.
	Groups []Group `json:"groups"`
	// GroupsP is the p of the Kruskal–Wallis test between them.
	GroupsP *float64 `json:"groups_p"`
}

// Entry is what is kept of one image's result: little, as there may be thousands.
type Entry struct {
	result.Summary
	// Source is the image or the result folder.
	Source string `json:"source"`
	// Group is nil unless groups were asked for.
	Group *string `json:"group"`
	// NotComparable says why its ℓ1/ℓ2 and its dictionary are not, or is empty.
	NotComparable string `json:"not_comparable"`
	// Label is the shortest name that keeps the image apart from the others.
	Label string `json:"-"`
	// Photo is a small JPEG of the image.
	Photo      []byte          `json:"-"`
	Basis      *mat.Dense      `json:"-"`
	Histograms histogram.Views `json:"-"`

	// grey says that the image has no colour, or that its colour was not used.
	grey bool
	// dictionary and blocks are kept only for Cross.
	dictionary *dict.Dictionary
	blocks     kernel.Scaled
}

// Run learns each image of the plan and loads each of its results. One that
// fails is listed in Failed, and the rest are finished.
func (p *Plan) Run(ctx context.Context, progress parallel.Progress) (*Comparison, error) {
	c := &Comparison{Version: 1, By: p.request.By, Failed: append([]string{}, p.failed...)}
	for i, source := range p.sources {
		part := progress.Part(float64(i)/float64(len(p.sources)), float64(i+1)/float64(len(p.sources)))
		entry, err := p.entry(ctx, source, part, len(c.Images) < MaxCross)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if err != nil {
			c.Failed = append(c.Failed, err.Error())
		} else {
			c.Images = append(c.Images, entry)
		}
		part.Report(1)
	}
	c.order(p.request.OrderFiles)
	repeats := repeatedPhotos(c.Images) // This needs the names as they were stored.
	setNames(c.Images)
	c.summarizeGroups(p.groups, p.request.Job.Seed)
	c.Warnings = append(c.caveats(), slices.Concat(repeats, p.warnings)...)
	if len(c.Images) > MaxCross {
		return c, nil
	}
	return c, c.cross(ctx)
}

// order sorts the images by ℓ1/ℓ2, or if filesToo is set by the comparison's
// score, and sets the ranking.
func (c *Comparison) order(filesToo bool) {
	slices.SortStableFunc(c.Images, func(a, b Entry) int { return cmp.Compare(*a.Sparsity, *b.Sparsity) })
	if filesToo {
		slices.SortStableFunc(c.Images, func(a, b Entry) int { return c.By.compare(&a, &b) })
	}
	for i := range c.Images {
		c.Ranking = append(c.Ranking, i)
	}
	slices.SortStableFunc(c.Ranking, func(i, j int) int { return c.By.compare(&c.Images[i], &c.Images[j]) })
}

// resultOf loads a stored source, and learns any other.
func (p *Plan) resultOf(ctx context.Context, s source, progress parallel.Progress) (*result.Result, error) {
	if s.stored {
		return result.Load(ctx, s.path)
	}
	if p.request.Begin != nil {
		p.request.Begin(s.path)
	}
	return result.Learn(ctx, p.request.Job, []string{s.path}, p.request.Command(s.path), progress)
}

func (p *Plan) entry(ctx context.Context, s source, progress parallel.Progress, forCross bool) (Entry, error) {
	r, err := p.resultOf(ctx, s, progress)
	if err != nil {
		return Entry{}, err
	}
	var photo bytes.Buffer
	thumbnail := r.Image.Thumbnail(plots.PictureSide).Standard(false)
	if err := jpeg.Encode(&photo, thumbnail, &jpeg.Options{Quality: 95}); err != nil {
		return Entry{}, err
	}
	entry := Entry{
		Summary:       r.Summary,
		grey:          r.Image.Grey(),
		Source:        s.path,
		Group:         s.group,
		NotComparable: whyNotComparable(r),
		Photo:         photo.Bytes(),
		Basis:         r.Dictionary.Basis,
		Histograms:    r.Histograms(),
	}
	if forCross {
		entry.dictionary = r.Dictionary
		entry.blocks = r.CompactY()
	}
	return entry, nil
}
