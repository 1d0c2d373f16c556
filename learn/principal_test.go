package learn

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/num/kernel"
	"gonum.org/v1/gonum/mat"
)

func TestFewDirectionsOfManySignalsAreTheStrongest(t *testing.T) {
	// Each signal lies on an axis of its own, so the singular values are their lengths. These fall slowly.
	const n, m, count = 700, 600, 4
	y, axes := mat.NewDense(n, m, nil), rand.New(rand.NewPCG(1, 2)).Perm(n)
	for j := range m {
		y.Set(axes[j], j, 1/math.Sqrt(float64(j+1)))
	}
	got, err := principalOf(t.Context(), y, count, exactRounds, nil)
	if err != nil || len(got.energies) != count {
		t.Fatal(got.energies, err)
	}
	for k, energy := range got.energies {
		value := math.Sqrt(energy)
		cosine := math.Abs(got.directions.At(axes[k], k))
		if math.Abs(value-y.At(axes[k], k)) > 1e-6 || cosine < 1-1e-6 {
			t.Errorf("direction %d has the value %g, and the cosine %g with its axis", k, value, cosine)
		}
	}
}

// The wanted directions are only a little stronger than the others, so that the covariance comes to be formed.
func TestFewDirectionsAreThoseOfTheSVD(t *testing.T) {
	const count = 3
	for _, size := range [][2]int{{200, 1500}, {900, 200}} {
		n, m := size[0], size[1]
		_, noise := mixed(1, m, n, m, laplace)
		var svd mat.SVD
		var want mat.Dense
		svd.Factorize(noise, mat.SVDThinU)
		svd.UTo(&want)
		for _, y := range []mat.Matrix{noise, kernel.Shift(noise, make([]float64, n), nil)} {
			got, err := principalOf(t.Context(), y, count, exactRounds, nil)
			if err != nil {
				t.Fatal(err)
			}
			for k, value := range svd.Values(nil)[:count] {
				cosine := math.Abs(mat.Dot(got.directions.ColView(k), want.ColView(k)))
				// The iteration stops at steps of 10⁻⁴, which with so small a gap leave some tens of times as much.
				if math.Abs(got.energies[k]/value/value-1) > 1e-4 || cosine < 1-1e-4 {
					t.Errorf("%d×%d: direction %d has the energy %g for %g, and the cosine %g",
						n, m, k, got.energies[k], value*value, cosine)
				}
			}
		}
	}
}

func TestFewAtomsOfManyChannelsNeedNoWhitening(t *testing.T) {
	sources, y := mixed(1, 4, 300, 3000, laplace)
	_, noise := mixed(2, 300, 300, 3000, (*rand.Rand).NormFloat64)
	y.Apply(func(i, j int, v float64) float64 { return v + noise.At(i, j)/100 + float64(i) }, y)
	y.Set(7, 70, 1e5) // Unshrunk, this glitch would take a source's place.
	for _, settings := range []Settings{
		{Method: Joint}, {Method: ICA}, {Method: ICA, Pool: y},
	} {
		settings.Atoms, settings.Form = 4, dict.SignalForm()
		done := 0.0
		settings.Progress = func(now float64) {
			if now < done-1e-12 || now > done+0.3 {
				t.Errorf("%v: the progress leaps from %.3f to %.3f", settings.Method, done, now)
			}
			done = now
		}
		fit, err := Fit(t.Context(), y, settings)
		if err != nil {
			t.Fatal(err)
		}
		d := fit.Dictionary
		found := d.Encode(y)
		found.SetCol(70, make([]float64, 4))
		if match := worstMatch(sources, found); match < 0.99 || d.Whitening != nil {
			t.Errorf("%v: a source is found at %.3f, or there is a whitening", settings.Method, match)
		}
	}
}

func TestPreparingManyChannelsCanBeCancelled(t *testing.T) {
	_, y := mixed(1, 4, 200, 4000, laplace)
	for _, atoms := range []int{4, 0} {
		for _, at := range []float64{0.05, 0.15, 0.25, 0.5} {
			ctx, cancel := context.WithCancel(t.Context())
			last := 0.0
			_, err := Fit(ctx, y, Settings{Method: ICA, Atoms: atoms, Progress: func(done float64) {
				if last = done; done > at {
					cancel()
				}
			}})
			if cancel(); !errors.Is(err, context.Canceled) || last > at+0.15 {
				t.Errorf("%d atoms, cancelled at %.2f: it went on to %.2f, and gave %v", atoms, at, last, err)
			}
		}
	}
}

func TestRankedIsTheValueOfASort(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		x := make([]float64, 1+rng.IntN(40))
		for i := range x {
			x[i] = float64(rng.IntN(12))
		}
		sorted, place := slices.Sorted(slices.Values(x)), rng.IntN(len(x))
		if got := ranked(x, place); got != sorted[place] || slices.Max(x[:place+1]) != got || slices.Min(x[place:]) != got {
			t.Fatalf("place %d of %v has %v, and leaves %v", place, sorted, got, x)
		}
	}
}

func TestThePursuitLearnsInTheSpanOfFewSignals(t *testing.T) {
	const n, m = 600, 90
	_, atoms := mixed(1, 3, n, 3, laplace)
	y := mat.NewDense(n, m, nil)
	y.Apply(func(i, j int, _ float64) float64 { return atoms.At(i, j%3) * float64(j-40) }, y)
	shown := 0
	fit, err := Fit(t.Context(), y, Settings{Method: Overcomplete, Atoms: 6, Keep: 1, Iterations: 30,
		Observe: func(step Step) {
			if shown++; step.Atoms.RawMatrix().Rows != n {
				t.Errorf("the observer sees atoms of %d samples", step.Atoms.RawMatrix().Rows)
			}
		}})
	if err != nil || shown < 2 {
		t.Fatal(shown, err)
	}
	// The three spare atoms are random, and so far from all others in 600 dimensions.
	d := fit.Dictionary
	left := dict.NewPursuit(d).ErrorsUpTo(y, 1)
	if left[1] > 1e-8*left[0] || d.Coherence() > 0.99 {
		t.Errorf("the atoms leave %g of %g, and have the coherence %.3f", left[1], left[0], d.Coherence())
	}
}
