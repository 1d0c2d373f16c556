package learn

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/precond"
)

// roundingOf returns, for each row of y, a spread that the rounding of its values may have caused. It is 0 where they
// have all the digits of a float64, or so few that they may be exact, as counts are.
func roundingOf(y mat.Matrix) []float64 {
	const (
		looked = 64
		// A few sums in float32, such as those of an average reference, leave errors of about this many last places.
		singlePlaces = 2
		// Text with this many digits was rounded from more, by up to half of its last place.
		fewestDigits, mostDigits = 5, 12
	)
	some := evenSample(y, looked)
	rounding, values := make([]float64, some.Cols), make([]float64, some.Rows)
	for i := range rounding {
		kernel.Copy(kernel.AsRow(values), some.ColRange(i, 1).Transposed())
		largest := floats.Norm(values, math.Inf(1))
		if !slices.ContainsFunc(values, func(v float64) bool { return float64(float32(v)) != v }) {
			rounding[i] = singlePlaces * largest / (1 << 24)
			continue
		}
		digits := 0
		for k := 0; k < len(values) && digits <= mostDigits; k++ {
			digits = max(digits, strings.IndexByte(strconv.FormatFloat(math.Abs(values[k]), 'e', -1, 64), 'e')-1)
		}
		if fewestDigits <= digits && digits <= mostDigits {
			rounding[i] = math.Pow(10, math.Floor(math.Log10(largest))+1-float64(digits)) / 2
		}
	}
	return rounding
}

// aboveRounding returns white without its weakest directions, as far as the rounding of the channels explains those.
func aboveRounding(white *precond.Whitening, rounding []float64) *precond.Whitening {
	rank := white.Rank()
	for ; rank > 1 && rounding != nil; rank-- {
		direction := mat.Col(nil, rank-1, white.Range)
		spread := 1 / mat.Inner(white.Range.ColView(rank-1), white.P, white.Range.ColView(rank-1))
		floats.Mul(direction, rounding)
		if spread > floats.Norm(direction, 2) {
			break
		}
	}
	if rank == white.Rank() {
		return white
	}
	return strongest(white, rank)
}
