package kernel

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
)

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
	if whole > 0 && onAVX2() {
		_ = b[whole-1] // The assembly checks no bounds.
		sum = dotAVX2(&a[0], &b[0], whole/Lanes)
	} else if whole > 0 {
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

// FirstNotFinite returns the index of the first entry of x that is NaN or infinite, or −1.
func FirstNotFinite[T Float](x []T) int {
	if isFloat32[T]() && len(x) > 0 {
		// A sum of squares is found far sooner than the entries are looked at.
		if single := reinterpret[float32](x); Dot(single, single) <= math.MaxFloat32 {
			return -1
		}
	}
	return slices.IndexFunc(x, func(v T) bool { return v*0 != 0 })
}
