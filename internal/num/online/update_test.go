package online

import (
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/num/kernel"
)

func TestBothUpdatesMakeTheSameMoves(t *testing.T) {
	coded := func() *Learner {
		rng, signals := rand.New(rand.NewPCG(1, 1)), kernel.New[float32](200, 20)
		for i := range signals.Data {
			signals.Data[i] = float32(rng.NormFloat64())
		}
		l := NewLearner(Problem{Lambda: 0.5}, kernel.New[float32](9, 20), signals, rng)
		l.cost(signals, l.Atoms, l.Lambda)
		return l
	}
	start, byTerms, byProducts := coded(), coded(), coded()
	byTerms.updateByTerms(byTerms.codes)
	byProducts.updateByProducts(byProducts.codes)
	const rounding = 1e-5 // This is that of some hundred sums in float32.
	if !mat.EqualApprox(byTerms.Atoms, byProducts.Atoms, rounding) || mat.EqualApprox(byTerms.Atoms, start.Atoms, 0.01) ||
		!floats.EqualApprox(byTerms.Firmness, byProducts.Firmness, rounding) {
		t.Errorf("by terms:\n%.4f\nby products:\n%.4f", mat.Formatted(byTerms.Atoms), mat.Formatted(byProducts.Atoms))
	}
}

// Signals of one shape are best coded by that shape, however much of them λ takes.
func TestAnAtomComesToRestUnderALargeLambda(t *testing.T) {
	rng, signals := rand.New(rand.NewPCG(1, 1)), kernel.New[float32](100, 10)
	for i := range signals.Data {
		signals.Data[i] = float32(0.02 * rng.NormFloat64())
	}
	for i := range signals.Rows {
		signals.Row(i)[0]++
	}
	for _, lambda := range []float64{0.1, 0.4, 0.7, 0.9} {
		l := NewLearner(Problem{Lambda: lambda}, kernel.New[float32](1, 10), signals, rng)
		for range 30 {
			_, terms := l.cost(signals, l.Atoms, lambda)
			l.update(l.codes, terms, 0)
		}
		if cosine := l.Atoms.At(0, 0); cosine < 0.999 {
			t.Errorf("under λ = %v the atom is found at %.3f", lambda, cosine)
		}
	}
}
