package measure

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/testimage"
	"github.com/patchdict/patchdict/patches"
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

func TestLongBlocksGetTheirStrongestDirections(t *testing.T) {
	const rank = 27
	shape := patches.Shape{Side: 6, Color: true}
	photo := testimage.Noisy(testimage.Photo(80, 80, 3), 0.01) // Noise slows the iteration.
	sums := covariance(surveyOf(shape, photo).blocks, 3)
	whitening, ok := strongestDirections(sums, 3, rank)
	if !ok {
		t.Fatal("there are none")
	}
	w := whitening.Dense()
	if !mat.EqualApprox(kernel.Product(w.T(), kernel.Product(sums, w)), kernel.Identity[float64](rank), 1e-4) {
		t.Error("they do not whiten")
	}
	var eigen mat.EigenSym
	eigen.Factorize(mat.NewSymDense(shape.Len(), sums.RawMatrix().Data), false)
	for k, want := range eigen.Values(nil)[shape.Len()-rank:] {
		if got := 1 / mat.Dot(w.ColView(k), w.ColView(k)); math.Abs(got/want-1) > 1e-3 {
			t.Errorf("direction %d has the variance %v, want %v", k, got, want)
		}
	}
}
