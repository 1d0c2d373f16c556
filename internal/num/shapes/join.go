package shapes

import (
	"cmp"
	"context"
	"image"
	"math"
	"slices"

	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/sys/parallel"
)

// join goes through the atoms' shapes from the smallest on. One that is made of earlier motifs joins them, and any
// other begins a motif. Each motif then gets the shape under the places of all its atoms.
func join(ctx context.Context, candidates []*candidate, side int) (motifs []*candidate) {
	figures, fits := map[*candidate]figure{}, map[*candidate]float32{}
	for _, c := range candidates {
		figures[c], fits[c] = newFigure(c.Shape, side), c.evidence().fit
	}
	slices.SortStableFunc(candidates, func(a, b *candidate) int {
		return cmp.Compare(figures[a].area, figures[b].area)
	})
	for _, c := range candidates {
		parts := make([]part, len(motifs))
		parallel.Seldom(ctx, len(motifs), func(i int) {
			parts[i] = figures[motifs[i]].bestIn(figures[c])
			parts[i].motif = motifs[i]
			parts[i].likeness /= attainable(fits[motifs[i]], len(c.uses))
		})
		parts = figures[c].madeOf(parts)
		if parts == nil {
			motifs = append(motifs, c)
		}
		for _, p := range parts {
			p.motif.adopt(c, p.offset)
		}
	}
	for _, m := range motifs {
		if shape, ok := shapeUnder(m.uses); ok {
			m.Shape = shape
		}
		slices.Sort(m.Atoms)
	}
	return motifs
}

// attainable returns the correlation of a shape with the mean of some of its occurrences, given its fit at one.
// It is below 1, since the mean of a few places keeps some of their noise.
func attainable(fit float32, count int) float32 {
	const leastTelling = 0.7 // Such a fit leaves as much noise as shape. Below it, anything would pass for the shape.
	if fit < leastTelling {
		return 1
	}
	return float32(1 / math.Sqrt(1+(1/float64(fit*fit)-1)/float64(count)))
}

// adopt gives a motif the atom and the uses of a shape that holds it at an offset.
func (c *candidate) adopt(other *candidate, offset image.Point) {
	c.Atoms = append(c.Atoms, other.Atoms...)
	for _, u := range other.uses {
		if u.place = u.place.Add(offset); u.canvas.has(u.place) {
			c.uses = append(c.uses, u)
		}
	}
}

// part is the figure of a motif, at an offset within another.
type part struct {
	figure
	motif    *candidate
	offset   image.Point
	likeness float32
}

// bestIn finds where a whole is most like f. It tries the half pixels around the best whole one too.
func (f figure) bestIn(whole figure) part {
	best := part{figure: f}
	for _, offset := range f.offsets {
		if likeness := f.likeness(whole.Mean, offset); likeness > best.likeness {
			best.likeness, best.offset = likeness, offset
		}
	}
	cubics := [][]float32{{-1, 9, 9, -1, 0}, {1}, {0, -1, 9, 9, -1}}
	for _, across := range cubics {
		movedAcross := f.filter(whole.Mean, across, image.Pt(1, 0))
		for _, down := range cubics {
			moved := f.filter(movedAcross, down, image.Pt(0, 1))
			best.likeness = max(best.likeness, f.likeness(moved, best.offset))
		}
	}
	return best
}

// likeness returns the correlation, under its attention, of f at an offset with other samples.
func (f figure) likeness(other []float32, offset image.Point) float32 {
	var total, sumA, sumB, squaresA, squaresB, products float32
	f.overlap(offset, func(first, second, length int) {
		for i, a := range other[first:][:length] {
			b, weight := f.Mean[second+i], f.attention[second+i]
			total, sumA, sumB = total+weight, sumA+weight*a, sumB+weight*b
			squaresA, squaresB, products = squaresA+weight*a*a, squaresB+weight*b*b, products+weight*a*b
		}
	})
	spread := (squaresA - sumA*sumA/total) * (squaresB - sumB*sumB/total)
	if !(spread > 0) {
		return 0
	}
	return (products - sumA*sumB/total) / float32(math.Sqrt(float64(spread)))
}

// madeOf returns the parts that are all but the same as f where they lie, if side by side they cover most of it.
// So "th" is made of "t" and "h", but "n" is not made of "r".
func (f figure) madeOf(parts []part) (chosen []part) {
	const leastLikeness, leastCover = 0.965, 0.75
	slices.SortStableFunc(parts, func(a, b part) int { return cmp.Compare(b.likeness, a.likeness) })
	uncovered, cover := slices.Clone(f.energy), float32(0)
	for _, p := range parts {
		if p.likeness < leastLikeness {
			break
		}
		footprint := make([]float32, len(f.energy))
		own := p.footprint()
		f.overlap(p.offset, func(to, from, length int) { copy(footprint[to:][:length], own[from:]) })
		if gain := kernel.Dot(uncovered, footprint); gain > kernel.Dot(f.energy, footprint)/2 {
			chosen, cover = append(chosen, p), cover+gain
			for i, share := range footprint {
				uncovered[i] *= 1 - share
			}
		}
	}
	if cover < leastCover {
		return nil
	}
	return chosen
}
