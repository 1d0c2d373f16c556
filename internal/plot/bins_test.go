package plot

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
)

func TestCount(t *testing.T) {
	got := BinsOf(3, 1, []float64{-3, 0, 0.9}, []float64{1.1, 3, 3.1})
	if !slices.Equal(got.Counts, []int{1, 2, 2}) {
		t.Errorf("got %v", got.Counts)
	}
}

func TestGaussianCurveFitsGaussianData(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	x := mat.NewDense(10, 20000, nil)
	x.Apply(func(int, int, float64) float64 { return rng.NormFloat64() }, x)
	v := HistogramOf(x.RawMatrix().Data)
	gaussian, laplace := v.Gaussian(v.Whole), v.Laplace(v.Whole)
	want, middle := float64(v.Whole.Counts[len(v.Whole.Counts)/2]), len(gaussian)/2
	// With equal mean |x|, the Laplace density at 0 is π/2 times the Gaussian's.
	ratio := laplace[middle] / gaussian[middle]
	if math.Abs(gaussian[middle]-want) > 4*math.Sqrt(want) || math.Abs(ratio-math.Pi/2) > 0.06 {
		t.Errorf("the middle bin holds %v, and the curves expect %v and %v", want, gaussian[middle], laplace[middle])
	}
}

func TestTheCurveOfPositiveEntriesHasAllItsCountsOnOneSide(t *testing.T) {
	values := make([]float64, 100_000)
	for i := range values { // These are the quantiles of an exponential distribution.
		values[i] = -math.Log((float64(i) + 0.5) / float64(len(values)))
	}
	v := HistogramOf(values)
	v.Positive = true
	curve, bins := v.Laplace(v.Zoom), v.Zoom.Counts
	atZero, atLimit := curve[len(curve)/2]/float64(bins[len(bins)/2]), curve[len(curve)-1]/float64(bins[len(bins)-1])
	// The last point lies half a bin beyond the middle of the last bin, which is 4% lower.
	if math.Abs(atZero-1) > 0.01 || math.Abs(atLimit-0.96) > 0.02 || curve[len(curve)/2-1] != 0 {
		t.Errorf("the curve has %.3f and %.3f times the counts, and %g below zero", atZero, atLimit, curve[len(curve)/2-1])
	}
}
