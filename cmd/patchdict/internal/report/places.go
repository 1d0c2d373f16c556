package report

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/patchdict/patchdict"
	"github.com/patchdict/patchdict/jobs/mosaic"
)

// places is what the page shows of convolutional atoms.
type places struct {
	// Width is that of the picture that was coded, of which the page may have a smaller copy.
	Width int          `json:"width"`
	Atoms []atomPlaces `json:"atoms"`
}

type atomPlaces struct {
	Share float32 `json:"share"`
	// Count is the number of its places in the first picture.
	Count int `json:"count"`
	// Marks holds the strongest of those: x, y, and the weight in hundredths of the atom's largest.
	Marks [][3]float32 `json:"marks"`
}

func (page *resultPage) fillPlaces(r *Result) error {
	const mostMarks = 64_000 // This bounds the size of the page.
	page.Data.Places = &places{Width: r.Picture.Width}
	for _, m := range r.Motifs {
		page.Data.Places.Atoms = append(page.Data.Places.Atoms,
			atomPlaces{Share: float32(m.Share), Count: len(m.Places), Marks: marksOf(m, mostMarks/len(r.Motifs))})
	}
	page.Data.setHistograms(r)
	only, err := newView(r.Dictionary, mosaic.Atoms, nil)
	page.Data.Views = []view{only}
	return cmp.Or(err, page.setPhotos(r))
}

func marksOf(m patchdict.Motif, most int) [][3]float32 {
	marks, peak := make([][3]float32, len(m.Places)), floats.Norm(m.Weights, math.Inf(1))
	for i, place := range m.Places {
		marks[i] = [3]float32{place.X, place.Y, float32(math.Round(100 * m.Weights[i] / peak))}
	}
	slices.SortStableFunc(marks, func(a, b [3]float32) int { return cmp.Compare(b[2]*b[2], a[2]*a[2]) })
	return marks[:min(len(marks), most)]
}
