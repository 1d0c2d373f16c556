// Package matrix moves sets of signals between memory and the array files
// of NumPy and MATLAB, or tables of text.
//
// In memory a signal is always a column, and the samples of a patch are in the
// order of package patches, as they are in a .npy. In a .mat they run down the
// patch's columns and then by channel, as MATLAB's reshape and im2col have them.
package matrix

import (
	"github.com/patchdict/patchdict/internal/num/kernel"
)

// Orientation says how the signals lie in a file's 2-D array. Its values are those of the flag --matrix.
type Orientation string

// The orientations.
const (
	// Rows says that a signal is a row, as in scikit-learn.
	Rows Orientation = "rows"
	// Columns says that a signal is a column, as in SPAMS and most MATLAB code.
	Columns Orientation = "columns"
)

// Other returns the opposite orientation.
func (o Orientation) Other() Orientation {
	if o == Rows {
		return Columns
	}
	return Rows
}

// matlabOrder returns, for each of the n samples of a patch with the given side, its place in MATLAB's order.
func matlabOrder(n, side int) []int {
	places := make([]int, 0, n)
	for y := range side {
		for x := range side {
			for channel := range n / (side * side) {
				places = append(places, (channel*side+x)*side+y)
			}
		}
	}
	return places
}

// fromMATLAB reorders each column of signals, which is contiguous, from MATLAB's order.
func fromMATLAB[T kernel.Float](signals kernel.Matrix[T], side int) {
	places := matlabOrder(signals.Rows, side)
	stored := make([]T, len(places))
	for j := range signals.Cols {
		signal := signals.Transposed().Row(j)
		copy(stored, signal)
		for i, place := range places {
			signal[i] = stored[place]
		}
	}
}

// toMATLAB returns a copy of signals with each column in MATLAB's order.
func toMATLAB[T kernel.Float](signals kernel.Matrix[T], side int) kernel.Matrix[T] {
	out := kernel.New[T](signals.Rows, signals.Cols)
	for i, place := range matlabOrder(signals.Rows, side) {
		kernel.Copy(out.RowRange(place, 1), signals.RowRange(i, 1))
	}
	return out
}
