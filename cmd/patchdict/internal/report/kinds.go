package report

import (
	"github.com/patchdict/patchdict/dict"
)

// kind is what one kind of result brings to the report.
type kind struct {
	// templates define the parts that result.html leaves open: "answer", "panels", "scores", "facts" and "pooled".
	templates []string
	scripts   []string
	// fill works out what those show.
	fill func(*resultPage, *Result) error
}

// kindOf returns the kind of r.
func kindOf(r *Result) kind {
	d := r.Dictionary
	// Atoms that are patches also take words and panels from what they were learned from.
	patches := func(name string) kind {
		source, scripts := "of-matrix.html", []string{"tiles.js", "explorer.js", name + ".js", "atlas.js"}
		if r.Image != nil {
			source, scripts = "of-photos.html", append(scripts, "maps.js")
		}
		return kind{
			templates: []string{"patches.html", source, "patches-" + name + ".html"},
			scripts:   append(scripts, "patches.js"),
			fill:      (*resultPage).fillPatches,
		}
	}
	signals := func(name string) kind {
		return kind{
			templates: []string{"signals.html", "signals-" + name + ".html"},
			scripts:   []string{"signals.js"},
			fill:      (*resultPage).fillSignals,
		}
	}
	_, arePatches := d.Shape()
	switch isBasis := d.Kind() == dict.KindBasis; {
	case d.Kind() == dict.KindConvolutional:
		return kind{
			templates: []string{"convolutional.html"},
			scripts:   []string{"tiles.js", "explorer.js", "overcomplete.js", "places.js", "motifs.js", "patches.js"},
			fill:      (*resultPage).fillPlaces,
		}
	case arePatches && isBasis:
		return patches("basis")
	case arePatches:
		return patches("overcomplete")
	case isBasis:
		return signals("basis")
	}
	return signals("overcomplete")
}
