package learn

import (
	"math"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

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
	n, m := y.Dims()
	rounding := make([]float64, n)
	for i := range rounding {
		largest, digits, isSingle := 0.0, 0, true
		for k := 0; k < min(looked, m) && (isSingle || digits <= mostDigits); k++ {
			v := math.Abs(y.At(i, k*m/min(looked, m)))
			largest, isSingle = max(largest, v), isSingle && float64(float32(v)) == v
			digits = max(digits, strings.IndexByte(strconv.FormatFloat(v, 'e', -1, 64), 'e')-1)
		}
		switch {
		case isSingle:
			rounding[i] = singlePlaces * largest / (1 << 24)
		case fewestDigits <= digits && digits <= mostDigits:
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
