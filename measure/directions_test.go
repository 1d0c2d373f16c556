package measure

import (
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/kernel"
	"github.com/patchdict/patchdict/internal/testimage"
)

func TestCovarianceIsThatOfTheCentredChannels(t *testing.T) {
	const count, n = 600, 27 // There are two chunks of blocks, and two strips of columns.
	for _, channels := range []int{1, 3} {
		blocks := kernel.New[float32](count, n)
		copy(blocks.Data, testimage.Noise(n, count, 1, 10, 1).Pix)
		centred := mat.NewDense(count, n, nil)
		centred.Apply(func(i, j int, _ float64) float64 {
			mean := 0.0
			for k := j % channels; k < n; k += channels {
				mean += blocks.At(i, k) / float64(n/channels)
			}
			return blocks.At(i, j) - mean
		}, centred)
		var want mat.Dense
		want.Mul(centred.T(), centred)
		if !mat.EqualApprox(covariance(blocks, channels), &want, 1e-9) { // float32 sums such small integers exactly.
			t.Errorf("%d channels differ", channels)
		}
	}
}
