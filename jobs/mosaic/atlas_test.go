package mosaic

import (
	"strings"
	"testing"

	"github.com/patchdict/patchdict/measure"
)

func TestEveryCellOfTheAtlasIsANumber(t *testing.T) {
	entries := []measure.AtlasEntry{
		{Atom: 1, Frequency: 0.25, Bandwidth: 1.5, Aspect: 2, Fit: 0.9},
		{Atom: 2, Frequency: 0.1, Aspect: 1, Fit: 0.8}, // Its bandwidth is unbounded.
		{Atom: 3}, // It is flat.
	}
	const want = `atom,orientation,frequency,x,y,extent,bandwidth,aspect,fit,view_basis,view_atoms,view_filters
1,0.0,0.2500,0.000,0.000,0.000,1.500,2.000,0.900,0,0,1
2,0.0,0.1000,0.000,0.000,0.000,inf,1.000,0.800,0,0,1
3,0.0,0.0000,0.000,0.000,0.000,0.000,0.000,0.000,0,0,1
`
	var got strings.Builder
	if err := Filters.WriteAtlas(&got, entries); err != nil || got.String() != want {
		t.Errorf("%v:\n%s", err, &got)
	}
}
