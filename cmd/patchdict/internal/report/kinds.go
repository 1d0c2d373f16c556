package report

import "github.com/patchdict/patchdict/dict"

// kind is what one kind of result brings to the report.
type kind struct {
	// templates define the parts that result.html leaves open: "answer", "panels", "scores" and "facts".
	templates []string
	scripts   []string
	// fill works out what those show.
	fill func(*resultPage, *Result) error
}

// kindOf returns the kind of the result that has the dictionary d.
func kindOf(d *dict.Dictionary) kind {
	patches := func(words string) kind {
		return kind{
			templates: []string{"patches.html", words},
			scripts:   []string{"tiles.js", "maps.js", "atlas.js", "explorer.js", "patches.js"},
			fill:      (*resultPage).fillPatches,
		}
	}
	signals := func(words string) kind {
		return kind{
			templates: []string{"signals.html", words},
			scripts:   []string{"signals.js"},
			fill:      (*resultPage).fillSignals,
		}
	}
	_, arePatches := d.Shape()
	switch isBasis := d.Kind() == dict.KindBasis; {
	case d.Kind() == dict.KindConvolutional:
		return kind{
			templates: []string{"convolutional.html"},
			scripts:   []string{"tiles.js", "places.js", "explorer.js", "patches.js"},
			fill:      (*resultPage).fillPlaces,
		}
	case arePatches && isBasis:
		return patches("patches-basis.html")
	case arePatches:
		return patches("patches-overcomplete.html")
	case isBasis:
		return signals("signals-basis.html")
	}
	return signals("signals-overcomplete.html")
}
