package raster

import (
	"gonum.org/v1/gonum/floats"

	"github.com/patchdict/patchdict/internal/parallel"
)

// MeanSquareError returns that of m against a reference of the same size and channels,
// where white is 1.
func (m *Image) MeanSquareError(reference *Image) float64 {
	sums := make([]float64, m.Height)
	parallel.Each(m.Height, func(y int) {
		if m.Levels == reference.Levels {
			span := m.White - m.Black
			sums[y] = squaredDistance(m.Row(y), reference.Row(y)) / (span * span)
			return
		}
		for i, v := range reference.Row(y) {
			difference := m.Share(m.Row(y)[i]) - reference.Share(v)
			sums[y] += difference * difference
		}
	})
	return floats.Sum(sums) / float64(max(len(m.Pix), 1))
}

// squaredDistance keeps two sums, so that no addition waits for the one before.
func squaredDistance(a, b []float32) float64 {
	var even, odd float64
	b = b[:len(a)]
	for i := 1; i < len(a); i += 2 {
		first, second := float64(a[i-1]-b[i-1]), float64(a[i]-b[i])
		even += first * first
		odd += second * second
	}
	if len(a)%2 == 1 {
		last := float64(a[len(a)-1] - b[len(a)-1])
		even += last * last
	}
	return even + odd
}
