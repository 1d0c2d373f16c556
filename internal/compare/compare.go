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

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/chart"
	"github.com/patchdict/patchdict/internal/histogram"
	"github.com/patchdict/patchdict/internal/parallel"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/result"
)

// MaxCross is the number of images up to which each is coded with each other's dictionary.
const MaxCross = 50

// Comparison is compare.json, and what the pictures need.
type Comparison struct {
	Version int     `json:"version"`
	Images  []Entry `json:"images"` // sparsest first
	// Cross[i][j] is the sparsity of image i under the filters of image j. In
	// CrossBasis it keeps its own whitening, and takes only j's basis.
	Cross      [][]float64 `json:"cross_sparsity"`
	CrossBasis [][]float64 `json:"cross_sparsity_basis"`
	Failed     []string    `json:"failed"`   // a message for each input that could not be used
	Warnings   []string    `json:"warnings"` // about the ranking as a whole
	Command    string      `json:"command"`
}

// Entry is what is kept of one image's result: little, as there may be thousands.
type Entry struct {
	result.Summary
	Source     string          `json:"source"` // the image or the result folder
	Label      string          `json:"-"`      // as short as keeps it apart from the others
	Photo      []byte          `json:"-"`      // a small JPEG
	Basis      *mat.Dense      `json:"-"`
	Histograms histogram.Views `json:"-"`

	dictionary *dict.Dictionary // these two only for Cross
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
		} else if err != nil {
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
	if few, many := slices.MinFunc(entries, byBlocks), slices.MaxFunc(entries, byBlocks); 2*few.Patches < many.Patches {
		warnings = append(warnings, fmt.Sprintf("the images have from %d to %d blocks, and fewer overfit more and rank too well; go by the held-out figures", few.Patches, many.Patches))
	}
	if slices.ContainsFunc(entries, func(e Entry) bool { return e.Rank != entries[0].Rank }) {
		warnings = append(warnings, "the images differ in rank, and fewer atoms score lower; hold each against its own figure for noise")
	}
	return warnings
}

func (p *Plan) entry(ctx context.Context, s source, progress parallel.Progress, forCross bool) (entry Entry, err error) {
	var r *result.Result
	if s.stored {
		r, err = result.Load(s.path)
	} else if r, err = p.job.Learn(ctx, []string{s.path}, progress); err == nil {
		r.Summary.Command = p.flags.Command(s.path)
	}
	if err != nil {
		return entry, err
	}
	var photo bytes.Buffer
	if err := jpeg.Encode(&photo, r.Image.Thumbnail(chart.PictureSide).Standard(false), &jpeg.Options{Quality: 95}); err != nil {
		return entry, err
	}
	entry = Entry{Summary: r.Summary, Source: s.path, Photo: photo.Bytes(), Basis: r.Dictionary.Basis, Histograms: histogram.Of(r.Coefficients())}
	if forCross {
		entry.dictionary, entry.sheet = r.Dictionary, r.Sheet()
	}
	return entry, nil
}
