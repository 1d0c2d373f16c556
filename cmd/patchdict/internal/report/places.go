package report

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict"
	"github.com/patchdict/patchdict/jobs/mosaic"
	"github.com/patchdict/patchdict/render"
)

// places is what the page shows of convolutional atoms.
type places struct {
	// Width is that of the picture that was coded, of which the page may have a smaller copy.
	Width int          `json:"width"`
	Atoms []atomPlaces `json:"atoms"`
	// Motifs is nil if there are none.
	Motifs *motifs `json:"motifs"`
}

// mostMarks bounds the size of the page. The atoms share that many, and so do the motifs.
const mostMarks = 64_000

type motifs struct {
	Sprite *Sprite       `json:"sprite"`
	Each   []motifPlaces `json:"each"`
}

type motifPlaces struct {
	patchdict.MotifCount
	// Marks holds x and y of its strongest occurrences, in the picture that was coded.
	Marks [][2]float32 `json:"marks"`
}

type atomPlaces struct {
	Share float32 `json:"share"`
	// Count is the number of its places in the first picture.
	Count int `json:"count"`
	// Marks holds the strongest of those: x, y, and the weight in hundredths of the atom's largest.
	Marks [][3]float32 `json:"marks"`
}

func (page *resultPage) fillPlaces(r *Result) error {
	found, err := motifsOf(r)
	if err != nil {
		return err
	}
	page.Data.Places = &places{Width: r.Picture.Width, Motifs: found}
	for _, m := range r.Motifs {
		page.Data.Places.Atoms = append(page.Data.Places.Atoms,
			atomPlaces{Share: float32(m.Share), Count: len(m.Places), Marks: marksOf(m, mostMarks/len(r.Motifs))})
	}
	page.Data.setHistograms(r)
	only, err := newView(r.Dictionary, mosaic.Atoms, nil)
	page.Data.Views = []view{only}
	return cmp.Or(err, page.setPhotos(r))
}

func motifsOf(r *Result) (found *motifs, err error) {
	d := r.Dictionary
	if len(d.Motifs) == 0 {
		return nil, nil
	}
	found = new(motifs)
	shapes := mat.NewDense(d.Samples(), len(d.Motifs), nil)
	for k, m := range d.Motifs {
		for i, v := range m.Shape {
			shapes.Set(i, k, float64(v*m.Trust[i]))
		}
		found.Each = append(found.Each, motifPlaces{MotifCount: r.Summary.Motifs[k], Marks: [][2]float32{}})
	}
	strongestFirst := slices.SortedStableFunc(slices.Values(r.Occurrences), func(a, b patchdict.Occurrence) int {
		return cmp.Compare(b.Weight, a.Weight)
	})
	scale := float32(*r.Summary.Scale)
	for _, o := range strongestFirst[:min(len(strongestFirst), mostMarks)] {
		m := &found.Each[o.Motif]
		m.Marks = append(m.Marks, [2]float32{(o.X+0.5)*scale - 0.5, (o.Y+0.5)*scale - 0.5})
	}
	found.Sprite, err = spriteOf(shapes, render.Layout{})
	return found, err
}

func marksOf(m patchdict.Motif, most int) [][3]float32 {
	marks, peak := make([][3]float32, len(m.Places)), floats.Norm(m.Weights, math.Inf(1))
	for i, place := range m.Places {
		marks[i] = [3]float32{place.X, place.Y, float32(math.Round(100 * m.Weights[i] / peak))}
	}
	slices.SortStableFunc(marks, func(a, b [3]float32) int { return cmp.Compare(b[2]*b[2], a[2]*a[2]) })
	return marks[:min(len(marks), most)]
}
