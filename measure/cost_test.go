package measure

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/patchdict/patchdict/dict"
)

// Under orthogonal atoms the lasso is a soft threshold, and its cost is Huber's function of each sample.
func TestTheLassosCostUnderOrthogonalAtomsIsHubers(t *testing.T) {
	const n, m, lambda = 6, 2000, 0.5
	huber := func(v float64) float64 {
		inner := min(math.Abs(v), lambda)
		return inner*inner/2 + lambda*(math.Abs(v)-inner)
	}
	rng, atoms, y := rand.New(rand.NewPCG(1, 1)), mat.NewDense(n, n, nil), mat.NewDense(n, m, nil)
	for k := range n {
		atoms.Set(k, k, 1)
	}
	var want Cost
	for j := range m {
		spike := 2 * rng.NormFloat64()
		y.Set(j%n, j, spike)
		want.Own += huber(spike) / m
		if math.Abs(spike) > lambda {
			want.Terms += 1.0 / m
		}
		direction := mat.NewVecDense(n, nil) // Noise has the same length in any direction.
		for i := range n {
			direction.SetVec(i, rng.NormFloat64())
		}
		for i := range n {
			want.Noise += huber(spike*direction.AtVec(i)/direction.Norm(2)) / m
		}
	}
	d := &dict.Dictionary{Atoms: atoms, Form: dict.SignalForm(), Coding: dict.Coding{Lambda: lambda}}
	got, err := LassoCost(d, y, y)
	if err != nil || math.Abs(got.Own-want.Own) > 1e-9 || math.Abs(got.Terms-want.Terms) > 1e-9 ||
		math.Abs(got.Noise/want.Noise-1) > 0.02 || !got.BeatsNoise {
		t.Errorf("got %+v, %v; want %+v", got, err, want)
	}
}

// Low counts are skewed, so positive atoms code them at a lower cost than Gaussian noise, which goes below 0.
func TestIndependentCountsDoNotBeatNoise(t *testing.T) {
	const n, m = 6, 2000
	counts, atoms := distuv.Poisson{Lambda: 0.7, Src: rand.NewPCG(1, 1)}, mat.NewDense(n, n, nil)
	for k := range n {
		atoms.Set(k, k, 1)
	}
	y := mat.NewDense(n, m, nil)
	y.Apply(func(_, _ int, _ float64) float64 { return counts.Rand() }, y)
	d := &dict.Dictionary{Atoms: atoms, Form: dict.SignalForm(),
		Coding: dict.Coding{Lambda: 0.1, Positive: dict.PositiveBoth}}
	// These atoms code each channel apart, so the same values in any order have the same cost.
	if got, err := LassoCost(d, y, y); err != nil || got.BeatsNoise || math.Abs(got.Noise-got.Own) > 1e-9 {
		t.Errorf("got %+v, %v", got, err)
	}
}
