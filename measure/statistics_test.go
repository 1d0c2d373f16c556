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

func TestMannWhitneyEqualsSciPys(t *testing.T) {
	for want, samples := range map[float64][][]float64{
		0.017582417582417582: {{1, 2, 4, 7}, {3, 5, 6, 8, 9, 10, 11, 12, 13, 14, 15}},
		0.07854585095119067:  {{1, 2, 2, 5}, {2, 5, 6, 7, 7}},
		0.010444271101370226: {{1, 2, 3, 4, 5, 6, 9, 11, 15}, {7, 8, 10, 12, 13, 14, 16, 17, 18}},
		1.0:                  {{1, 4}, {2, 3}},
	} {
		if got := Contrasts(samples, 1)[0].P; math.Abs(got-want) > 1e-12 {
			t.Errorf("%v: got %v, want %v", samples, got, want)
		}
	}
}

func TestContrastsAreCorrectedByHolm(t *testing.T) {
	// Samples of m and n values that do not overlap have p = 2/C(m+n, m): here 2/35, 2/56 and 2/126.
	got := Contrasts([][]float64{{1, 2, 3}, nil, {4, 5, 6, 7}, {10, 11, 12, 13, 20}}, 1)
	want := []Contrast{
		{First: 0, Second: 2, Difference: -3.5, P: 2 * 2.0 / 56},
		{First: 0, Second: 3, Difference: -10, P: 2 * 2.0 / 56},
		{First: 2, Second: 3, Difference: -6.5, P: 3 * 2.0 / 126},
	}
	for i, w := range want {
		if c := got[i]; c.First != w.First || c.Second != w.Second || c.Difference != w.Difference ||
			math.Abs(c.P-w.P) > 1e-12 || math.Abs(c.LeastP-w.P) > 1e-12 {
			t.Errorf("got %+v, want %+v", c, w)
		}
	}
}

// The median of 0..100 has an interval of ±10, and so the difference of two such medians one of ±10·√2.
func TestTheIntervalOfADifferenceAddsTheVariances(t *testing.T) {
	a, b := make([]float64, 101), make([]float64, 101)
	for i := range a {
		a[i], b[i] = float64(i), float64(i+30)
	}
	if c := Contrasts([][]float64{a, b}, 1)[0]; math.Abs(c.Low+44) > 1.5 || math.Abs(c.High+16) > 1.5 {
		t.Errorf("got %+v", c)
	}
}
