package report

import (
	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/jobs/mosaic"
	"github.com/patchdict/patchdict/measure"
	"github.com/patchdict/patchdict/render"
)

// view is one way to see the atoms, with the figures of the tiles that it shows.
type view struct {
	// Name stands for it in the page's address and in the names of saved files.
	Name string `json:"name"`
	// Noun says what its tiles are, and Note what they are good for.
	Noun   string               `json:"noun"`
	Note   string               `json:"note"`
	Sprite *Sprite              `json:"sprite"`
	Atlas  []measure.AtlasEntry `json:"atlas"`
	Census mosaic.Census        `json:"census"`
	// Uncoded says that its tiles are not the dictionary's atoms, and so have none of the page's coefficients.
	Uncoded bool `json:"uncoded"`
}

var viewNotes = map[mosaic.View]string{
	mosaic.Basis:   "These are what was learned.",
	mosaic.Atoms:   "These add up to the blocks themselves. Unless flat, each is drawn less its mean in each colour.",
	mosaic.Filters: "Each of these measures a block, and gives the coefficient of its atom.",
}

// viewsOf returns the views of atoms that are patches.
func viewsOf(r *Result) (views []view, err error) {
	d := r.Dictionary
	if d.Kind() != dict.KindBasis {
		only, err := newView(d, mosaic.Atoms, r.Atlas())
		only.Note = ""
		return []view{only}, err
	}
	for _, name := range mosaic.Views {
		var atlas []measure.AtlasEntry
		if name == mosaic.Basis {
			atlas = r.Atlas()
		} else if atlas, err = name.Atlas(d); err != nil {
			return nil, err
		}
		v, err := newView(d, name, atlas)
		if err != nil {
			return nil, err
		}
		views = append(views, v)
	}
	if r.Solved == nil {
		return views, nil
	}
	solved := view{Name: "solved", Noun: "atoms as solved", Uncoded: true,
		Note: "These are the whitened atoms before they were refined on blocks at every shift. " +
			"The dictionary does not code with them, so they have no histogram and no map."}
	if solved.Atlas, err = (mosaic.Mosaic{Atoms: r.Solved}).Atlas(); err != nil {
		return nil, err
	}
	solved.Census = mosaic.CensusOf(solved.Atlas, solved.Noun)
	solved.Sprite, err = spriteOf(r.Solved, render.Layout{})
	return append(views, solved), err
}

func newView(d *dict.Dictionary, name mosaic.View, atlas []measure.AtlasEntry) (v view, err error) {
	tiles, err := name.Mosaic(d)
	if err != nil {
		return v, err
	}
	v = view{Name: string(name), Noun: name.Noun(d), Note: viewNotes[name], Atlas: atlas}
	v.Census = mosaic.CensusOf(atlas, v.Noun)
	v.Sprite, err = spriteOf(tiles.Atoms, tiles.Layout)
	return v, err
}
