package main

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict"
	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/num/kernel"
)

// saveStains writes signals, one a row, that hold one or both of two non-negative atoms. It returns those, one a row.
func (d desk) saveStains(name string, count int, sign float64) *mat.Dense {
	rng := rand.New(rand.NewPCG(uint64(count), 1))
	stains, amounts := mat.NewDense(2, 3, []float64{0.6, 0.8, 0, 0, 0.6, 0.8}), mat.NewDense(count, 2, nil)
	for j := range count {
		amounts.Set(j, rng.IntN(2), sign*0.3*rng.Float64())
		amounts.Set(j, rng.IntN(2), sign*(1+rng.Float64()))
	}
	d.saveArray(name, kernel.Product(amounts, stains))
	return stains
}

// expectStains checks that the folder "result" has an atom within 8° of each stain.
func (d desk) expectStains(stains *mat.Dense) *dict.Dictionary {
	d.t.Helper()
	learned := d.dictionary("result/dictionary.npz")
	cosines := kernel.Product(stains, learned.Atoms)
	if min(slices.Max(cosines.RawRowView(0)), slices.Max(cosines.RawRowView(1))) < 0.99 || mat.Min(learned.Atoms) < 0 {
		d.t.Errorf("got %v", mat.Formatted(learned.Atoms))
	}
	return learned
}

const twoStains = " --matrix rows --atoms 2 --lambda 0.1 --positive both --report=false"

func TestADictionaryOfTheLassoCodesAsItWasLearned(t *testing.T) {
	d := newDesk(t)
	stains := d.saveStains("x.npy", 3000, 1)
	summary := d.learn("x.npy" + twoStains)
	atoms := d.expectStains(stains).Atoms
	if *summary.Lambda != 0.1 || !*summary.BeatsNoise || *summary.CostHeldOut >= *summary.CostHeldOutNoise {
		t.Errorf("got %s", d.read("result/summary.json"))
	}
	twice := mat.NewDense(2, 3, nil)
	twice.Outer(1, mat.NewVecDense(2, []float64{2, -2}), atoms.ColView(0))
	d.saveArray("y.npy", twice)
	for flags, want := range map[string][]float64{
		"":             {1.9, 0, 0, 0},
		"--lambda 0.5": {1.5, 0, 0, 0},
		"--keep 1":     {2, 0, -2, 0},
	} {
		d.encode("y.npy --matrix rows --dict result -o codes.npy " + flags)
		if got := d.array("codes.npy"); !mat.EqualApprox(got, mat.NewDense(2, 2, want), 1e-6) {
			t.Errorf("%q: got %v", flags, mat.Formatted(got))
		}
	}
}

func TestTheLastCostIsThatOfTheCodes(t *testing.T) {
	d := newDesk(t)
	d.saveStains("x.npy", 200, 1)
	summary := d.learn("x.npy --atoms-only" + twoStains)
	d.encode("x.npy --matrix rows --dict result -o codes.npy")
	codes := d.array("codes.npy")
	lost := kernel.Product(codes, d.dictionary("result/dictionary.npz").Atoms.T())
	lost.Sub(lost, d.array("x.npy"))
	want := (math.Pow(lost.Norm(2), 2)/2 + 0.1*mat.Sum(codes)) / 200
	if got := summary.Costs[len(summary.Costs)-1]; math.Abs(got/want-1) > 0.01 || summary.Patches != 200 {
		t.Errorf("got %g of %d signals, want %g", got, summary.Patches, want)
	}
}

func TestAStreamGoesOnFromItsDictionary(t *testing.T) {
	d := newDesk(t)
	stains := d.saveStains("first.npy", 20000, 1) // That is more than one part.
	d.saveStains("second.npy", 300, 1)
	d.run(exitDone, strings.Fields("learn first.npy --stream -o first"+twoStains)...)
	summary := d.learn("second.npy --matrix rows --stream --init first")
	if learned := d.expectStains(stains); learned.Memory.Signals != 20300 || *summary.Lambda != 0.1 {
		t.Errorf("got %+v at λ = %g", learned.Memory, *summary.Lambda)
	}
	d.saveArray("other.npy", mat.NewDense(9, 4, slices.Repeat([]float64{1, 2, 3}, 12)))
	d.refuses(exitFailed, "learn other.npy --matrix rows --stream --init result -o next", "other.npy", "3", "4")
}

func TestALassoThatLeavesNoCodeIsRefused(t *testing.T) {
	d := newDesk(t)
	d.saveStains("x.npy", 300, 1)
	d.saveStains("negative.npy", 300, -1)
	d.refuses(exitFailed, "learn x.npy --matrix rows --atoms 2 --lambda 100", "leaves no code")
	d.refuses(exitFailed, "learn negative.npy"+twoStains, "are negative")
}

func TestFormatVersion4StillCodesByItsLasso(t *testing.T) {
	stored, d := desk{t, "testdata/v4"}, newDesk(t)
	for _, name := range []string{"stains/dictionary.npz", "stains/summary.json"} {
		d.write(name, stored.read(name))
	}
	d.saveArray("x.npy", mat.NewDense(2, 3, []float64{1, 2, 0.5, 1, 0.2, 0.4}))
	d.run(exitDone, strings.Fields("encode x.npy --matrix rows --dict stains -o codes.npy")...)
	// scikit-learn's Lasso gives these for alpha=0.1/3 and positive=True.
	want := mat.NewDense(2, 2, []float64{0.93672570, 1.36036879, 0.00000000, 0.79192963})
	if got := d.array("codes.npy"); !mat.EqualApprox(got, want, 1e-6) {
		t.Errorf("got %v", mat.Formatted(got))
	}
	r, err := patchdict.Load(t.Context(), d.path("stains"))
	if err != nil || r.Dictionary.Memory.Signals == 0 || r.Summary.CostHeldOut == nil {
		t.Errorf("got %+v, %v", r, err)
	}
}
