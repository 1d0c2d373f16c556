package kernel

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// ExcessWidth is the number of entries that [LargestExcess] works on at a time.
const ExcessWidth = 32

// LargestExcess is the inner loop of the lasso. It sets
//
//	out = base − Σ weights[i]·table.Row(rows[i]),
//
// and returns the first index at which |out| − limits is largest, with that
// excess. If none is above zero it returns −1 and 0. With signed set, out counts in place of |out|.
//
// table has ColStep 1, and its Cols is a positive multiple of ExcessWidth. out,
// base and limits have that many entries, and out overlaps nothing else. A limit
// may be +Inf. Where a NaN arises the result means nothing, but the index is
// still −1 or in range. Only AVX2 has assembly for it.
func LargestExcess(
	out, base []float64, table Matrix[float64], rows []int, weights, limits []float64, signed bool,
) (index int, excess float64) {
	// The assembly checks no bounds.
	if table.Cols%ExcessWidth != 0 {
		panic("kernel: the rows are no multiple of ExcessWidth long")
	}
	last := table.Cols - 1
	_, _, _ = out[last], base[last], limits[last]
	for i, row := range rows {
		_, _, _ = weights[i], table.Data[row*table.RowStep], table.Data[row*table.RowStep+last]
	}
	if onAVX2() {
		kept := uint64(math.MaxInt64) // These are all bits but the sign.
		if signed {
			kept = math.MaxUint64
		}
		return largestExcessAVX2(out[:table.Cols], base, table.Data, table.RowStep, rows, weights, limits, kept)
	}
	return largestExcessPortable(out[:table.Cols], base, table, rows, weights, limits, signed)
}

// largestExcessPortable is LargestExcess in Go.
func largestExcessPortable(
	out, base []float64, table Matrix[float64], rows []int, weights, limits []float64, signed bool,
) (index int, excess float64) {
	copy(out, base)
	for i, row := range rows {
		floats.AddScaled(out, -weights[i], table.Row(row))
	}
	index = -1
	for j, value := range out {
		if !signed {
			value = math.Abs(value)
		}
		if over := value - limits[j]; over > excess {
			index, excess = j, over
		}
	}
	return index, excess
}
