package kernel

import "math"

// Lanes is the number of vectors in a Group.
const Lanes = 16

// Group holds Lanes vectors side by side: entry i of a vector is at i*Lanes+lane.
type Group []float32

// Scalars holds a number for each vector of a Group.
type Scalars [Lanes]float32

// Groups returns how many groups hold count vectors.
func Groups(count int) int { return (count + Lanes - 1) / Lanes }

// NewGroup returns Lanes zero vectors of length n.
func NewGroup(n int) Group { return make(Group, n*Lanes) }

// All returns x in every lane.
func All(x float32) (s Scalars) {
	for lane := range s {
		s[lane] = x
	}
	return s
}

// Times returns x·s.
func (s Scalars) Times(x float32) Scalars {
	for lane := range s {
		s[lane] *= x
	}
	return s
}

// Vectors returns a view of g with one vector a row.
func (g Group) Vectors() Matrix[float32] {
	return Matrix[float32]{Data: g, Rows: Lanes, Cols: len(g) / Lanes, RowStep: 1, ColStep: Lanes}
}

// SetColumns sets the first vectors of g to the columns of m.
func (g Group) SetColumns(m Matrix[float32]) { pack(g, m) }

// CopyColumns copies the first vectors of g to the columns of m, whose ColStep is 1.
func (g Group) CopyColumns(m Matrix[float32]) {
	for i := range m.Rows {
		copy(m.Row(i), g[i*Lanes:])
	}
}

// Dots returns the inner product of each vector of a with that of b.
func Dots(a, b Group) (sums Scalars) {
	_ = b[len(a)-1] // The assembly checks no bounds.
	switch active {
	case avx2, avx512:
		dotsAVX2(&sums[0], &a[0], &b[0], len(a)/Lanes)
	case neon, neonDot:
		dotsNEON(&sums[0], &a[0], &b[0], len(a)/Lanes)
	default:
		sums = dotsPortable(a, b)
	}
	return sums
}

// Combine sets each vector of g to alpha·a + beta·b. g may be a or b.
func (g Group) Combine(alpha Scalars, a Group, beta Scalars, b Group) {
	_, _ = a[len(g)-1], b[len(g)-1] // The assembly checks no bounds.
	switch active {
	case avx2, avx512:
		combineAVX2(&g[0], &alpha[0], &a[0], &beta[0], &b[0], len(g)/Lanes)
	case neon, neonDot:
		combineNEON(&g[0], &alpha[0], &a[0], &beta[0], &b[0], len(g)/Lanes)
	default:
		combinePortable(g, &alpha, a, &beta, b)
	}
}

// Normalize scales each vector that is not zero to length 1.
func (g Group) Normalize() {
	scale := Dots(g, g)
	for lane, square := range scale {
		if square > 0 {
			scale[lane] = 1 / float32(math.Sqrt(float64(square)))
		}
	}
	g.Combine(scale, g, Scalars{}, g)
}

// Transform sets each vector of g to a times that of x. They must not overlap.
func (g Group) Transform(a Matrix[float32], x Group) {
	strip(storeSet, a, x, g, Lanes)
}
