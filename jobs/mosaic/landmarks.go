package mosaic

import (
	"cmp"
	"slices"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/sys/parallel"
	"github.com/patchdict/patchdict/patches"
)

// QuickTopographic is [Topographic] for all atoms of d in a square, for a caller that nobody asked to wait.
// It goes by landmarks from 513 atoms on.
func QuickTopographic(d *dict.Dictionary) ([]int, error) {
	const mostExact = 512
	return topographic(d, spaced(d.Len(), d.Len()), 0, mostExact)
}

// byLandmarks returns the atom of each place, counted from 1. The time of [arrange] grows with the cube of the number
// of atoms, so only some landmarks get that. Every atom then goes near the landmarks that it is most like, and is
// swapped within a few rows.
func byLandmarks(all Mosaic, shape patches.Shape) []int {
	const landmarkSide, bandRows = 12, 6
	_, count := all.Atoms.Dims()
	numbers, columns := spaced(count, count), all.Grid().Columns
	landmarks := arrangeSome(all, shape, spaced(landmarkSide*landmarkSide, count), landmarkSide)
	spots := spotsAmong(all, shape, landmarks, landmarkSide)
	slices.SortStableFunc(numbers, func(a, b int) int { return cmp.Compare(spots[a-1].y, spots[b-1].y) })
	for row := range slices.Chunk(numbers, columns) {
		slices.SortStableFunc(row, func(a, b int) int { return cmp.Compare(spots[a-1].x, spots[b-1].x) })
	}
	for _, skipped := range []int{0, bandRows / 2} { // The second round's bands lie across the seams of the first.
		bands := slices.Collect(slices.Chunk(numbers[min(skipped*columns, count):], bandRows*columns))
		parallel.Each(len(bands), func(i int) {
			settle(bands[i], likeness(all.Only(bands[i]).Atoms, shape), columns)
		})
	}
	return numbers
}

// spaced returns count numbers from 1 on, evenly spaced among the first total.
func spaced(count, total int) []int {
	numbers := make([]int, count)
	for i := range numbers {
		numbers[i] = 1 + i*total/count
	}
	return numbers
}

// spot is a point on the grid of the landmarks.
type spot struct{ x, y float32 }

// spotsAmong returns that of each atom, among landmarks that fill a square of the given side.
func spotsAmong(all Mosaic, shape patches.Shape, landmarks []int, side int) []spot {
	_, count := all.Atoms.Dims()
	spots := make([]spot, count)
	batches := slices.Collect(slices.Chunk(spaced(count, count), len(landmarks)))
	parallel.Each(len(batches), func(i int) {
		like := likeness(all.Only(slices.Concat(landmarks, batches[i])).Atoms, shape)
		for k, number := range batches[i] {
			spots[number-1] = spotOf(like.Row(len(landmarks) + k)[:len(landmarks)], side)
		}
	})
	return spots
}

// spotOf takes an atom's likeness to each landmark. It returns the mean place of the likest and of those around that
// one, each weighed by its likeness.
func spotOf(like []float32, side int) (s spot) {
	likest := slices.Index(like, slices.Max(like))
	var total float32
	for place, v := range like {
		if x, y := place%side, place/side; abs(x-likest%side) <= 1 && abs(y-likest/side) <= 1 {
			weight := v*v + 1e-6 // A flat atom is like none.
			s.x, s.y, total = s.x+weight*float32(x), s.y+weight*float32(y), total+weight
		}
	}
	return spot{s.x / total, s.y / total}
}

// settle improves the order of some rows of a mosaic by swaps that look only at near tiles. It overwrites likeness.
func settle(numbers []int, likeness kernel.Matrix[float32], columns int) {
	const width, mostSweeps = 1.1, 3
	b := newBoard(likeness, columns)
	b.setWidth(width)
	kernel.Mul(b.fit, b.nearness, likeness)
	for range mostSweeps {
		if !b.sweep(true) {
			break
		}
	}
	before := slices.Clone(numbers)
	for place, k := range b.atoms {
		numbers[place] = before[k]
	}
}
