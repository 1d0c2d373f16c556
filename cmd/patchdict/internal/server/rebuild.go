package server

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"net/http"
	"slices"
	"strconv"
	"sync"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/report"
	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/format/imagefile"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/jobs/mosaic"
	"github.com/patchdict/patchdict/jobs/stored"
	"github.com/patchdict/patchdict/measure"
	"github.com/patchdict/patchdict/patches"
	"github.com/patchdict/patchdict/restore"
)

// rebuilder makes a result's photo of a few atoms a block.
type rebuilder struct {
	// photo is the picture as it was cut up.
	photo *raster.Image
	// shown holds the black and white of its pictures, which brighten a dim photo as the report does.
	shown raster.Levels
	// copyNote tells the user how photo differs from the file.
	copyNote string
	learned  *dict.Dictionary
	shape    patches.Shape
	// pursuit prepares the learned atoms when it is first called.
	pursuit func() *dict.Pursuit
}

func newRebuilder(r *patchdict.Result) *rebuilder {
	shape, _ := r.Dictionary.Shape()
	photo := raster.From(r.Image, shape.Channels())
	return &rebuilder{
		photo:    photo,
		shown:    photo.Thumbnail(max(photo.Width, photo.Height)).Levels,
		copyNote: copyNote(r, photo),
		learned:  r.Dictionary,
		shape:    shape,
		pursuit:  sync.OnceValue(func() *dict.Pursuit { return dict.NewPursuit(r.Dictionary) }),
	}
}

// rebuilt is the photo in one dictionary.
type rebuilt struct {
	URL  string `json:"url"`
	PSNR string `json:"psnr"`
}

// rebuiltPair is the photo in the learned dictionary and in the DCT.
type rebuiltPair struct {
	Learned rebuilt `json:"learned"`
	DCT     rebuilt `json:"dct"`
}

// servePhoto sends the photo as bright as its rebuildings.
func servePhoto(w http.ResponseWriter, r *http.Request, o *outcome) {
	b := o.rebuilder
	if b == nil {
		http.NotFound(w, r)
		return
	}
	respond(w, "image/png", func(w io.Writer) error {
		return imagefile.EncodePNG(w, b.photo.WithLevels(b.shown).Standard())
	})
}

// serveRebuilt sends the photo as it is with "keep" atoms a block.
func serveRebuilt(w http.ResponseWriter, r *http.Request, o *outcome) {
	keep, err := number(r, "keep", 1, o.maxKeep())
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	respond(w, "application/json", func(w io.Writer) error {
		b := o.rebuilder
		learned, err := b.rebuild(r.Context(), b.learned, keep)
		if err != nil {
			return err
		}
		dct, err := b.rebuild(r.Context(), dict.DCT(b.shape), keep)
		if err != nil {
			return err
		}
		return stored.WriteJSON(w, rebuiltPair{Learned: learned, DCT: dct})
	})
}

// rebuild gives the picture and the PSNR that the command approx gives for the photo.
func (b *rebuilder) rebuild(ctx context.Context, d *dict.Dictionary, keep int) (rebuilt, error) {
	img, err := restore.Approximate(ctx, b.photo, d, restore.ApproximateSettings{Keep: keep})
	if err != nil {
		return rebuilt{}, err
	}
	stored := raster.From(img, b.photo.Channels)
	if !b.photo.Needs16() {
		stored.RoundTo8()
	}
	psnr, err := restore.PSNR(stored, b.photo)
	if err != nil {
		return rebuilt{}, err
	}
	url, err := report.DataURL(stored.WithLevels(b.shown).Standard(), true)
	return rebuilt{URL: string(url), PSNR: measure.Decibels(psnr).String()}, err
}

// recipe lists the atoms that make one block, the largest part first.
type recipe struct {
	Terms []term `json:"terms"`
	// Atoms has a tile for each term. It is nil for a black block, which needs none.
	Atoms *report.Sprite `json:"atoms"`
}

type term struct {
	// Atom counts from 1, as the report does.
	Atom        int     `json:"atom"`
	Coefficient float64 `json:"coefficient"`
	// length is that of the atom times its coefficient.
	length float64
}

// serveBlock sends the recipe, with "keep" atoms, of the block in a "column" and a "row" from 0.
func serveBlock(w http.ResponseWriter, r *http.Request, o *outcome) {
	keep, err := number(r, "keep", 1, o.maxKeep())
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	b := o.rebuilder
	column, columnErr := number(r, "column", 0, (b.photo.Width-1)/b.shape.Side)
	row, rowErr := number(r, "row", 0, (b.photo.Height-1)/b.shape.Side)
	if err := cmp.Or(columnErr, rowErr); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	respond(w, "application/json", func(w io.Writer) error {
		made, err := b.recipeOf(b.block(column, row), keep)
		if err != nil {
			return err
		}
		return stored.WriteJSON(w, made)
	})
}

// block returns one block as a column. Beyond the border it mirrors the photo, as
// [restore.Approximate] does.
func (b *rebuilder) block(column, row int) *mat.Dense {
	side, photo := b.shape.Side, b.photo
	var samples []float64
	for y := range side {
		line := photo.Row(raster.Mirror(row*side+y, photo.Height))
		for x := range side {
			pixel := raster.Mirror(column*side+x, photo.Width) * photo.Channels
			for _, sample := range line[pixel : pixel+photo.Channels] {
				samples = append(samples, photo.Share(sample))
			}
		}
	}
	return mat.NewDense(len(samples), 1, samples)
}

func (b *rebuilder) recipeOf(block *mat.Dense, keep int) (recipe, error) {
	atoms := b.learned.Atoms
	terms := []term{}
	for k, coefficient := range mat.Col(nil, 0, b.pursuit().Encode(block, keep)) {
		if coefficient != 0 {
			length := math.Abs(coefficient) * mat.Norm(atoms.ColView(k), 2)
			terms = append(terms, term{Atom: k + 1, Coefficient: coefficient, length: length})
		}
	}
	if len(terms) == 0 {
		return recipe{Terms: terms}, nil
	}
	slices.SortStableFunc(terms, func(a, b term) int { return cmp.Compare(b.length, a.length) })
	all, err := mosaic.Atoms.Mosaic(b.learned)
	if err != nil {
		return recipe{}, err
	}
	var used []int
	for _, t := range terms {
		used = append(used, t.Atom)
	}
	tiles, err := report.NewSprite(all.Only(used), true)
	return recipe{Terms: terms, Atoms: tiles}, err
}

// number returns the named parameter of a request.
func number(r *http.Request, name string, low, high int) (int, error) {
	value, err := strconv.Atoi(r.URL.Query().Get(name))
	if err != nil || value < low || value > high {
		return 0, fmt.Errorf("%s must be a number from %d to %d", name, low, high)
	}
	return value, nil
}
