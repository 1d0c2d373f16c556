package kernel

import "gonum.org/v1/gonum/mat"

// Scaled is a matrix of float64 that is held in half the memory and without
// loss: entry (i, j) is (Raw(i, j) − Zero) / Unit. Pixels in a file's own units
// are exact in float32, where the same pixels on 0..1 are not.
type Scaled struct {
	Raw        Matrix[float32]
	Zero, Unit float64
}

// Dims returns the numbers of rows and columns.
func (s Scaled) Dims() (rows, cols int) { return s.Raw.Dims() }

// At returns entry (i, j).
func (s Scaled) At(i, j int) float64 { return (s.Raw.At(i, j) - s.Zero) / s.Unit }

// T returns a view of the transpose.
func (s Scaled) T() mat.Matrix {
	s.Raw = s.Raw.Transposed()
	return s
}

// CopyRows fills dst, which is from [New], with the rows of src from first on.
func CopyRows(dst Matrix[float64], src mat.Matrix, first int) {
	if s, ok := src.(Scaled); ok && s.Raw.ColStep == 1 {
		for i := range dst.Rows {
			to := dst.Row(i)
			for j, v := range s.Raw.Row(first + i) {
				to[j] = (float64(v) - s.Zero) / s.Unit
			}
		}
		return
	}
	for i := range dst.Rows {
		for j := range dst.Cols {
			dst.Row(i)[j] = src.At(first+i, j)
		}
	}
}
