package kernel

import "unsafe"

// spanBytes is the unit in which Largest and Eliminate walk along a row.
const spanBytes = 128

// The assembly reads the places of a vector's lanes from these, and after them
// the length of a vector.
var (
	count32 = [...]float32{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16}
	count64 = [...]float64{0, 1, 2, 3, 4}
)

// NewPadded returns a zero matrix with at least cols columns, whose rows suit
// [Largest], [Eliminate] and [Packed.Mul]. Each begins at a cache line. A line
// lies unused between them, since rows that are a power of two apart would
// compete for a few places in the cache.
func NewPadded[T Float](rows, cols int) Matrix[T] {
	span, line := spanBytes/elementBytes[T](), cacheLineBytes/elementBytes[T]()
	cols = (cols + span - 1) / span * span
	data := aligned(make([]T, rows*(cols+line)+line))
	return Matrix[T]{Data: data, Rows: rows, Cols: cols, RowStep: cols + line, ColStep: 1}
}

// wholeSpans returns the number of spans in a row of [NewPadded].
func wholeSpans[T Float](row []T) int {
	bytes := len(row) * elementBytes[T]()
	if bytes == 0 || bytes%spanBytes != 0 {
		panic("kernel: the row is not padded")
	}
	return bytes / spanBytes
}

// Largest returns the first index at which x² is largest, or 0 if no square is
// above zero. x is as long as a row of [NewPadded], and shorter than 2²⁴.
func Largest[T Float](x []T) int {
	spans := wholeSpans(x)
	switch {
	case onAVX2() && isFloat32[T]():
		return largest32AVX2(first32(x), spans, &count32[0])
	case onAVX2():
		return largest64AVX2(first64(x), spans, &count64[0])
	}
	return largestPortable(x)
}

// AnyNegative reports whether an entry of a row of [NewPadded] has its sign bit set.
func AnyNegative(row []float32) bool {
	const signs = 1<<63 | 1<<31 // Each word holds two entries.
	var bits uint64
	spans := unsafe.Slice((*[spanBytes / 8]uint64)(unsafe.Pointer(&row[0])), wholeSpans(row))
	for i := range spans {
		s := &spans[i]
		bits |= s[0] | s[1] | s[2] | s[3] | s[4] | s[5] | s[6] | s[7] |
			s[8] | s[9] | s[10] | s[11] | s[12] | s[13] | s[14] | s[15]
	}
	return bits&signs != 0
}

// Eliminate is one step of an order-recursive pursuit, in one pass over the
// atoms. With F the rows of factor before row k, it sets
//
//	row k    = scale·(gram − Fᵀ·F[:, pivot]),
//	inner   −= along·(row k),
//	outside −= (row k)²,
//
// and returns the first index at which inner²/outside is largest among those
// where outside is above zero, or 0 if no such score is above zero. factor is
// from [NewPadded], the slices are as long as its rows, and nothing overlaps.
func Eliminate[T Float](factor *Matrix[T], k, pivot int, gram, inner, outside []T, scale, along T) int {
	// The assembly checks no bounds, so they are checked here.
	row := factor.Row(k)
	spans, last := wholeSpans(row), len(row)-1
	_, _, _, _ = row[pivot], gram[last], inner[last], outside[last]

	column, rowStep := factor.Data[pivot:], factor.RowStep*elementBytes[T]()
	switch {
	case active == avx512 && isFloat32[T]():
		return eliminate32AVX512(first32(inner), first32(outside), first32(gram), first32(factor.Data), first32(column),
			k, rowStep, spans, float32(scale), float32(along), &count32[0])
	case onAVX2() && isFloat32[T]():
		return eliminate32AVX2(first32(inner), first32(outside), first32(gram), first32(factor.Data), first32(column),
			k, rowStep, spans, float32(scale), float32(along), &count32[0])
	case onAVX2():
		return eliminate64AVX2(first64(inner), first64(outside), first64(gram), first64(factor.Data), first64(column),
			k, rowStep, spans, float64(scale), float64(along), &count64[0])
	}
	return eliminatePortable(factor, k, pivot, gram, inner, outside, scale, along)
}

// AddScaled adds scale·from to to, which may have any length. from is at least
// as long, and does not overlap it.
func AddScaled(to []float32, scale float32, from []float32) {
	const lanes = 8
	from = from[:len(to):len(from)]
	done := 0
	if onAVX2() && len(to) >= lanes {
		addScaledAVX2(&to[0], &from[0], len(to)/lanes, scale)
		done = len(to) / lanes * lanes
	}
	for i := done; i < len(to); i++ {
		to[i] += scale * from[i]
	}
}

// largestPortable is Largest in Go.
func largestPortable[T Float](x []T) (best int) {
	var highest T
	for i, v := range x {
		if v*v > highest {
			best, highest = i, v*v
		}
	}
	return best
}

// eliminatePortable is Eliminate in Go. It works on four atoms at a time, whose
// sums stay in registers.
func eliminatePortable[T Float](factor *Matrix[T], k, pivot int, gram, inner, outside []T, scale, along T) (best int) {
	var highest T
	row, data, rowStep := factor.Row(k), factor.Data, factor.RowStep
	for first := 0; first < len(row); first += 4 {
		s0, s1, s2, s3 := gram[first], gram[first+1], gram[first+2], gram[first+3]
		for at := 0; at < k*rowStep; at += rowStep {
			weight, earlier := data[at+pivot], (*[4]T)(data[at+first:])
			s0 -= weight * earlier[0]
			s1 -= weight * earlier[1]
			s2 -= weight * earlier[2]
			s3 -= weight * earlier[3]
		}
		for j, sum := range [4]T{s0, s1, s2, s3} {
			i := first + j
			sum *= scale
			product, left := inner[i]-along*sum, outside[i]-sum*sum
			row[i], inner[i], outside[i] = sum, product, left
			if left > 0 && product*product/left > highest {
				best, highest = i, product*product/left
			}
		}
	}
	return best
}
