package measure

import (
	"fmt"
	"math"
	"testing"
)

// The cases lie on both sides of the counts at which scipy.stats.wilcoxon changes its method.
func TestTheSignedRankTestEqualsSciPys(t *testing.T) {
	for _, c := range []struct {
		count   int
		rounded bool // Rounding makes ties and zeros.
		want    float64
	}{
		{8, false, 0.1953125}, {50, false, 0.01806109651468013}, {51, false, 0.01168681024032215},
		{13, true, 0.15478515625}, {14, true, 0.07830123927044963}, {40, true, 0.0042189104604650205},
	} {
		first, second := map[string]float64{"alone": 9}, map[string]float64{}
		for i := 1; i <= c.count; i++ {
			difference := 3*math.Sin(float64(i)) + 0.8
			if c.rounded {
				difference = math.Round(difference)
			}
			first[fmt.Sprint(i)], second[fmt.Sprint(i)] = float64(i)+difference, float64(i)
		}
		got := PairedContrasts([]map[string]float64{first, second}, 1)[0]
		if math.Abs(got.P-c.want) > 1e-12 || got.Partners != c.count {
			t.Errorf("%+v: got %+v", c, got)
		}
	}
}

func TestPairedContrastsTakeTheMedianDifference(t *testing.T) {
	a, b := map[string]float64{"x": 1, "y": 5, "z": 9}, map[string]float64{"x": 8, "y": 6, "z": 12}
	got := PairedContrasts([]map[string]float64{a, b, a}, 1)
	// Three differences of one sign have p = 2/8, and there are three tests.
	want := Contrast{Second: 1, Difference: -3, Low: -7, High: -1, P: 0.75, LeastP: 0.75, Partners: 3}
	if got[0] != want || got[1].P != 1 {
		t.Errorf("got %+v", got)
	}
}
