package mosaic

import (
	"errors"
	"image"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/patches"
)

// Topographic returns the given numbers of atoms, which count from 1, in an order that puts like atoms side by side in
// a mosaic of that many columns. 0 columns make a square. It goes by the whitened atoms, so all views get one order.
func Topographic(d *dict.Dictionary, numbers []int, columns int) ([]int, error) {
	const mostExact = 1024
	return topographic(d, numbers, columns, mostExact)
}

// topographic is [Topographic], which goes by landmarks if there are more than mostExact atoms.
func topographic(d *dict.Dictionary, numbers []int, columns, mostExact int) ([]int, error) {
	shape, arePatches := d.Shape()
	if !arePatches {
		return nil, errors.New("its atoms are no patches, and so have no topographic order")
	}
	atoms, err := Basis.Of(d)
	if err != nil {
		return nil, err
	}
	m := Mosaic{Atoms: atoms}.Only(numbers)
	m.Layout.Columns = columns
	if len(numbers) <= mostExact {
		return arrangeSome(Mosaic{Atoms: atoms}, shape, numbers, m.Grid().Columns), nil
	}
	ordered := byLandmarks(m, shape)
	for place, number := range ordered {
		ordered[place] = numbers[number-1]
	}
	return ordered, nil
}

// arrangeSome returns the numbers of some of the atoms, in the order that [arrange] gives them.
func arrangeSome(all Mosaic, shape patches.Shape, numbers []int, columns int) []int {
	ordered := arrange(likeness(all.Only(numbers).Atoms, shape), columns)
	for place, k := range ordered {
		ordered[place] = numbers[k]
	}
	return ordered
}

// likeness returns, for each two atoms less their means, the root of their summed squared inner products over small
// shifts. It is scaled so that equal atoms get 1. Atoms that are alike in this way are used by the same blocks.
func likeness(atoms mat.Matrix, shape patches.Shape) kernel.Matrix[float32] {
	const reach = 3
	n, count := atoms.Dims()
	columns, rows := kernel.New[float32](n, count), kernel.New[float32](count, n)
	for k := range count {
		atom := mat.Col(nil, k, atoms)
		floats.AddConst(-floats.Sum(atom)/float64(n), atom)
		length := max(floats.Norm(atom, 2), 1e-6*math.Abs(atoms.At(0, k)), math.SmallestNonzeroFloat64)
		for i, v := range atom {
			rows.Row(k)[i] = float32(v / length)
			columns.Row(i)[k] = rows.Row(k)[i]
		}
	}
	moved := kernel.New[float32](n, count)
	products, half := kernel.New[float32](count, count), kernel.New[float32](count, count)
	for down := range reach + 1 {
		for across := -reach; across <= reach; across++ {
			if down == 0 && across < 0 { // The opposite shift gives the transposed products.
				continue
			}
			weight := float32(1)
			if down == 0 && across == 0 {
				weight = 0.5
			}
			shift(moved, columns, shape, image.Pt(across, down))
			kernel.Mul(products, rows, moved)
			for k := range count {
				sums := half.Row(k)
				for j, v := range products.Row(k) {
					sums[j] += weight * v * v
				}
			}
		}
	}
	for k := range count {
		for j := range count {
			own := 2 * math.Sqrt(float64(half.Row(k)[k]*half.Row(j)[j]))
			products.Row(k)[j] = float32(math.Sqrt(float64(half.Row(k)[j]+half.Row(j)[k]) / max(own, 1e-12)))
		}
	}
	return products
}

// shift sets moved to the atoms, one a column, as seen from that many pixels further on. Beyond its rim an atom is 0.
func shift(moved, atoms kernel.Matrix[float32], shape patches.Shape, by image.Point) {
	side, channels := shape.Side, shape.Channels()
	for i := range atoms.Rows {
		from := image.Pt(i/channels%side, i/channels/side).Add(by)
		if from.In(image.Rect(0, 0, side, side)) {
			copy(moved.Row(i), atoms.Row((from.Y*side+from.X)*channels+i%channels))
		} else {
			clear(moved.Row(i))
		}
	}
}
