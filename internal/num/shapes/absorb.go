package shapes

import (
	"context"
	"image"
	"slices"

	"github.com/patchdict/patchdict/internal/num/kernel"
)

// rival is a motif while it competes with the others for the things in the pictures.
type rival struct {
	Motif
	usualFit  float32
	figure    figure
	footprint []float32
	// matches has a list for each canvas, in the order of rows.
	matches     [][]match
	occurrences []sighting
	// bare is the shape at the occurrences once their neighbours are taken off.
	bare Shape
}

// sighting is a match on the canvas with the given index.
type sighting struct {
	match
	canvas int
}

// absorb returns the motifs without those whose occurrences more common ones explain. Those get their atoms.
func absorb(ctx context.Context, motifs []Motif, usualFits []float32, canvases []*canvas,
	leastWeight float32) []Motif {
	var rivals []*rival
	for k, m := range motifs {
		f := newFigure(m.Shape, canvases[0].side)
		rivals = append(rivals, &rival{Motif: m, usualFit: usualFits[k], figure: f, footprint: f.footprint()})
	}
	for _, c := range canvases {
		for k, found := range matches(ctx, motifs, c, leastWeight) {
			slices.SortStableFunc(found, func(a, b match) int { return a.place.Y - b.place.Y })
			rivals[k].matches = append(rivals[k].matches, found)
		}
	}
	// What a motif leaves may fall to a piece that had no occurrence so far, so this goes on until none joins.
	for before := 0; len(rivals) != before && ctx.Err() == nil; {
		before = len(rivals)
		compete(rivals, canvases)
		slices.SortStableFunc(rivals, func(a, b *rival) int { return len(b.occurrences) - len(a.occurrences) })
		var kept []*rival
		for _, r := range rivals {
			hosts := r.hostsAmong(kept, canvases)
			if hosts == nil {
				kept = append(kept, r)
			}
			for _, host := range hosts {
				atoms := slices.Concat(host.Atoms, r.Atoms)
				slices.Sort(atoms)
				host.Atoms = slices.Compact(atoms)
			}
		}
		rivals = kept
	}
	var left []Motif
	for _, r := range rivals {
		left = append(left, r.Motif)
	}
	return left
}

// compete gives the rivals their occurrences, and their bare shapes.
func compete(rivals []*rival, canvases []*canvas) {
	var stamps []stamp
	for _, r := range rivals {
		stamps = append(stamps, newStamp(r.Shape, r.figure.side))
		r.occurrences, r.bare = nil, Shape{make([]float32, len(r.Mean)), r.Trust}
	}
	for i, c := range canvases {
		var found [][]match
		for _, r := range rivals {
			found = append(found, r.matches[i])
		}
		granted, rest := grant(found, stamps, newCanvas(c.picture, c.side)), newCanvas(c.picture, c.side)
		for _, cl := range granted {
			rest.add(cl.place, -cl.weight, stamps[cl.motif].ink)
		}
		for _, cl := range granted {
			r, alone := rivals[cl.motif], rest.patch(cl.place)
			kernel.AddScaled(alone, cl.weight, stamps[cl.motif].ink)
			kernel.AddScaled(r.bare.Mean, cl.weight, alone)
			r.occurrences = append(r.occurrences, sighting{cl.match, i})
		}
	}
	for _, r := range rivals {
		centre(r.bare.Mean, r.Trust, r.figure.channels)
	}
}

// hostsAmong returns those of the others that fit best over the occurrences of r. It returns nil unless they match over
// nearly all of them, and fit there about as well as r usually does.
func (r *rival) hostsAmong(others []*rival, canvases []*canvas) (hosts []*rival) {
	const mostMissed, nearlyAsWell = 0.1, 0.97
	var fits []float32
	for i, o := range r.occurrences {
		host, fit := r.bestOver(o, others, canvases[o.canvas])
		if host == nil {
			if missed := i + 1 - len(fits); float64(missed) > mostMissed*float64(len(r.occurrences)) {
				return nil
			}
			continue
		}
		fits = append(fits, fit)
		if !slices.Contains(hosts, host) {
			hosts = append(hosts, host)
		}
	}
	slices.Sort(fits)
	if len(fits) == 0 || fits[len(fits)/2] < nearlyAsWell*r.usualFit {
		return nil
	}
	return hosts
}

// bestOver returns the one of the others that fits best over an occurrence of r, or nil if none matches there.
func (r *rival) bestOver(o sighting, others []*rival, c *canvas) (best *rival, bestFit float32) {
	shares := r.sharesAt(c, o.place)
	for _, other := range others {
		// A motif with one occurrence is a copy of one thing, and says nothing about its kind.
		if len(other.occurrences) < 2 {
			continue
		}
		m, ok := other.matchOver(o, shares)
		if !ok {
			continue
		}
		// A neighbour that all its own places happen to have is part of a shape, but not of the bare one.
		fit := max(m.fit, float32(other.bare.fitAt(use{canvas: c, place: m.place})))
		if fit > bestFit {
			best, bestFit = other, fit
		}
	}
	return best, bestFit
}

// sharesAt returns each sample's share of the weight of a match. Noise that the shape has copied adds little to that.
func (r *rival) sharesAt(c *canvas, place image.Point) []float32 {
	shares, core := c.patch(place), r.core()
	centre(shares, r.Trust, c.Channels)
	total := kernel.Dot(shares, core)
	for i := range shares {
		shares[i] *= core[i] / total
	}
	return shares
}

// matchOver returns the match of r that covers most of the shares of a sighting, and whether that is over half.
func (r *rival) matchOver(o sighting, shares []float32) (best match, ok bool) {
	const leastCover = 0.5
	f, found, bestCover := r.figure, r.matches[o.canvas], float32(leastCover)
	first, _ := slices.BinarySearchFunc(found, o.place.Y-f.side+1, func(m match, y int) int { return m.place.Y - y })
	for _, m := range found[first:] {
		offset := m.place.Sub(o.place)
		if offset.Y >= f.side {
			break
		}
		if !offset.In(image.Rect(1-f.side, 1-f.side, f.side, f.side)) {
			continue
		}
		var cover float32
		f.overlap(offset, func(own, other, length int) {
			cover += kernel.Dot(shares[own:][:length], r.footprint[other:])
		})
		if cover > bestCover {
			best, bestCover, ok = m, cover, true
		}
	}
	return best, ok
}
