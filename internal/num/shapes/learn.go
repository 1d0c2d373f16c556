package shapes

import (
	"cmp"
	"context"
	"image"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/patchdict/patchdict/internal/num/conv"
	"github.com/patchdict/patchdict/internal/raster"
)

// Motif is a shape that recurs.
type Motif struct {
	Shape
	// Atoms lists those that show it, in their order.
	Atoms []int
	// LeastFit is the correlation that an occurrence needs.
	LeastFit float32
}

// Coded is a picture, with the terms of its code. Those may code only its detail.
type Coded struct {
	Picture *raster.Image
	Terms   []conv.Term
}

// candidate is a motif while it is formed, with the strong places of its atoms.
type candidate struct {
	Motif
	uses []use
}

// Learn forms the motifs of a number of atoms of the given side, from at least one coded picture. An atom is in none
// if its shape fits the pictures no better than noise. The least weight is that of an occurrence, as in [Find].
func Learn(ctx context.Context, atoms, side int, coded []Coded, leastWeight float64,
	rng *rand.Rand) ([]Motif, error) {
	const near = 0.88 // An occurrence needs this share of its motif's usual fit.
	var canvases []*canvas
	uses := make([][]use, atoms)
	for _, c := range coded {
		canvas := newCanvas(c.Picture, side)
		canvases = append(canvases, canvas)
		for _, t := range c.Terms {
			if place := image.Pt(int(t.X), int(t.Y)); canvas.has(place) {
				uses[t.Atom] = append(uses[t.Atom], use{canvas, place, t.Weight})
			}
		}
	}
	var candidates []*candidate
	for atom := range uses {
		strong := strongUses(uses[atom])
		if shape, ok := shapeUnder(strong); ok {
			candidates = append(candidates, &candidate{Motif{Shape: shape, Atoms: []int{atom}}, strong})
		}
	}
	candidates = join(ctx, candidates, side)
	setAboveNoise(ctx, candidates, coded, side, rng)
	var motifs []Motif
	var fits []float32
	for k, usual := range usualFits(ctx, candidates, canvases) {
		if m := candidates[k].Motif; usual.beats(m.LeastFit) {
			m.LeastFit = max(m.LeastFit, near*usual.fit)
			motifs, fits = append(motifs, m), append(fits, usual.fit)
		}
	}
	return absorb(ctx, motifs, fits, canvases, float32(leastWeight)), ctx.Err()
}

func motifsOf(candidates []*candidate) (motifs []Motif) {
	for _, c := range candidates {
		motifs = append(motifs, c.Motif)
	}
	return motifs
}

// evidence is how well a shape usually fits, and at how many places that was seen.
type evidence struct {
	fit    float32
	places int
}

// evidence returns that of the uses.
func (c *candidate) evidence() evidence {
	distinct := c.distinctUses()
	return evidence{heldOutFit(distinct), len(distinct)}
}

// beats compares the fit with that of noise, by Fisher's z. Learning has searched the pictures for patches that
// agree, and finds a few even in noise. So a shape needs a margin, which shrinks as it has more places.
func (e evidence) beats(noise float32) bool {
	const foundInNoise = 3
	return math.Atanh(float64(e.fit)) > (1+foundInNoise/float64(e.places))*math.Atanh(float64(noise))
}

// usualFits returns how well each shape fits an occurrence that it was not made from. Where its uses do not tell it
// from noise, as a single one never does, the best of its other matches tells.
func usualFits(ctx context.Context, candidates []*candidate, canvases []*canvas) []evidence {
	usual := make([]evidence, len(candidates))
	var doubtful []int
	var sought []Motif
	for k, c := range candidates {
		if usual[k] = c.evidence(); !usual[k].beats(c.LeastFit) {
			doubtful, sought = append(doubtful, k), append(sought, c.Motif)
		}
	}
	found := make([][]match, len(sought))
	for _, canvas := range canvases {
		for i, more := range matches(ctx, sought, canvas, 0) {
			found[i] = append(found[i], more...)
		}
	}
	for i, k := range doubtful {
		if fits := bestFirst(found[i]); len(fits) > usual[k].places {
			others := fits[usual[k].places:]
			usual[k] = evidence{others[0], len(others)}
		}
	}
	return usual
}

// distinctUses returns the uses that have no stronger one at their pixel or next to it. A thing
// that lies between the pixels has several.
func (c *candidate) distinctUses() (distinct []use) {
	strongerFirst := func(a, b use) int { return cmp.Compare(b.weight, a.weight) }
	seen := map[use]bool{}
	for _, u := range slices.SortedStableFunc(slices.Values(c.uses), strongerFirst) {
		if !seen[use{canvas: u.canvas, place: u.place}] {
			distinct = append(distinct, u)
		}
		for i := range 9 {
			seen[use{canvas: u.canvas, place: u.place.Add(image.Pt(i%3-1, i/3-1))}] = true
		}
	}
	return distinct
}

// heldOutFit returns the median fit at the uses, where each half of them is held against the shape of the other half.
// A shape and its trust flatter the uses that they were made from, and most if those are few. It is 0 for a single use.
func heldOutFit(uses []use) float32 {
	var halves [2][]use
	for i, u := range uses {
		halves[i%2] = append(halves[i%2], u)
	}
	var fits []float64
	for i, half := range halves {
		if shape, ok := shapeUnder(half); ok {
			for _, u := range halves[1-i] {
				fits = append(fits, shape.fitAt(u))
			}
		}
	}
	if len(fits) == 0 {
		return 0
	}
	slices.Sort(fits)
	return float32(min(fits[(len(fits)-1)/2], 1))
}

// bestFirst returns the fits of the matches.
func bestFirst(found []match) (fits []float32) {
	for _, m := range found {
		fits = append(fits, m.fit)
	}
	slices.Sort(fits)
	slices.Reverse(fits)
	return fits
}
