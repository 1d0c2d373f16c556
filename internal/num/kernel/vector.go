package kernel

import "gonum.org/v1/gonum/mat"

// Scale multiplies x, of any length, by factor.
func Scale(x []float32, factor float32) {
	whole := len(x) / Lanes * Lanes
	if whole > 0 {
		g := Group(x[:whole])
		g.Combine(All(factor), g, Scalars{}, g)
	}
	for i := whole; i < len(x); i++ {
		x[i] *= factor
	}
}

// Dot returns the inner product of a and b, which is at least as long.
func Dot(a, b []float32) (sum float32) {
	whole := len(a) / Lanes * Lanes
	if whole > 0 {
		sums := Dots(a[:whole], b)
		// The brackets let the additions overlap.
		for i := range Lanes / 4 {
			sum += (sums[4*i] + sums[4*i+1]) + (sums[4*i+2] + sums[4*i+3])
		}
	}
	for i := whole; i < len(a); i++ {
		sum += a[i] * b[i]
	}
	return sum
}

// ColumnNorms returns the length of each column of m.
func ColumnNorms(m mat.Matrix) []float64 {
	columns := View(m).Transposed().Dense()
	norms := make([]float64, columns.RawMatrix().Rows)
	for k := range norms {
		norms[k] = mat.Norm(columns.RowView(k), 2)
	}
	return norms
}
