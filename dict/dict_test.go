package dict

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/patches"
	"github.com/patchdict/patchdict/precond"
	"github.com/patchdict/patchdict/samples"
)

// skewed returns a dictionary of 3×3 patches whose atoms are far from orthogonal.
func skewed(t testing.TB) *Dictionary {
	white, err := precond.New(samples.Planted(samples.Orthogonal(9, 1), 12, 1, 1))
	if err != nil {
		t.Fatal(err)
	}
	d, err := New(samples.Orthogonal(9, 2), white.P, white.Inverse)
	if err != nil {
		t.Fatal(err)
	}
	d.Settings = Settings{Method: "sphere", Seed: math.MaxUint64, Stride: 3}
	return d
}

func TestMeasure(t *testing.T) {
	got := Measure(mat.NewDense(4, 3, []float64{5, 0, -1, 0, 0, 1, 0, 0, 1, 0, 1e-12, -1}))
	if want := (Sparsity{Mean: 1.5, StandardError: 0.5, Zero: 1}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if got := Measure(mat.NewDense(2, 2, nil)); got != (Sparsity{Zero: 2}) {
		t.Errorf("zero blocks: got %+v", got)
	}
}

// Two unit vectors at an angle θ have the coherence cos θ and the condition number cot(θ/2).
func TestConditionAndCoherenceOfTwoAtoms(t *testing.T) {
	const angle = 0.3
	columns := mat.NewDense(2, 2, []float64{1, -math.Cos(angle), 0, math.Sin(angle)})
	for _, d := range []*Dictionary{{Basis: columns, Atoms: mat.NewDense(2, 2, nil)}, {Atoms: columns}} {
		if math.Abs(d.Coherence()-math.Cos(angle)) > 1e-12 || math.Abs(d.Condition()*math.Tan(angle/2)-1) > 1e-12 {
			t.Errorf("got the coherence %v and the condition number %v", d.Coherence(), d.Condition())
		}
	}
	columns.Scale(3, columns)
	if got := (&Dictionary{Atoms: columns}).Coherence(); math.Abs(got-math.Cos(angle)) > 1e-12 {
		t.Errorf("longer atoms have the coherence %v", got)
	}
}

func TestNoiseSparsityIsThatOfNoise(t *testing.T) {
	for _, r := range []int{2, 64} {
		got := Measure(samples.Planted(kernel.Identity[float64](r), 5000, 1, 1))
		if math.Abs(got.Mean-NoiseSparsity(r)) > 4*got.StandardError {
			t.Errorf("r = %d: noise scores %+v, and the formula %v", r, got, NoiseSparsity(r))
		}
	}
}

func TestDCTIsOrthonormalAndBeginsFlat(t *testing.T) {
	for _, shape := range []patches.Shape{{}, {Side: 3, Color: true}} {
		d := DCT(shape)
		first := mat.Col(nil, 0, d.Basis)
		if d.Len() != shape.Len() || d.Coherence() > 1e-14 || floats.Max(first) != floats.Min(first) {
			t.Errorf("%+v: %d atoms of coherence %g", shape, d.Len(), d.Coherence())
		}
	}
}

func TestALargeBasisGetsItsFiltersOrAnError(t *testing.T) {
	basis := DCT(patches.Shape{Side: 12}).Basis // Its filters are found in two strips.
	whitening := mat.DenseCopyOf(basis.T())
	d, err := New(basis, whitening, basis)
	if err != nil || !mat.EqualApprox(kernel.Product(basis, d.Filters), whitening, 1e-12) {
		t.Errorf("the filters are wrong, or %v", err)
	}
	basis.SetCol(1, make([]float64, 144))
	if _, err := New(basis, whitening, basis); err == nil {
		t.Error("a zero atom was accepted")
	}
}
