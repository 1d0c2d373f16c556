package shapes

import (
	"context"
	"image"
	"math"

	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/sys/parallel"
)

// match is a place at which a shape fits better than at the eight around it.
type match struct {
	place image.Point
	// fit is that of the best position between the pixels, which lies right and down from the place.
	fit, right, down float32
	// weight is the multiple of the shape that fits best.
	weight float32
}

// matcher holds shapes, laid out for products with the patches of one channel at a time.
type matcher struct {
	motifs []Motif
	side   int
	// linear has a column for each core and then for each trust, and quadratic one for each trust.
	linear, quadratic []kernel.Packed[float32]
	// energies holds each shape's trusted sum of squares, and trusts for each channel each shape's sum of trust.
	energies []float32
	trusts   [][]float32
}

func newMatcher(motifs []Motif, side, channels int) *matcher {
	m, count := &matcher{motifs: motifs, side: side}, len(motifs)
	for _, s := range motifs {
		m.energies = append(m.energies, kernel.Dot(s.core(), s.Mean))
	}
	for channel := range channels {
		columns, trusts := kernel.New[float32](side*side, 2*count), make([]float32, count)
		for k, s := range motifs {
			for pixel := range side * side {
				trust := s.Trust[pixel*channels+channel]
				columns.Row(pixel)[k], columns.Row(pixel)[count+k] = trust*s.Mean[pixel*channels+channel], trust
				trusts[k] += trust
			}
		}
		m.linear = append(m.linear, kernel.Pack(columns))
		m.quadratic = append(m.quadratic, kernel.Pack(columns.ColRange(count, count)))
		m.trusts = append(m.trusts, trusts)
	}
	return m
}

// matches returns for each motif those that have its least fit, and more than the given weight. They
// mean nothing once ctx is done.
func matches(ctx context.Context, motifs []Motif, c *canvas, leastWeight float32) [][]match {
	const tileSide = 142 // With a place more on each side, that is a multiple of the micro-kernel's rows.
	if len(motifs) == 0 {
		return nil
	}
	m, places := newMatcher(motifs, c.side, c.Channels), c.places()
	across, down := (places.Dx()+tileSide-1)/tileSide, (places.Dy()+tileSide-1)/tileSide
	ofTiles := make([][][]match, across*down)
	parallel.Seldom(ctx, len(ofTiles), func(i int) {
		corner := places.Min.Add(image.Pt(i%across, i/across).Mul(tileSide))
		ofTiles[i] = m.inTile(c, image.Rect(0, 0, tileSide, tileSide).Add(corner).Intersect(places), leastWeight)
	})
	all := make([][]match, len(motifs))
	for _, ofTile := range ofTiles {
		for k, found := range ofTile {
			all[k] = append(all[k], found...)
		}
	}
	return all
}

// column holds the fits of a column of places, and the products of their patches with the cores. Both have a row for
// each place and an entry for each shape.
type column struct{ fits, products []float32 }

// inTile returns the matches in a rectangle of places.
func (m *matcher) inTile(c *canvas, tile image.Rectangle, leastWeight float32) [][]match {
	count, around := len(m.motifs), tile.Inset(-1)
	found, measure := make([][]match, count), m.measurer(c, around.Min.Y, around.Dy())
	// A fit that is below half the least one does not reach that between the pixels either.
	hopeless := make([]float32, count)
	for k, motif := range m.motifs {
		hopeless[k] = motif.LeastFit / 2
	}
	var left, middle, right column
	for x := around.Min.X; x < around.Max.X; x++ {
		left, middle, right = middle, right, measure(x, left)
		for row := 1; left.fits != nil && row <= tile.Dy(); row++ {
			for k, fit := range middle.fits[row*count:][:count] {
				if fit < hopeless[k] {
					continue
				}
				at := row*count + k
				above, below, weight := middle.fits[at-count], middle.fits[at+count], middle.products[at]/m.energies[k]
				// Of equal fits, the first is the peak.
				if fit <= above || fit < below || weight <= leastWeight ||
					fit <= max(left.fits[at-count], left.fits[at], left.fits[at+count]) ||
					fit < max(right.fits[at-count], right.fits[at], right.fits[at+count]) {
					continue
				}
				shiftX, gainX := vertex(left.fits[at], fit, right.fits[at])
				shiftY, gainY := vertex(above, fit, below)
				place := image.Pt(x-1, around.Min.Y+row)
				if fit = min(fit+gainX+gainY, 1); fit >= m.motifs[k].LeastFit && c.has(place) {
					found[k] = append(found[k], match{place, fit, shiftX, shiftY, weight})
				}
			}
		}
	}
	return found
}

// vertex returns where the parabola through a peak and its two neighbours is highest, and by how much.
func vertex(before, peak, after float32) (shift, gain float32) {
	shift = (after - before) / (2 * ((peak - before) + (peak - after)))
	return shift, shift * (after - before) / 4
}

// measurer returns a function that measures the places of column x from top down, in the memory of a spent column.
func (m *matcher) measurer(c *canvas, top, rows int) func(x int, spent column) column {
	count, side := len(m.motifs), m.side
	// The patch under each place is one run of a band, which holds the pixels under the column without gaps.
	band, squared := make([]float32, (rows+side-1)*side), make([]float32, (rows+side-1)*side)
	patchesOf := func(band []float32) kernel.Matrix[float32] {
		return kernel.Matrix[float32]{Data: band, Rows: rows, Cols: side * side, RowStep: side, ColStep: 1}
	}
	linear, quadratic := kernel.NewPadded[float32](rows, 2*count), kernel.NewPadded[float32](rows, count)
	return func(x int, out column) column {
		if out.fits == nil {
			out = column{make([]float32, rows*count), make([]float32, rows*count)}
		}
		clear(out.products)
		clear(out.fits) // These hold the variances at first.
		for channel := range c.Channels {
			for y := range rows + side - 1 {
				line := c.line(image.Pt(x, top), y)
				for i := range side {
					v := line[i*c.Channels+channel]
					band[y*side+i], squared[y*side+i] = v, v*v
				}
			}
			m.linear[channel].Mul(linear, patchesOf(band))
			m.quadratic[channel].Mul(quadratic, patchesOf(squared))
			for row := range rows {
				cores, sums, squares := linear.Row(row)[:count], linear.Row(row)[count:], quadratic.Row(row)
				products, variances := out.products[row*count:][:count], out.fits[row*count:][:count]
				for k, trust := range m.trusts[channel][:count] {
					const rounding = 1e-6 // This keeps the variance of a flat patch above the error of its sums.
					products[k] += cores[k]
					variances[k] += (1+rounding)*squares[k] - sums[k]*sums[k]/trust
				}
			}
		}
		for row := range rows {
			products, fits := out.products[row*count:][:count], out.fits[row*count:][:count]
			for k, energy := range m.energies[:count] {
				both := energy * fits[k]
				if fits[k] = 0; both > 0 {
					fits[k] = products[k] / float32(math.Sqrt(float64(both)))
				}
			}
		}
		return out
	}
}
