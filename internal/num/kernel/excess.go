package kernel

import (
	"math"
	"unsafe"
)

// ExcessWidth returns the number of entries that [LargestExcess] works on at a time.
func ExcessWidth[T Float]() int { return 256 / elementBytes[T]() }

// MostExcesses returns the most entries that [LargestExcess] takes.
func MostExcesses[T Float]() int {
	if isFloat32[T]() {
		return mark32 + 1
	}
	return mark64 + 1
}

// An excess is marked with its index: the inverse of that replaces these, its last bits. The largest of the marked
// excesses then tells its own place, which spares a second pass.
const mark32, mark64 = 1<<12 - 1, 1<<24 - 1

// These are what the assembly marks with. In float32 each word holds two lanes.
var (
	marks32 = [3][4]uint64{
		{mark32 * pair, mark32 * pair, mark32 * pair, mark32 * pair},
		{1 << 32, 3<<32 | 2, 5<<32 | 4, 7<<32 | 6},
		{8 * pair, 8 * pair, 8 * pair, 8 * pair},
	}
	marks64 = [3][4]uint64{{mark64, mark64, mark64, mark64}, {0, 1, 2, 3}, {4, 4, 4, 4}}
)

// pair is a 1 in both halves of a word.
const pair = 1<<32 | 1

// LargestExcess is the inner loop of the lasso. It sets
//
//	out = base − Σ weights[i]·table.Row(rows[i]),
//
// and returns the first index at which |out| − limits is largest, with that excess. If none is above zero it returns
// −1 and 0. With signed set, out counts in place of |out|. Excesses count as equal if they agree in their first 12 bits,
// or in float64 in their first 29.
//
// table has ColStep 1, and its Cols is a positive multiple of [ExcessWidth], up to [MostExcesses]. out, base and limits
// have that many entries, and out overlaps nothing else. A limit may be +Inf. Where a NaN or an infinity arises the result
// means nothing, but the index is still −1 or in range. Only AVX2 has assembly for it.
func LargestExcess[T Float](out, base []T, table *Matrix[T], rows []int, weights, limits []T, signed bool) (int, T) {
	// The assembly checks no bounds.
	if table.Cols%ExcessWidth[T]() != 0 || table.Cols > MostExcesses[T]() {
		panic("kernel: the rows are too long, or no multiple of ExcessWidth long")
	}
	last := table.Cols - 1
	_, _, _, _ = out[last], base[last], limits[last], table.Data[(table.Rows-1)*table.RowStep+last]
	weights = weights[:len(rows):len(weights)]
	for _, row := range rows {
		if uint(row) >= uint(table.Rows) {
			panic("kernel: there is no such row")
		}
	}
	kept, length, rowStep := uint64(math.MaxUint64), table.Cols*elementBytes[T](), table.RowStep*elementBytes[T]()
	firstRow, firstWeight := unsafe.SliceData(rows), unsafe.Pointer(unsafe.SliceData(weights))
	var bits uint64
	switch {
	case !onAVX2():
		bits = largestExcessPortable(out[:table.Cols], base, table, rows, weights, limits, signed)
	case isFloat32[T]():
		if !signed {
			kept = math.MaxInt32 * pair // These are all bits but the signs.
		}
		bits = largestExcess32AVX2(first32(out), first32(base), first32(limits), first32(table.Data), length, rowStep,
			firstRow, (*float32)(firstWeight), len(rows), kept, &marks32)
	default:
		if !signed {
			kept = math.MaxInt64
		}
		bits = largestExcess64AVX2(first64(out), first64(base), first64(limits), first64(table.Data), length, rowStep,
			firstRow, (*float64)(firstWeight), len(rows), kept, &marks64)
	}
	if bits == 0 {
		return -1, 0
	}
	index := int(^bits) & (MostExcesses[T]() - 1)
	if excess := excessOf(out[index], limits[index], signed); excess > 0 {
		return index, excess
	}
	return -1, 0
}

func excessOf[T Float](value, limit T, signed bool) T {
	if signed {
		return value - limit
	}
	return T(math.Abs(float64(value))) - limit
}

// largestExcessPortable does in Go what the assembly does: it fills out, and returns the largest marked excess, or 0.
func largestExcessPortable[T Float](out, base []T, table *Matrix[T], rows []int, weights, limits []T,
	signed bool) (largest uint64) {
	for first := 0; first < len(out); first += 4 { // Four sums stay in registers.
		s0, s1, s2, s3 := base[first], base[first+1], base[first+2], base[first+3]
		for i, row := range rows {
			weight, entries := weights[i], (*[4]T)(table.Data[row*table.RowStep+first:])
			s0 -= weight * entries[0]
			s1 -= weight * entries[1]
			s2 -= weight * entries[2]
			s3 -= weight * entries[3]
		}
		*(*[4]T)(out[first:]) = [4]T{s0, s1, s2, s3}
	}
	for j, value := range out {
		switch excess := excessOf(value, limits[j], signed); {
		case !(excess > 0) || excess*0 != 0:
		case isFloat32[T]():
			largest = max(largest, uint64(math.Float32bits(float32(excess))|mark32)^uint64(j))
		default:
			largest = max(largest, (math.Float64bits(float64(excess))|mark64)^uint64(j))
		}
	}
	return largest
}
