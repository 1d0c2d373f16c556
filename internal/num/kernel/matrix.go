package kernel

import (
	"slices"

	"gonum.org/v1/gonum/mat"
)

// Float is an element type for which there is a micro-kernel.
type Float interface{ float32 | float64 }

// Matrix is a view of Data: entry (i, j) is Data[i*RowStep+j*ColStep].
// Views made from it share its memory. It is a [mat.Matrix].
type Matrix[T Float] struct {
	Data    []T
	Rows    int
	Cols    int
	RowStep int // RowStep is the distance in Data from one row to the next.
	ColStep int // ColStep is the distance in Data from one column to the next.
}

// New returns a zero matrix whose rows follow each other without a gap.
func New[T Float](rows, cols int) Matrix[T] {
	return Matrix[T]{Data: make([]T, rows*cols), Rows: rows, Cols: cols, RowStep: cols, ColStep: 1}
}

// AsRow returns a view of x as a matrix of one row.
func AsRow[T Float](x []T) Matrix[T] {
	return Matrix[T]{Data: x, Rows: 1, Cols: len(x), RowStep: len(x), ColStep: 1}
}

// Identity returns the n×n identity.
func Identity[T Float](n int) Matrix[T] {
	m := New[T](n, n)
	for i := range n {
		m.Data[i*n+i] = 1
	}
	return m
}

// View returns a view of a dense matrix or its transpose, and a copy of any
// other kind. A nil matrix is an empty one.
func View(m mat.Matrix) Matrix[float64] {
	if IsEmpty(m) {
		return New[float64](Dims(m))
	}
	switch m := m.(type) {
	case mat.Transpose:
		return View(m.Matrix).Transposed()
	case Matrix[float64]:
		return m
	case *mat.Dense:
		raw := m.RawMatrix()
		return Matrix[float64]{Data: raw.Data, Rows: raw.Rows, Cols: raw.Cols, RowStep: raw.Stride, ColStep: 1}
	}
	out := New[float64](m.Dims())
	CopyRows(out, m, 0)
	return out
}

// Dense returns a copy of m in float64.
func (m Matrix[T]) Dense() *mat.Dense {
	if m.Rows == 0 || m.Cols == 0 {
		return new(mat.Dense)
	}
	out := mat.NewDense(m.Rows, m.Cols, nil)
	Copy(View(out), m)
	return out
}

// Single returns m in single precision with contiguous rows: m itself if it is such a
// Matrix already, else a copy.
func Single(m mat.Matrix) Matrix[float32] {
	if m, ok := m.(Matrix[float32]); ok && m.ColStep == 1 {
		return m
	}
	out := New[float32](Dims(m))
	Copy(out, View(m))
	return out
}

// Copy converts src into the top left corner of dst, which is at least as large.
func Copy[D, S Float](dst Matrix[D], src Matrix[S]) {
	if src.Cols == 0 {
		return
	}
	if src.ColStep != 1 && src.RowStep == 1 && src.Rows >= turnedRows {
		dst, src = dst.Transposed(), src.Transposed()
	}
	first := 0
	for ; src.ColStep == 1 && dst.ColStep != 1 && dst.RowStep == 1 && first+turnedRows <= src.Rows; first += turnedRows {
		turn(dst.Data[first:], dst.ColStep, src.Data[first*src.RowStep:], src.RowStep, src.Cols)
	}
	for i := first; i < src.Rows; i++ {
		to, from := dst.Data[i*dst.RowStep:], src.Data[i*src.RowStep:]
		if dst.ColStep == 1 && src.ColStep == 1 {
			convert(to[:src.Cols], from[:src.Cols])
			continue
		}
		for j := range src.Cols {
			to[j*dst.ColStep] = D(from[j*src.ColStep])
		}
	}
}

// turnedRows is the number of rows that turn takes.
const turnedRows = 8

// turn is Copy from some contiguous rows to contiguous columns. It fills whole cache lines,
// which counts in learning from a wide matrix.
func turn[D, S Float](to []D, colStep int, from []S, rowStep, cols int) {
	r0, r1, r2, r3 := from[:cols], from[rowStep:][:cols], from[2*rowStep:][:cols], from[3*rowStep:][:cols]
	r4, r5, r6, r7 := from[4*rowStep:][:cols], from[5*rowStep:][:cols], from[6*rowStep:][:cols], from[7*rowStep:][:cols]
	for j := range cols {
		column := (*[turnedRows]D)(to[j*colStep:])
		column[0], column[1], column[2], column[3] = D(r0[j]), D(r1[j]), D(r2[j]), D(r3[j])
		column[4], column[5], column[6], column[7] = D(r4[j]), D(r5[j]), D(r6[j]), D(r7[j])
	}
}

// convert is Copy for one contiguous row. It takes a tenth off ICA on a long recording.
func convert[D, S Float](to []D, from []S) {
	if rows := len(from) / Lanes; rows > 0 && onAVX2() && isFloat32[S]() != isFloat32[D]() {
		if isFloat32[S]() {
			widenAVX2(first64(to), first32(from), rows)
		} else {
			narrowAVX2(first32(to), first64(from), rows)
		}
		to, from = to[rows*Lanes:], from[rows*Lanes:]
	}
	if isFloat32[S]() == isFloat32[D]() && len(from) >= Lanes {
		copy(to, reinterpret[D](from))
		return
	}
	to = to[:len(from)]
	for j, v := range from {
		to[j] = D(v)
	}
}

// Clone returns m on memory of its own.
func (m Matrix[T]) Clone() Matrix[T] {
	m.Data = slices.Clone(m.Data)
	return m
}

// Transposed returns a view of mᵀ.
func (m Matrix[T]) Transposed() Matrix[T] {
	return Matrix[T]{Data: m.Data, Rows: m.Cols, Cols: m.Rows, RowStep: m.ColStep, ColStep: m.RowStep}
}

// RowRange returns a view of count rows from first on, or of as many as m has.
func (m Matrix[T]) RowRange(first, count int) Matrix[T] {
	m.Data = m.Data[first*m.RowStep:]
	m.Rows = min(count, m.Rows-first)
	return m
}

// ColRange is RowRange for columns.
func (m Matrix[T]) ColRange(first, count int) Matrix[T] {
	m.Data = m.Data[first*m.ColStep:]
	m.Cols = min(count, m.Cols-first)
	return m
}

// Row returns row i of a matrix whose ColStep is 1.
func (m Matrix[T]) Row(i int) []T {
	return m.Data[i*m.RowStep:][:m.Cols]
}

// Dims returns the numbers of rows and columns.
func (m Matrix[T]) Dims() (rows, cols int) { return m.Rows, m.Cols }

// At returns entry (i, j).
func (m Matrix[T]) At(i, j int) float64 { return float64(m.Data[i*m.RowStep+j*m.ColStep]) }

// T is Transposed for gonum.
func (m Matrix[T]) T() mat.Matrix { return m.Transposed() }
