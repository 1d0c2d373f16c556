package measure

import (
	"math"
	"testing"
)

func TestKruskalWallisEqualsSciPys(t *testing.T) {
	for want, samples := range map[float64][][]float64{
		0.6015081344405895: {{1, 3, 5, 7, 9}, {2, 4, 6, 8, 10}},
		0.0301973834223185: {{1, 1, 1}, {2, 2, 2}, {2, 2}},
		0.6967038418523303: {{2.9, 3.0, 2.5, 2.6, 3.2}, {3.8, 2.7, 4.0, 2.5}, {2.8, 3.4, 3.7, 2.2, 2.0, 3.0}},
	} {
		if got := *KruskalWallis(samples); math.Abs(got-want) > 1e-12 {
			t.Errorf("%v: got %v, want %v", samples, got, want)
		}
	}
	if KruskalWallis([][]float64{{1, 2}}) != nil || KruskalWallis([][]float64{{1}, {1, 1}}) != nil {
		t.Error("there is a p for one sample, or for equal values")
	}
}

// The median of a resample of 0..100 is at most k if 51 of its 101 draws are. By
// the binomial distribution, that has a chance of 2.5% at k = 40.
func TestMedianIntervalIsTheBinomials(t *testing.T) {
	values := make([]float64, 101)
	for i := range values {
		values[i] = float64(i)
	}
	_, low, high := Median(values, 1)
	if math.Abs(low-40) > 1 || math.Abs(high-60) > 1 { // The resamples are finite in number.
		t.Errorf("got %v to %v", low, high)
	}
	if got, _, _ := Median([]float64{9, 1, 4, 2}, 1); got != 3 {
		t.Errorf("the median is %v", got)
	}
}
