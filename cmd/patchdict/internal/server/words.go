package server

import (
	"cmp"
	"fmt"

	"github.com/patchdict/patchdict"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/learn"
	"github.com/patchdict/patchdict/patches"
)

// adviceOn returns a quicker way to a result if the options ask for a long run, and else "".
func adviceOn(o patchdict.Options) string {
	const manyAtoms = 256 // The time of the methods that solve from many starts grows with about the cube of the atoms.
	samples := patches.Shape{Side: o.Patch, Color: o.Color}.Len()
	atoms := cmp.Or(o.Atoms, samples)
	if atoms < manyAtoms || atoms > samples || o.Method != learn.Sphere && o.Method != learn.Deflate {
		return ""
	}
	return fmt.Sprintf("This method is slow for %d atoms. For a quicker result, stop and choose the method joint.",
		atoms)
}

// copyNote says how the picture in r's folder differs from the user's file.
func copyNote(r *patchdict.Result) string {
	photo, kind := raster.Of(r.Image), "copy"
	if photo.Channels == 1 {
		kind = "grey " + kind
	}
	if *r.Summary.Pixels > photo.Width*photo.Height {
		kind = "small " + kind
	}
	note := fmt.Sprintf("What is rebuilt is the %s that was learned from, of %d×%d pixels, and not %s itself.",
		kind, photo.Width, photo.Height, r.Name)
	if photo.Overshoots() {
		note += " Values beyond black and white are clipped here, though the atoms were learned from them as they are."
	}
	return note
}
