package null

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestAFigureMustClearChanceTheSearchAndTheLeastShare(t *testing.T) {
	for doubt, trial := range map[float64]Trial{
		0.6: {Noise: 10, Spread: 2, Tested: 100},
		1.0: {Noise: 10, Spread: 2, Tested: 100, Fitted: 0.02},
		0.2: {Noise: 10, Spread: 2, Tested: 1e6},
		6.0: OfDraws(0, []float64{10 - math.Sqrt(3), 10, 10 + math.Sqrt(3)}),
	} {
		for _, share := range []float64{-1.01, -0.99, 0.99, 1.01} {
			trial.Figure = 10 + share*doubt
			if trial.Below() != (share < -1) || trial.Above() != (share > 1) {
				t.Errorf("%+v is below: %t, and above: %t", trial, trial.Below(), trial.Above())
			}
		}
	}
	if untested := (Trial{Noise: 1}); untested.Below() {
		t.Error("a trial without samples claims something")
	}
}

func series(value func(moment int) float64) []float64 {
	x := make([]float64, 20000)
	for i := range x {
		x[i] = value(i)
	}
	return x
}

func TestMemoryIsThatOfTheSpectrum(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for _, rho := range []float64{0, -0.8, 0.95} {
		last := 0.0
		got := Memory(series(func(int) float64 { last = rho*last + rng.NormFloat64(); return last + 100 }))
		if want := (1 + math.Pow(rho, 4)) / (1 - math.Pow(rho, 4)); math.Abs(got/want-1) > 0.2 {
			t.Errorf("at a correlation of %g the memory is %.2f, want %.2f", rho, got, want)
		}
	}
}

func TestAStrengthOfItsOwnMakesASourceAndASharedOneDoesNot(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	swelling := func(period float64) []float64 {
		return series(func(i int) float64 { return rng.NormFloat64() * math.Exp(math.Sin(float64(i)/period)) })
	}
	hum := series(func(i int) float64 { return math.Sin(0.31 * float64(i)) })
	got := Characters([][]float64{swelling(50), swelling(73), hum, make([]float64, len(hum))})
	if !slices.Equal(got, []Character{Sparser, Sparser, Flatter, LikeNoise}) {
		t.Errorf("sources have the characters %v", got)
	}
	if got := Characters([][]float64{swelling(50), swelling(50)}); !slices.Equal(got, make([]Character, 2)) {
		t.Errorf("noise that swells has the characters %v", got)
	}
}
