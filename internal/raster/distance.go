package raster

import (
	"gonum.org/v1/gonum/floats"

	"github.com/patchdict/patchdict/internal/sys/parallel"
)

// MeanSquareError returns that of m against a reference of the same size and channels,
// where white is 1.
func (m *Image) MeanSquareError(reference *Image) float64 {
	sums := make([]float64, m.Height)
	sameLevels := m.Levels == reference.Levels
	parallel.Each(m.Height, func(y int) {
		row, sum := m.Row(y), 0.0
		for i, v := range reference.Row(y) {
			// Samples are subtracted where they can be, since a black that is far away swamps their shares.
			difference := (float64(row[i]) - float64(v)) / (m.White - m.Black)
			if !sameLevels {
				difference = m.Share(row[i]) - reference.Share(v)
			}
			sum += difference * difference
		}
		sums[y] = sum
	})
	return floats.Sum(sums) / float64(max(len(m.Pix), 1))
}
