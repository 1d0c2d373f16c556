package kernel

import "gonum.org/v1/gonum/mat"

// Scaled is a matrix of float64 that is held in half the memory and without
// loss: entry (i, j) is Raw(i, j) / Unit. Pixels in a file's own units
// are exact in float32, where the same pixels on 0..1 are not.
type Scaled struct {
	Raw  Matrix[float32]
	Unit float64
}

// Dims returns the numbers of rows and columns.
func (s Scaled) Dims() (rows, cols int) { return s.Raw.Dims() }

// At returns entry (i, j).
func (s Scaled) At(i, j int) float64 { return s.Raw.At(i, j) / s.Unit }

// T returns a view of the transpose.
func (s Scaled) T() mat.Matrix {
	s.Raw = s.Raw.Transposed()
	return s
}

// RowCopier is a matrix that does the work of [CopyRows] itself.
type RowCopier interface {
	CopyRows(dst Matrix[float64], first int)
}

// CopyRows fills dst, which is from [New], with the rows of src from first on.
func CopyRows(dst Matrix[float64], src mat.Matrix, first int) {
	if dense, ok := denseView(src); ok {
		Copy(dst, dense.RowRange(first, dst.Rows))
		return
	}
	switch src := src.(type) {
	case Matrix[float32]:
		Copy(dst, src.RowRange(first, dst.Rows))
	case Scaled:
		Copy(dst, src.Raw.RowRange(first, dst.Rows))
		for i, v := range dst.Data[:dst.Rows*dst.Cols] {
			dst.Data[i] = v / src.Unit
		}
	case RowCopier:
		src.CopyRows(dst, first)
	default:
		for i := range dst.Rows {
			for j := range dst.Cols {
				dst.Row(i)[j] = src.At(first+i, j)
			}
		}
	}
}

// denseView is [View] for the kinds of matrix that need no copy.
func denseView(m mat.Matrix) (view Matrix[float64], ok bool) {
	switch m := m.(type) {
	case mat.Transpose:
		view, ok = denseView(m.Matrix)
		return view.Transposed(), ok
	case Matrix[float64], *mat.Dense:
		return View(m), true
	}
	return view, false
}
