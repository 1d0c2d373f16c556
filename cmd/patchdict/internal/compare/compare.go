// Package compare ranks images by how sparse their own bases make them.
package compare

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"image/jpeg"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/cmd/patchdict/internal/plots"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/result"
	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/histogram"
	"github.com/patchdict/patchdict/internal/parallel"
	"github.com/patchdict/patchdict/internal/raster"
)

// MaxCross is the number of images up to which each is coded with each other's dictionary.
const MaxCross = 50

// Comparison is compare.json, and what the pictures need.
type Comparison struct {
	Version int `json:"version"`
	// Images has the sparsest first.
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
}

// Entry is what is kept of one image's result: little, as there may be thousands.
type Entry struct {
	result.Summary
	// Source is the image or the result folder.
	Source string `json:"source"`
	// Label is the shortest name that keeps the image apart from the others.
	Label string `json:"-"`
	// Photo is a small JPEG of the image.
	Photo      []byte          `json:"-"`
	Basis      *mat.Dense      `json:"-"`
	Histograms histogram.Views `json:"-"`

	// dictionary and sheet, which holds the blocks, are kept only for Cross.
	dictionary *dict.Dictionary
	sheet      *raster.Image
}

// Run learns each image of the plan and loads each of its results. One that
// fails is listed in Failed, and the rest are finished.
func (p *Plan) Run(ctx context.Context, progress parallel.Progress) (*Comparison, error) {
	c := &Comparison{Version: 1, Failed: append([]string{}, p.failed...)}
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
	slices.SortStableFunc(c.Images, func(a, b Entry) int { return cmp.Compare(a.Sparsity, b.Sparsity) })
	name(c.Images)
	c.Warnings = caveats(c.Images)
	if len(c.Images) > MaxCross {
		return c, nil
	}
	return c, c.cross(ctx)
}

// caveats says why the ranking may mislead.
func caveats(entries []Entry) []string {
	warnings := []string{}
	if len(entries) == 0 {
		return warnings
	}
	byBlocks := func(a, b Entry) int { return a.Patches - b.Patches }
	few, many := slices.MinFunc(entries, byBlocks), slices.MaxFunc(entries, byBlocks)
	if 2*few.Patches < many.Patches {
		warnings = append(warnings, fmt.Sprintf("the images have from %d to %d blocks, "+
			"and fewer overfit more and rank too well; go by the held-out figures", few.Patches, many.Patches))
	}
	if slices.ContainsFunc(entries, func(e Entry) bool { return e.Rank != entries[0].Rank }) {
		warnings = append(warnings, "the images differ in rank, and fewer atoms score lower; "+
			"hold each against its own figure for noise")
	}
	if slices.ContainsFunc(entries, func(e Entry) bool { return e.Refined != entries[0].Refined }) {
		warnings = append(warnings, "only some of the bases were refined, which moves ℓ1/ℓ2; "+
			"learn the others again, or give --refine=false")
	}
	return warnings
}

// resultOf loads a stored source, and learns any other.
func (p *Plan) resultOf(ctx context.Context, s source, progress parallel.Progress) (*result.Result, error) {
	if s.stored {
		return result.Load(s.path)
	}
	outcome, err := p.request.Job.Run(ctx, []string{s.path}, progress)
	if err != nil {
		return nil, err
	}
	return result.Of(outcome, p.request.Command(s.path))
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
		Summary:    r.Summary,
		Source:     s.path,
		Photo:      photo.Bytes(),
		Basis:      r.Dictionary.Basis,
		Histograms: histogram.Of(r.Coefficients()),
	}
	if forCross {
		entry.dictionary = r.Dictionary
		entry.sheet = r.Sheet()
	}
	return entry, nil
}
