package kernel

import "gonum.org/v1/gonum/mat"

// Dims returns the size of m, where nil has no rows and no columns. That holds for a nil
// *mat.Dense or *mat.VecDense too, which is how a dictionary or a result lacks one of its arrays.
func Dims(m mat.Matrix) (rows, cols int) {
	if transposed, ok := m.(mat.Transpose); ok {
		cols, rows = Dims(transposed.Matrix)
	} else if m != nil && m != (*mat.Dense)(nil) && m != (*mat.VecDense)(nil) {
		rows, cols = m.Dims()
	}
	return rows, cols
}

// IsEmpty reports whether m is nil or has no entries.
func IsEmpty(m mat.Matrix) bool {
	rows, cols := Dims(m)
	return rows == 0 || cols == 0
}
