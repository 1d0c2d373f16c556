package mosaic

import (
	"math"

	"github.com/patchdict/patchdict/internal/num/kernel"
)

// board is a grid of places, with an atom on each.
type board struct {
	// atoms has the atom of each place, left to right and then top to bottom.
	atoms   []int
	columns int
	// likeness is that of each two atoms, and nearness that of each two places. Both have a diagonal of 0.
	likeness, nearness kernel.Matrix[float32]
	// fit has a row for each place. It holds how like each atom is to those that are near there.
	// A sweep reads its columns too, which padded rows keep in the cache.
	fit kernel.Matrix[float32]
}

// newBoard puts atom k on place k. It centres likeness in place, and keeps it.
func newBoard(likeness kernel.Matrix[float32], columns int) *board {
	count := likeness.Rows
	b := &board{atoms: make([]int, count), columns: columns, likeness: likeness,
		nearness: kernel.New[float32](count, count), fit: kernel.NewPadded[float32](count, count).ColRange(0, count)}
	for k := range count {
		b.atoms[k] = k
	}
	centre(likeness)
	return b
}

// arrange returns the atom of each place of a grid, so that the sum of likeness times nearness is high. Nearness is a
// Gaussian of the distance, which narrows from a third of the grid to about one tile. It overwrites likeness.
func arrange(likeness kernel.Matrix[float32], columns int) []int {
	const narrowest, narrowing, mostSweeps = 0.9, 1.2, 6
	// A swap changes so little under a Gaussian this wide that the fit need only be found once a sweep.
	const wide = 2.5
	b, count := newBoard(likeness, columns), likeness.Rows
	placed := kernel.New[float32](count, count)
	side := float64(max(min(columns, count), (count+columns-1)/columns))
	for width := max(side/3, narrowest); ; width = max(width/narrowing, narrowest) {
		b.setWidth(width)
		for sweep := range mostSweeps {
			if width > wide && sweep == 2 {
				break
			}
			if sweep == 0 || width > wide {
				for place, atom := range b.atoms {
					copy(placed.Row(place), likeness.Row(atom))
				}
				kernel.Mul(b.fit, b.nearness, placed)
			}
			if !b.sweep(width <= wide) {
				break
			}
		}
		if width == narrowest {
			return b.atoms
		}
	}
}

// centre takes the means of the rows and of the columns from a symmetric matrix, and clears its diagonal.
// An atom that is somewhat like all others would otherwise be drawn to the middle of the grid.
func centre(m kernel.Matrix[float32]) {
	means, mean := make([]float32, m.Rows), float32(0)
	for k := range m.Rows {
		for _, v := range m.Row(k) {
			means[k] += v / float32(m.Rows)
		}
		mean += means[k] / float32(m.Rows)
	}
	for k := range m.Rows {
		row := m.Row(k)
		for j := range row {
			row[j] += mean - (means[k] + means[j])
		}
		row[k] = 0
	}
}

// setWidth makes nearness a Gaussian of that many tiles, which is 0 where it would be faint.
func (b *board) setWidth(width float64) {
	const faint = 0.01
	along := make([]float32, len(b.atoms))
	for distance := range along {
		along[distance] = float32(math.Exp(-math.Pow(min(float64(distance)/width, 4), 2) / 2))
	}
	for p := range b.atoms {
		row := b.nearness.Row(p)
		for first := 0; first < len(row); first += b.columns {
			down := along[abs(p/b.columns-first/b.columns)]
			for column := range min(b.columns, len(row)-first) {
				row[first+column] = max(down*along[abs(p%b.columns-column)]-faint, 0)
			}
		}
		row[p] = 0
	}
}

func abs(v int) int { return max(v, -v) }

// sweep makes the best swap of each place in turn, and reports whether it made any. If exact, fit follows each swap.
func (b *board) sweep(exact bool) (swapped bool) {
	const leastGain = 1e-4 // Less may be rounding.
	own, change := make([]float32, len(b.atoms)), make([]float32, len(b.atoms))
	for p, atom := range b.atoms {
		own[p] = b.fit.Row(p)[atom]
	}
	for p := range b.atoms {
		first, best, most := b.atoms[p], p, float32(leastGain)
		here, like, near := b.fit.Row(p), b.likeness.Row(first), b.nearness.Row(p)
		for q, second := range b.atoms {
			if gain := b.fit.Row(q)[first] + here[second] - own[p] - own[q] + 2*like[second]*near[q]; gain > most {
				best, most = q, gain
			}
		}
		if best == p {
			continue
		}
		b.atoms[p], b.atoms[best], swapped = b.atoms[best], first, true
		copy(change, b.likeness.Row(b.atoms[p]))
		kernel.AddScaled(change, -1, like)
		for q, atom := range b.atoms {
			weight := near[q] - b.nearness.Row(best)[q]
			if exact && weight != 0 {
				kernel.AddScaled(b.fit.Row(q), weight, change)
			}
			if exact && weight != 0 || q == p || q == best {
				own[q] = b.fit.Row(q)[atom]
			}
		}
	}
	return swapped
}
