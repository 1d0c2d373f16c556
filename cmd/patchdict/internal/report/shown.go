package report

import (
	"bytes"
	"image"
	"image/jpeg"
	"slices"
	"sync"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/plots"
	"github.com/patchdict/patchdict/internal/job/mosaic"
	"github.com/patchdict/patchdict/internal/plot"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/measure"
)

// Result is a result as it is shown. What several of its files need is worked out
// once, for the first that asks.
type Result struct {
	*patchdict.Result
	// Picture is Image in the format that is computed on, or nil.
	Picture      *raster.Image
	Coefficients func() [][]float64
	// Histograms gives those of the coefficients of all atoms together.
	Histograms func() plot.Histogram
	// Atlas describes the tiles of the basis's mosaic. It gives nil if those are curves.
	Atlas func() []measure.AtlasEntry
}

// NewResult prepares result for being shown.
func NewResult(result *patchdict.Result) *Result {
	r := &Result{Result: result, Coefficients: sync.OnceValue(result.Coefficients)}
	if r.Image != nil {
		r.Picture = raster.From(r.Image, raster.Channels(r.Image))
	}
	r.Histograms = sync.OnceValue(func() plot.Histogram { return plot.HistogramOf(r.pooled()...) })
	r.Atlas = sync.OnceValue(func() []measure.AtlasEntry {
		entries, _ := mosaic.Basis.Atlas(r.Dictionary)
		return entries
	})
	return r
}

// pooled leaves out the coefficients of a flat atom, unless there are no others. They
// are zero by centring, or are just the blocks' means beside a pursuit.
func (r *Result) pooled() [][]float64 {
	all := r.Coefficients()
	others := all[:len(all)-1]
	if r.Dictionary.HasFlatAtom() && slices.ContainsFunc(others, func(row []float64) bool { return len(row) > 0 }) {
		return others
	}
	return all
}

// Comparison is a comparison as it is shown.
type Comparison struct {
	*patchdict.Comparison
	Gallery Gallery
	// Command gives the comparison again.
	Command string
}

// Gallery holds the pictures of a comparison's images, by their Source.
type Gallery map[string]Pictures

// Pictures are those of one image. They are small, as there may be thousands.
type Pictures struct {
	Basis *mat.Dense
	// Histograms is nil for a result that was stored without its image.
	Histograms *plot.Histogram
	// photo is a JPEG, and nil for such a result too.
	photo []byte
}

// Add keeps the pictures of a result.
func (g Gallery) Add(result *patchdict.Result) {
	p := Pictures{Basis: result.Dictionary.Basis}
	if r := NewResult(result); r.Picture != nil {
		var file bytes.Buffer
		// This cannot fail, as the picture is small and the buffer grows.
		_ = jpeg.Encode(&file, r.Picture.Thumbnail(plots.PictureSide).Standard(), &jpeg.Options{Quality: 95})
		p.photo, p.Histograms = file.Bytes(), new(r.Histograms())
	}
	g[result.Name] = p
}

// Photo returns the image, or a pale square where none was stored.
func (p Pictures) Photo() image.Image {
	photo, err := jpeg.Decode(bytes.NewReader(p.photo))
	if err != nil {
		return &image.Gray{Pix: []uint8{230}, Stride: 1, Rect: image.Rect(0, 0, 1, 1)}
	}
	return photo
}
