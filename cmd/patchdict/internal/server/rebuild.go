package server

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"strconv"

	"github.com/patchdict/patchdict"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/folder"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/report"
	"github.com/patchdict/patchdict/internal/format/imagefile"
	"github.com/patchdict/patchdict/internal/input"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/jobs/mosaic"
	"github.com/patchdict/patchdict/jobs/restoring"
	"github.com/patchdict/patchdict/jobs/stored"
)

// rebuilder makes a result's photo of a few atoms a block.
type rebuilder struct {
	*restoring.Rebuilder
	// shown holds the black and white of its pictures, which brighten a dim photo as the report does.
	shown raster.Levels
	// copyNote tells the user how the photo differs from the file.
	copyNote string
}

// newRebuilder takes the photo from the files of r's folder, so that approx gives the same figures there.
func newRebuilder(r *patchdict.Result, files folder.Files) (*rebuilder, error) {
	content, err := report.MadeOnce(files[stored.ImageFile])()
	b, err := restoring.NewRebuilder(input.Bytes(stored.ImageFile, content, err), r.Dictionary)
	if err != nil {
		return nil, err
	}
	shown := b.Photo.Thumbnail(max(b.Photo.Width, b.Photo.Height)).Levels
	return &rebuilder{Rebuilder: b, shown: shown, copyNote: copyNote(r)}, nil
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
		return imagefile.EncodePNG(w, b.Photo.WithLevels(b.shown).Standard())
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
		own, fixed, err := b.Rebuild(r.Context(), keep)
		if err != nil {
			return err
		}
		learned, err := b.show(own)
		dct, dctErr := b.show(fixed)
		if err := cmp.Or(err, dctErr); err != nil {
			return err
		}
		return stored.WriteJSON(w, rebuiltPair{Learned: learned, DCT: dct})
	})
}

// show returns a rebuilt photo as the page takes it.
func (b *rebuilder) show(r restoring.Rebuilt) (rebuilt, error) {
	url, err := report.DataURL(r.Image.WithLevels(b.shown).Standard(), true)
	return rebuilt{URL: string(url), PSNR: r.PSNR.String()}, err
}

// recipe lists the atoms that make one block, the largest part first.
type recipe struct {
	Terms []restoring.Term `json:"terms"`
	// Atoms has a tile for each term. It is nil for a black block, which needs none.
	Atoms *report.Sprite `json:"atoms"`
}

// serveBlock sends the recipe, with "keep" atoms, of the block in a "column" and a "row" from 0.
func serveBlock(w http.ResponseWriter, r *http.Request, o *outcome) {
	keep, err := number(r, "keep", 1, o.maxKeep())
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	b := o.rebuilder
	column, columnErr := number(r, "column", 0, (b.Photo.Width-1)/b.Shape.Side)
	row, rowErr := number(r, "row", 0, (b.Photo.Height-1)/b.Shape.Side)
	if err := cmp.Or(columnErr, rowErr); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	respond(w, "application/json", func(w io.Writer) error {
		made, err := b.recipeOf(b.Terms(column, row, keep))
		if err != nil {
			return err
		}
		return stored.WriteJSON(w, made)
	})
}

func (b *rebuilder) recipeOf(terms []restoring.Term) (recipe, error) {
	if len(terms) == 0 {
		return recipe{Terms: terms}, nil
	}
	all, err := mosaic.Atoms.Mosaic(b.Dictionary)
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
