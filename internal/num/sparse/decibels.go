package sparse

import (
	"errors"
	"math"
)

// Decibels turns the mean square errors that 0, 1, 2 and more atoms leave into PSNRs for a peak
// of 1. One is +Inf where nothing but rounding errors is left.
func Decibels(meanSquares []float64) ([]float64, error) {
	const rounding = 1e-12 // This is a share of the blocks' energy.
	if math.IsNaN(meanSquares[0]) || math.IsInf(meanSquares[0], 0) {
		return nil, errors.New("measure: the blocks are not finite")
	}
	decibels := make([]float64, len(meanSquares))
	for k, left := range meanSquares {
		decibels[k] = math.Inf(1)
		if left > rounding*meanSquares[0] {
			decibels[k] = -10 * math.Log10(left)
		}
	}
	return decibels, nil
}
