package learn

import (
	"bytes"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/testimage"
	"github.com/patchdict/patchdict/internal/warning"
	"github.com/patchdict/patchdict/patches"
)

// parts returns non-negative unit atoms, one a column, and signals that are sums of two or three with positive weights.
func parts(count int) (atoms, y *mat.Dense) {
	const samples, planted = 24, 8
	rng := rand.New(rand.NewPCG(1, 2))
	atoms, x := mat.NewDense(samples, planted, nil), mat.NewDense(planted, count, nil)
	atoms.Apply(func(int, int, float64) float64 { return max(rng.NormFloat64(), 0) }, atoms)
	norms := kernel.ColumnNorms(atoms)
	atoms.Apply(func(_, k int, v float64) float64 { return v / norms[k] }, atoms)
	for j := range count {
		for range 3 {
			x.Set(rng.IntN(planted), j, rng.ExpFloat64())
		}
	}
	y = kernel.Product(atoms, x)
	y.Apply(func(_, _ int, v float64) float64 { return v + 0.01*rng.NormFloat64() }, y)
	return atoms, y
}

// worstCosine returns the least, over the planted atoms, of the largest cosine with one that was found.
func worstCosine(planted, found *mat.Dense) float64 {
	cosines, worst := kernel.Product(planted.T(), found), 1.0
	for k := range cosines.RawMatrix().Rows {
		worst = min(worst, floats.Norm(cosines.RawRowView(k), math.Inf(1)))
	}
	return worst
}

func byLasso(lambda float64, atoms int) Settings {
	return Settings{Method: Overcomplete, Form: dict.SignalForm(), Lambda: lambda, Atoms: atoms,
		Positive: dict.PositiveBoth}
}

func fitted(t *testing.T, y mat.Matrix, s Settings) *Result {
	t.Helper()
	fit, err := Fit(t.Context(), y, s)
	if err != nil {
		t.Fatal(err)
	}
	return fit
}

func plainCost(d *dict.Dictionary, y *mat.Dense) float64 {
	x := d.Coder(dict.Coding{}).Encode(y)
	residual := d.Decode(x)
	residual.Sub(residual, y)
	cost := math.Pow(residual.Norm(2), 2)/2 + d.Coding.Lambda*floats.Norm(x.RawMatrix().Data, 1)
	return cost / float64(y.RawMatrix().Cols)
}

func TestTheLassoRecoversPlantedPartsInAnyUnit(t *testing.T) {
	planted, y := parts(1500)
	for _, unit := range []float64{1, 1e-12, 1e20} {
		var scaled mat.Dense
		scaled.Scale(unit, y)
		fit := fitted(t, &scaled, byLasso(0.1*unit, 8))
		d := fit.Dictionary
		if match := worstCosine(planted, d.Atoms); match < 0.99 || mat.Min(d.Atoms) < 0 || len(fit.Warnings) > 0 {
			t.Errorf("unit %g: a part is found at %.3f, the least sample is %g; %v",
				unit, match, mat.Min(d.Atoms), fit.Warnings)
		}
		// All signals are among those that are checked, in float32.
		if got, want := fit.Costs[len(fit.Costs)-1], plainCost(d, &scaled); math.Abs(got/want-1) > 1e-4 {
			t.Errorf("unit %g: the last cost is given as %g, and is %g", unit, got, want)
		}
	}
}

func TestTheLassoStopsOnceItsCostHasSettled(t *testing.T) {
	// Two stains, 35° apart, of which a third of the pixels hold both.
	stains := mat.NewDense(3, 2, []float64{0.65, 0.07, 0.70, 0.99, 0.29, 0.11})
	rng, x := rand.New(rand.NewPCG(3, 4)), mat.NewDense(2, 1200, nil)
	x.Apply(func(k, j int, _ float64) float64 { return float64(min((j+k)%3, 1)) * (0.3 + rng.Float64()) }, x)
	y := kernel.Product(stains, x)
	for seed := range uint64(8) {
		s := byLasso(0.05, 2)
		s.Seed, s.Positive = seed, ""
		fit := fitted(t, y, s)
		if match := worstCosine(stains, fit.Dictionary.Atoms); match < 0.995 || fit.Steps > 1000 {
			t.Errorf("seed %d: a stain is found at %.4f after %d steps", seed, match, fit.Steps)
		}
		if s.Iterations = 5; fitted(t, y, s).Steps != 5 {
			t.Error("Iterations do not limit the steps")
		}
	}
}

func TestAStreamGoesOnFromItsStoredMemory(t *testing.T) {
	planted, y := parts(12000)
	whole := fitted(t, y, byLasso(0.1, 8)).Dictionary
	for _, size := range []int{5, 600} {
		s, count := byLasso(0.1, 8), min(1200*size, 12000)
		s.Stream = true
		for first := 0; first < count; first += size {
			var file bytes.Buffer
			if err := fitted(t, y.Slice(0, 24, first, first+size), s).Dictionary.Write(&file); err != nil {
				t.Fatal(err)
			}
			s.Init, _ = dict.Read(bytes.NewReader(file.Bytes()), int64(file.Len()))
		}
		match, excess := worstCosine(planted, s.Init.Atoms), plainCost(s.Init, y)/plainCost(whole, y)-1
		if seen := s.Init.Memory.Signals; match < 0.98 || excess > 0.01 || seen > count || seen < count*99/100 {
			t.Errorf("batches of %d: a part is found at %.3f, the cost is %.3f higher, after %d signals",
				size, match, excess, seen)
		}
		// The memory of thousands of signals holds the atoms against a few of another kind.
		other := mat.NewDense(24, 20, slices.Repeat([]float64{1}, 24*20))
		held := worstCosine(s.Init.Atoms, fitted(t, other, s).Dictionary.Atoms)
		s.Init.Memory = nil
		if free := worstCosine(s.Init.Atoms, fitted(t, other, s).Dictionary.Atoms); 1-held > (1-free)/4 {
			t.Errorf("batches of %d: the atoms stay at %.5f with their memory, and %.5f without", size, held, free)
		}
	}
}

func TestPatchesThatAreMostlyTheirMeansGetAFlatAtom(t *testing.T) {
	y, _ := patches.Cut(testimage.Photo(120, 120, 1), patches.Grid{Shape: patches.Shape{Side: 4}})
	d := fitted(t, y, Settings{Method: Overcomplete, Lambda: 0.05, Atoms: 20}).Dictionary
	means := kernel.Product(flatAtom(16).T(), d.Atoms).RawRowView(0)
	if !d.HasFlatAtom() || floats.Norm(means[:19], math.Inf(1)) > 1e-12 {
		t.Errorf("the atoms have the means %.2g", means)
	}
}

func TestALassoWithoutCodesWarnsAndGivesUnitAtoms(t *testing.T) {
	_, y := parts(300)
	var negative mat.Dense
	negative.Apply(func(_, _ int, v float64) float64 { return -1 - math.Abs(v) }, y)
	for words, c := range map[string]struct {
		y      mat.Matrix
		lambda float64
	}{
		"the longest of the signals": {y, 100},
		"are negative":               {&negative, 0.1},
		"length 0":                   {mat.NewDense(24, 9, nil), 1},
	} {
		fit := fitted(t, c.y, byLasso(c.lambda, 4))
		if len(fit.Warnings) != 1 || fit.Warnings[0].Code != warning.NoCode ||
			!strings.Contains(fit.Warnings[0].Text, words) ||
			!floats.EqualApprox(kernel.ColumnNorms(fit.Dictionary.Atoms), []float64{1, 1, 1, 1}, 1e-12) {
			t.Errorf("want %q, got %v and %v", words, fit.Warnings, kernel.ColumnNorms(fit.Dictionary.Atoms))
		}
	}
}

// Under a λ this small, any atoms that span the signals fit them nearly as well as the planted ones.
func TestASmallLambdaFindsPlantedAtomsSoonEvenInLongSignals(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	for _, samples := range []int{8, 900} { // The long signals are learned in their span.
		atoms, codes := mat.NewDense(samples, 6, nil), mat.NewDense(6, 400, nil)
		atoms.Apply(func(int, int, float64) float64 { return rng.NormFloat64() }, atoms)
		lengths := kernel.ColumnNorms(atoms)
		atoms.Apply(func(_, k int, v float64) float64 { return v / lengths[k] }, atoms)
		codes.Apply(func(int, int, float64) float64 { return rng.NormFloat64() * float64(rng.IntN(4)/3) }, codes)
		signed := byLasso(0.003, 6)
		signed.Positive = ""
		r := fitted(t, kernel.Product(atoms, codes), signed)
		if worst := worstCosine(atoms, r.Dictionary.Atoms); worst < 0.99 || r.Steps > 1000 {
			t.Errorf("%d samples: a cosine of %.3f after %d steps", samples, worst, r.Steps)
		}
	}
}

func TestRareSpikesAreNotShrunkBelowLambda(t *testing.T) {
	rng, y, spike := rand.New(rand.NewPCG(4, 4)), mat.NewDense(3, 5000, nil), []float64{0.6, 0, 0.8}
	y.Apply(func(i, j int, _ float64) float64 { return 0.01*rng.NormFloat64() + spike[i]*float64(j%250/249) }, y)
	r := fitted(t, y, byLasso(0.3, 1))
	if cosine := worstCosine(mat.NewDense(3, 1, spike), r.Dictionary.Atoms); cosine < 0.999 || len(r.Warnings) > 0 {
		t.Errorf("a cosine of %.4f, and %v", cosine, r.Warnings)
	}
}
