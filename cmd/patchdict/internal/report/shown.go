package report

import (
	"bytes"
	"fmt"
	"image"
	"image/jpeg"
	"io"
	"slices"
	"strings"
	"sync"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/plots"
	"github.com/patchdict/patchdict/internal/format/imagefile"
	"github.com/patchdict/patchdict/internal/plot"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/warning"
	"github.com/patchdict/patchdict/jobs"
	"github.com/patchdict/patchdict/jobs/mosaic"
	"github.com/patchdict/patchdict/measure"
)

// Result is a result as it is shown. What several of its files need is worked out
// once, for the first that asks.
type Result struct {
	*patchdict.Result
	// Picture is Image in the format that is computed on and with the region that was counted, or nil.
	Picture *raster.Image
	// PictureFile gives it as a PNG of the least depth that holds it.
	PictureFile  File
	Coefficients func() [][]float64
	// Histograms gives those of the coefficients of all atoms together.
	Histograms func() plot.Histogram
	// Atlas describes the tiles of the basis's mosaic. It gives nil if those are curves.
	Atlas func() []measure.AtlasEntry
	// Files names those of its folder, to which the page links.
	Files []string
}

// File gives the bytes of a file that is needed more than once.
type File func() ([]byte, error)

// MadeOnce returns the file that write writes. It calls write when the file is first needed.
func MadeOnce(write func(io.Writer) error) File {
	return sync.OnceValues(func() ([]byte, error) {
		var file bytes.Buffer
		err := write(&file)
		return file.Bytes(), err
	})
}

// Write writes the file.
func (f File) Write(w io.Writer) error {
	content, err := f()
	if err == nil {
		_, err = w.Write(content)
	}
	return err
}

// NewResult prepares result for being shown.
func NewResult(result *patchdict.Result) *Result {
	r := &Result{Result: result, Coefficients: sync.OnceValue(result.Coefficients)}
	if r.Image != nil {
		r.Picture = jobs.Counted(result)
	}
	r.PictureFile = MadeOnce(func(w io.Writer) error {
		return imagefile.EncodeRasterPNG(w, r.Picture, r.Picture.Needs16())
	})
	r.Histograms = sync.OnceValue(func() plot.Histogram {
		views := plot.HistogramOf(r.pooled()...)
		views.Positive = r.Dictionary.Coding.Positive.Codes()
		return views
	})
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

	// painting guards planePNG.
	painting sync.Once
	planePNG File
}

// Gallery holds the pictures of a comparison's images, by their Source.
type Gallery map[string]Pictures

// Pictures are those of one image. They are small, as there may be thousands.
type Pictures struct {
	// Basis and Histograms are nil where only the scores are compared.
	Basis      *mat.Dense
	Histograms *plot.Histogram
	// photo is a JPEG. It is nil for a result that was stored without its image, and so is Histograms.
	photo []byte
}

// Add keeps the pictures of a result.
func (g Gallery) Add(result *patchdict.Result) {
	p := Pictures{Basis: result.Dictionary.Basis}
	if r := NewResult(result); r.Picture != nil {
		p.photo, p.Histograms = smallJPEG(r.Picture, plots.PictureSide, 95), new(r.Histograms())
	}
	g[result.Name] = p
}

// AddThumbnail keeps only a thumbnail of a result, of a few kilobytes.
func (g Gallery) AddThumbnail(result *patchdict.Result) {
	if r := NewResult(result); r.Picture != nil {
		g[result.Name] = Pictures{photo: smallJPEG(r.Picture, thumbnailSide, 80)}
	}
}

// thumbnailSide is the longer side of a thumbnail, in pixels.
const thumbnailSide = 128

func smallJPEG(picture *raster.Image, side, quality int) []byte {
	var file bytes.Buffer
	// This cannot fail, as the picture is small and the buffer grows.
	_ = jpeg.Encode(&file, picture.Thumbnail(side).Veiled().Standard(), &jpeg.Options{Quality: quality})
	return bytes.Clone(file.Bytes()) // The buffer has room to spare.
}

// Photo returns the image, or nil where none was stored.
func (p Pictures) Photo() image.Image {
	photo, _ := jpeg.Decode(bytes.NewReader(p.photo))
	return photo
}

// Noise returns the score of Gaussian noise, or nil if no image has that score.
func (c *Comparison) Noise(score patchdict.Criterion) *float64 {
	for i := range c.Images {
		if noise := score.OfNoise(&c.Images[i]); noise != nil {
			return noise
		}
	}
	return nil
}

// WhitenedDCT reports whether the DCT that is shown is that of the whitened blocks, for any image.
func (c *Comparison) WhitenedDCT() bool {
	isWhitened := func(e patchdict.Entry) bool { return e.SparsityWhitened != nil }
	return !c.ScoresOnly && slices.ContainsFunc(c.Images, isWhitened)
}

// TiedPlaces names the places of an image's ties, as in "2–4,7". It counts them if they are too many to name.
func TiedPlaces(e *patchdict.Entry) string {
	const mostRuns = 5
	runs := runsOf(e.TiedWith)
	if len(runs) > mostRuns || len(e.TiedWith) < e.Ties {
		return warning.Count(e.Ties, "other")
	}
	var texts []string
	for _, run := range runs {
		text := fmt.Sprint(run[0])
		if run[1] > run[0] {
			text += fmt.Sprintf("–%d", run[1])
		}
		texts = append(texts, text)
	}
	return strings.Join(texts, ",")
}

// runsOf returns the first and the last of each run of consecutive places.
func runsOf(places []int) (runs [][2]int) {
	for k, place := range places {
		if k > 0 && place == places[k-1]+1 {
			runs[len(runs)-1][1] = place
		} else {
			runs = append(runs, [2]int{place, place})
		}
	}
	return runs
}

// WithError writes a score and its standard error. Either may be nil.
func WithError(score, standardError *float64) string {
	if score == nil || standardError == nil {
		return figure(3, score)
	}
	return fmt.Sprintf("%.3f ± %.3f", *score, *standardError)
}
