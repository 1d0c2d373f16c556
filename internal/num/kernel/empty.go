package kernel

import (
	"reflect"

	"gonum.org/v1/gonum/mat"
)

// IsNil reports whether an interface is nil or holds a nil pointer.
func IsNil(v any) bool {
	value := reflect.ValueOf(v)
	return v == nil || value.Kind() == reflect.Pointer && value.IsNil()
}

// Dims returns the size of m, where a nil matrix has no rows and no columns.
func Dims(m mat.Matrix) (rows, cols int) {
	if transposed, ok := m.(mat.Transpose); ok {
		cols, rows = Dims(transposed.Matrix)
	} else if !IsNil(m) {
		rows, cols = m.Dims()
	}
	return rows, cols
}

// IsEmpty reports whether m is nil or has no entries.
func IsEmpty(m mat.Matrix) bool {
	rows, cols := Dims(m)
	return rows == 0 || cols == 0
}
