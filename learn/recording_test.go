package learn

import (
	"math"
	"math/rand/v2"
	"strconv"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/num/kernel"
)

// mixed returns sources, one a row, and their mixture in that many channels.
func mixed(seed uint64, sources, channels, count int, draw func(*rand.Rand) float64) (s, y *mat.Dense) {
	rng, mixing := rand.New(rand.NewPCG(seed, 7)), mat.NewDense(channels, sources, nil)
	mixing.Apply(func(int, int, float64) float64 { return rng.NormFloat64() }, mixing)
	s = mat.NewDense(sources, count, nil)
	s.Apply(func(int, int, float64) float64 { return draw(rng) }, s)
	return s, kernel.Product(mixing, s)
}

func laplace(rng *rand.Rand) float64 { return rng.ExpFloat64() - rng.ExpFloat64() }

// worstMatch returns the least, over the sources, of the best correlation with a component.
func worstMatch(sources, components *mat.Dense) float64 {
	worst := 1.0
	for i := range sources.RawMatrix().Rows {
		best := 0.0
		for k := range components.RawMatrix().Rows {
			best = max(best, math.Abs(stat.Correlation(sources.RawRowView(i), components.RawRowView(k), nil)))
		}
		worst = min(worst, best)
	}
	return worst
}

// Without the test of pairs, each of these stops with two sources at about 0.71.
func TestICAStopsAtNoSaddle(t *testing.T) {
	for seed, size := range map[uint64][2]int{
		5064: {2, 1000}, 5295: {2, 1000}, 5007: {3, 600}, 5042: {3, 3000}, 5997: {4, 1000},
	} {
		sources, y := mixed(seed, size[0], size[0], size[1], laplace)
		fit, err := Fit(t.Context(), y, Settings{Method: ICA, Form: dict.SignalForm(), Seed: 1, KeepOutliers: true})
		if err != nil {
			t.Fatal(err)
		}
		if match := worstMatch(sources, fit.Dictionary.Encode(y)); match < 0.98 {
			t.Errorf("seed %d: a source is found at %.2f", seed, match)
		}
	}
}

func TestRoundingIsNoSourceAndAFaintSourceIsNoRounding(t *testing.T) {
	printed := func(format byte, digits int) func(float64) float64 {
		return func(v float64) float64 {
			v, _ = strconv.ParseFloat(strconv.FormatFloat(v, format, digits, 64), 64)
			return v
		}
	}
	for name, c := range map[string]struct {
		round func(float64) float64
		// faint is the size of a fourth source, which lies 20 to 100 times above the rounding.
		faint float64
	}{
		"float32":       {func(v float64) float64 { return float64(float32(v)) }, 2e-3},
		"seven digits":  {printed('g', 7), 3e-3},
		"four decimals": {printed('f', 4), 3e-3},
	} {
		for sources, faint := range map[int]float64{3: 0, 4: c.faint} {
			_, y := mixed(1, 3, 5, 2000, laplace)
			_, more := mixed(2, 1, 5, 2000, laplace)
			y.Apply(func(i, j int, v float64) float64 { return c.round(v + faint*more.At(i, j) + 90*float64(i)) }, y)
			fit, err := Fit(t.Context(), y, Settings{Method: ICA, Form: dict.SignalForm()})
			if err != nil || fit.Dictionary.Len() != sources {
				t.Errorf("%s: got %d components of %d sources, %v", name, fit.Dictionary.Len(), sources, err)
			}
		}
	}
}
